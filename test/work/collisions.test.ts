import { expect, test } from 'vitest';
import { begin, nextBriefing } from '../support/agent.ts';
import { changed, commitAs, Forge, fixDeploy } from '../support/remote.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf } from '../support/work.ts';

const SILENCE = { briefing: '', notice: '' };
/** Without this file, the prompt's hook ends before it starts Node. */
const isMarked = ({ box, id }) => box.has(`${box.config}/session-continuity/notices/${id}`);

test('a briefing names the files that the default branch has changed since the fork, committed or not', () => {
  const forge = new Forge();
  const { box } = forge;
  fixDeploy(box).prompt('And the docs.').edit('docs/é [1].md').reply('Written.').stop().exit();
  forge.advance('deploy.sh', changed(20));
  forge.advance('other.ts');
  expect(nextBriefing(box)).not.toContain('may conflict');
  box.git('fetch', '-q');
  expect(nextBriefing(box)).toContain('- deploy.sh: also changed on origin/main since this work forked from it\n');
  forge.advance('docs/é [1].md');
  box.git('fetch', '-q');
  expect(nextBriefing(box)).toContain('- deploy.sh, docs/é [1].md: also changed');
  box.commit('Docs');
  box.git('merge', '-q', '-Xours', 'origin/main');
  expect(nextBriefing(box)).not.toContain('may conflict');
});

test('two work trees that change one file are both told, once, until one is finished', () => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../tree', '-b', 'vat');
  const first = fixDeploy(box);
  const second = begin(box, { cwd: '../tree' }).prompt('Add VAT.').edit('vat.ts').reply('Added.').stop();
  expect([first, second].map(isMarked)).toEqual([false, false]);

  second.prompt('Retry it.').edit('retry.ts').reply('Done.').stop();
  expect(first.hook('prompt').briefing).toContain(
    `- retry.ts: also changed by the open work vat, in ${box.path('../tree')}`,
  );
  expect(second.hook('prompt').briefing).toContain(
    `- retry.ts: also changed by the open work fix/deploy, in ${box.project}`,
  );
  for (const tab of [first, second]) tab.prompt('Again.').edit('retry.ts').reply('Done.').stop();
  expect([first, second].map(isMarked)).toEqual([false, false]);

  second.prompt('And the script.').edit('deploy.sh').reply('Done.').stop();
  expect(first.hook('prompt').briefing).toMatch(/\n- deploy.sh: also changed/);
  first.exit();
  const next = begin(box);
  expect(sectionOf(next.prompt('Go on.').compact(), 'Files of this work')).toContain(
    'deploy.sh, retry.ts: also changed',
  );
  expect(next.reply('Yes.').stop().hook('prompt')).toEqual(SILENCE);
  box.sc('work', 'done', 'vat');
  expect(next.compact()).not.toContain('may conflict');
});

test('an open tab hears once of what a fetch has brought: a collision, and then its merge', () => {
  const forge = new Forge();
  const { box } = forge;
  const tab = fixDeploy(box);
  box.git('push', '-qu', 'origin', 'fix/deploy');
  const afterFetch = () => {
    box.git('fetch', '-q');
    return tab.prompt('Fetch.').reply('Fetched.').stop().hook('prompt');
  };
  forge.advance('deploy.sh', changed(20));
  expect(afterFetch().briefing).toContain('deploy.sh: also changed on origin/main');
  expect(afterFetch()).toEqual(SILENCE);
  forge.merge('squash');
  expect(afterFetch()).toMatchObject({
    briefing: expect.stringContaining('new work needs a fresh branch'),
    notice: expect.stringContaining('this branch was merged into origin/main'),
  });
  expect(afterFetch()).toEqual(SILENCE);
});

test('a resumed session hears that its branch was merged while it was closed', () => {
  const forge = new Forge();
  const agent = fixDeploy(forge.box).exit();
  forge.box.git('push', '-qu', 'origin', 'fix/deploy');
  forge.merge('merge');
  forge.box.git('fetch', '-q');
  expect(agent.start('resume').briefing).toContain('fix/deploy, was merged into origin/main');
});

test('work in the same work tree is no collision', () => {
  const box = new Sandbox();
  fixDeploy(box).exit();
  box.git('checkout', '-qb', 'other', 'main');
  commitAs(begin(box).prompt('Add VAT.').edit('retry.ts'), 'VAT').reply('Added.').stop().exit();
  expect(nextBriefing(box)).not.toContain('may conflict');
});

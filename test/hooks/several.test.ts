import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { bundle, Sandbox, treeOf } from '../support/sandbox.ts';
import { doWork, expectWork, REQUEST, RULE, sectionOf, timesIn } from '../support/work.ts';

test('each of two terminals gets its own state back, and a third is handed neither', () => {
  const box = new Sandbox();
  const first = doWork(begin(box)).stop();
  const second = begin(box).prompt('Translate the footer.').edit('footer.html');

  const own = first.compact();
  expectWork(own);
  expect(own).not.toContain('Translate');
  expect(second.compact()).not.toContain(REQUEST);

  const third = nextBriefing(box);
  expect(third).not.toMatch(/Translate|refunds/);
  expect(sectionOf(third, 'Other sessions').match(/^- Running.*editing (.*)/gm)).toHaveLength(2);
  expect(third).toContain('editing footer.html');
});

test('a reused process id does not make a crashed session look alive', async () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  await agent.crash();
  const heir = new Agent(box).client.pid;
  for (const folder of [box.path('.claude/memory'), join(box.config, 'session-continuity')]) {
    for (const [name, text] of Object.entries(treeOf(folder)))
      box.write(join(folder, name), text.replaceAll(`"pid":${agent.client.pid},`, `"pid":${heir},`));
  }
  expect(box.stored).toContain(`"pid":${heir},`);
  expect(nextBriefing(box)).toContain('crashed');
});

test('hooks that race over one log double nothing', async () => {
  const box = new Sandbox();
  const agent = doWork(begin(box));
  const hooks = ['stop', 'stop', 'pre-compact', 'stop', 'session-end'];
  await Promise.all(hooks.map((name) => box.launch(process.execPath, [bundle(name)], agent.hookCall())));
  expect(box.json('history')).toMatchObject([{ turns: 1 }]);
  expect(timesIn(box.sc('brief'), RULE)).toBe(1);
  expect(box.json('validate').ok).toBe(true);
});

test('each work tree has its own SESSION.md, and removing one loses no session', () => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
  doWork(begin(box)).stop().exit();
  begin(box, { cwd: '../tree' }).prompt('Translate the footer into Welsh.').edit('footer.html').stop().exit();
  expect(box.sessionFile).not.toContain('Welsh');
  expect(box.read('../tree/.claude/memory/SESSION.md')).toContain('Welsh');
  const [own, others] = nextBriefing(box).split('## Other open work');
  expect(own).not.toContain('Welsh');
  expect(others).toContain(`side (in ${box.path('../tree')}, just now): "Translate the footer into Welsh."`);
  expect(box.sc('history')).toContain(`Welsh.  in ${box.path('../tree')}`);
  expect(box.sc('recall', 'welsh footer')).toContain(`in ${box.path('../tree')}: "Translate`);
  expect(box.json('work').map(({ workTree }) => workTree)).toEqual([box.path('../tree'), box.project]);

  box.git('worktree', 'remove', '--force', '../tree');
  expect(box.json('history').map(({ task }) => task)).toContain('Translate the footer into Welsh.');
  expect(box.sc('recall', 'welsh footer')).toContain('Translate the footer into Welsh.');
});

test('a subagent gets nothing, and its edits count', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  expect(agent.hook('session-start', { source: 'compact', agent_id: 'a1' })).toEqual({ briefing: '', notice: '' });
  expect(agent.hook('pre-compact', { agent_id: 'a1' }).briefing).toBe('');

  const helper = new Agent(box);
  helper.path = box.write(agent.path.replace('.jsonl', '/subagents/agent-a1.jsonl'), '');
  helper.prompt('You must only search.').edit('src/tax.ts').reply('Done searching.');
  const briefing = agent.compact();
  expect(briefing).toContain('src/tax.ts (subagent)');
  expect(briefing).not.toMatch(/only search|Done searching/);
});

test('a session that enters a work tree takes its memory along, even before its next hook', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  const tree = box.path('.claude/worktrees/side');
  box.git('worktree', 'add', '-q', tree);
  const refiled = new Agent(box, { id: agent.id, cwd: tree }).path;
  renameSync(agent.path, refiled);
  agent.path = refiled;
  box.attempt(['save', '--next', 'Add the JPY case'], { cwd: tree, env: agent.env });
  const { briefing } = agent.hook('session-start', { source: 'compact', cwd: tree });
  expectWork(briefing);
  expect(briefing).toContain('Add the JPY case');
  agent.hook('session-end', { cwd: tree });
  expect(sectionOf(nextBriefing(box), 'Other open work')).toContain(`in ${tree}`);
});

test('a session that moves to another repository leaves its earlier work behind, and can come back', () => {
  const box = new Sandbox();
  const other = new Sandbox({ beside: box });
  const agent = doWork(begin(box)).stop();
  const moveTo = ({ project }) => {
    const refiled = new Agent(box, { id: agent.id, cwd: project }).path;
    renameSync(agent.path, refiled);
    Object.assign(agent, { path: refiled, cwd: project });
  };
  moveTo(other);
  agent.prompt('Translate the footer.').edit('footer.html').stop();
  // A plain `cd` moves no log.
  agent.prompt('And the header.').edit('header.html').hook('stop', { cwd: box.dir });
  expect(other.sessionFile).toMatch(/Translate the footer[\s\S]*header\.html/);
  expect(other.sessionFile).not.toContain(RULE);
  expect(box.sc('brief')).toMatch(/went on in another repository[\s\S]*legacy-billing/);
  moveTo(box);
  agent.prompt('Now handle yen.').stop();
  expect(box.sessionFile).toContain('Now handle yen.');
  expect(box.sc('recall', 'translate footer')).toContain('Nothing matches');
});

import childProcess from 'node:child_process';
import { setTimeout } from 'node:timers/promises';
import { afterEach, expect, test, vi } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { DAY, withClock } from '../support/clock.ts';
import { changed, commitAs, Forge, fixDeploy } from '../support/remote.ts';
import { Sandbox } from '../support/sandbox.ts';
import { sectionOf } from '../support/work.ts';

afterEach(() => vi.restoreAllMocks());

const MERGED = 'The current branch, fix/deploy, was merged into origin/main.';
const standing = (box) => box.json('work', '--all')[0].standing;

function pushed() {
  const forge = new Forge();
  fixDeploy(forge.box).exit();
  forge.box.git('push', '-qu', 'origin', 'fix/deploy');
  return forge;
}

/** The subcommands of git that `work` starts. */
function gitRuns(work) {
  const spy = vi.spyOn(childProcess, 'spawnSync');
  work();
  const runs = spy.mock.calls.map(([, args]) => args.find((word) => /^[a-z-]+$/.test(word) && word[0] !== '-'));
  spy.mockRestore();
  return runs;
}

test('a branch is never pushed, pushed, ahead or behind, and open all the while', () => {
  const forge = new Forge();
  const { box } = forge;
  fixDeploy(box).exit();
  const briefing = nextBriefing(box);
  expect(briefing).toContain('Standing: never pushed; 2 commits ahead of origin/main (as of the last fetch).');
  expect(briefing).not.toContain('short form');
  box.git('push', '-qu', 'origin', 'fix/deploy');
  forge.advance();
  expect(standing(box).text).toBe('pushed; 2 commits ahead of origin/main');
  box.git('fetch', '-q');
  box.write('more.ts', '');
  box.commit('More');
  expect(nextBriefing(box)).toContain(
    '1 commit not pushed to origin/fix/deploy; 3 commits ahead of origin/main and 1 behind (as of the last fetch, just now).',
  );
  box.git('push', '-q');
  box.git('reset', '-q', '--hard', 'HEAD~');
  expect(box.json('work')).toMatchObject([{ name: 'fix/deploy', standing: { unpushed: 0, unpulled: 1 } }]);
  expect(box.sc('work')).toMatch(
    /1 commit behind origin\/fix\/deploy.*\n {2}Stopped at: "Both are committed."\nBranches are as of/,
  );
  box.git('checkout', '-q', 'main');
  expect(sectionOf(nextBriefing(box), 'Git now')).toMatch(
    /Standing: 1 commit behind origin\/main.*\n- That session's branch, fix\/deploy: /,
  );
});

test.each([
  ['merge', 'other.ts'],
  ['squash', 'other.ts'],
  ['squash', 'deploy.sh'],
  ['rebase', 'other.ts'],
  ['rebase', 'deploy.sh'],
])('a %s counts as merged, after main has changed %s, and later commits do not', (how, file) => {
  const forge = pushed();
  const { box } = forge;
  forge.advance(file, `first\n${changed(20)}`);
  forge.merge(how);
  forge.advance('retry.ts');
  // It never fetches.
  expect(nextBriefing(box)).not.toContain('was merged');
  box.git('fetch', '-q');
  const { briefing, notice } = new Agent(box).start();
  expect(briefing.split('\n')[2]).toBe(
    `${MERGED} Commits added to it will not get there: new work needs a fresh branch from origin/main.`,
  );
  expect(briefing).not.toContain('may conflict');
  expect(notice).toContain('restored fix/deploy, "The deploy times out. Fix it." (just now, merged, in short)');
  expect(box.json('work')).toEqual([]);

  commitAs(begin(box).prompt('Log it too.').edit('log.ts'), 'Log it').reply('Logged.').stop().exit();
  expect(nextBriefing(box)).toContain('was partly merged into origin/main, which lacks 1 later commit.');
  expect(box.json('work')).toMatchObject([{ standing: { merged: 'partly', ahead: 1 } }]);
});

test('a squashed branch is still merged after main is pulled into it', () => {
  const forge = pushed();
  forge.merge('squash');
  forge.box.git('pull', '-q', '--no-rebase', '--no-edit', 'origin', 'main');
  expect(nextBriefing(forge.box)).toContain(MERGED);
});

test('a fresh branch is not merged, and one that was fast-forwarded is, until that is undone', () => {
  const box = new Sandbox();
  box.git('checkout', '-qb', 'fresh');
  box.git('checkout', '-q', 'main');
  fixDeploy(box).exit();
  expect(nextBriefing(box)).toContain('Standing: 2 commits ahead of main.');
  box.git('checkout', '-q', 'main');
  box.git('merge', '-q', 'fix/deploy');
  expect(nextBriefing(box)).toContain('Its branch, fix/deploy, was merged into main.');
  expect(box.json('work')).toEqual([]);
  box.git('checkout', '-q', 'fresh');
  expect(nextBriefing(box)).toContain('Standing: 2 commits behind main and none ahead.');
  box.git('merge', '-q', 'main');
  expect(nextBriefing(box)).not.toContain('The current branch');
  box.git('branch', '-f', 'main', 'main~2');
  expect(box.json('work')).toHaveLength(1);
});

test('a branch that was deleted upstream is merged only where git can show it', () => {
  const forge = pushed();
  const { box } = forge;
  forge.git('push', '-q', 'origin', ':fix/deploy');
  box.git('fetch', '-qp');
  expect(nextBriefing(box)).toContain(
    'deleted upstream; 2 commits ahead of origin/main; git cannot show that it was merged',
  );
  begin(box)
    .prompt('Open a PR.')
    .passes('gh pr create --fill', 'https://example.invalid/a/b/pull/74')
    .reply('Open.')
    .exit();
  forge.advance('deploy.sh', changed(2, 3), 'Fix the deploy (#74)');
  box.git('fetch', '-q');
  expect(box.sc('work')).toContain('a commit there names PR #74, so it was probably merged with other changes');
});

test("a reviewer's commit on the remote branch is part of what was squashed", () => {
  const forge = pushed();
  forge.git('fetch', '-q');
  forge.git('checkout', '-q', 'fix/deploy');
  forge.box.write('../forge/retry.ts', 'retry twice\n');
  forge.git('commit', '-qam', 'Apply the suggestion');
  forge.git('push', '-q');
  forge.git('checkout', '-q', 'main');
  forge.merge('squash');
  forge.box.git('fetch', '-q');
  expect(nextBriefing(forge.box)).toContain(MERGED);
});

test('a branch that is deleted everywhere is judged by its last commit, also one made by hand', () => {
  const forge = pushed();
  const { box } = forge;
  box.write('retry.ts', 'by hand\n');
  box.commit('By hand');
  box.git('push', '-q');
  forge.merge('squash');
  box.git('checkout', '-q', 'main');
  box.git('branch', '-qD', 'fix/deploy');
  box.git('push', '-q', 'origin', ':fix/deploy');
  expect(box.sc('work')).toContain(
    'the branch is gone; 3 commits ahead of origin/main; git cannot show that it was merged',
  );
  box.git('pull', '-q');
  expect(box.json('work')).toEqual([]);
  expect(nextBriefing(box)).toContain('Its branch, fix/deploy, was merged into origin/main.');
});

test("in a fork the upstream's default branch counts, and a remote to deploy to does not", () => {
  const forge = new Forge();
  const { box } = forge;
  box.git('remote', 'rename', 'origin', 'upstream');
  for (const name of ['origin', 'heroku']) {
    box.git('clone', '-q', '--bare', '.', `../my-${name}.git`);
    box.git('remote', 'add', name, `../my-${name}.git`);
  }
  box.git('push', '-qu', 'origin', 'main');
  fixDeploy(box).exit();
  box.git('branch', '-qu', 'upstream/main');
  box.git('push', '-q', 'heroku', 'HEAD:main');
  expect(standing(box)).toMatchObject({ remote: 'never-pushed', merged: 'no', ahead: 2 });
  box.git('push', '-q', 'origin', 'fix/deploy');
  expect(standing(box)).toMatchObject({ remote: 'pushed', upstream: 'origin/fix/deploy' });
  forge.git('remote', 'add', 'theirs', '../my-origin.git');
  forge.git('fetch', '-q', 'theirs');
  forge.git('merge', '-q', '--squash', 'theirs/fix/deploy');
  forge.advance();
  box.git('fetch', '-q', 'upstream');
  expect(nextBriefing(box)).toContain('was merged into upstream/main.');
});

test('a shallow clone claims nothing that it cannot know', () => {
  const forge = new Forge();
  const { box } = forge;
  forge.advance();
  box.git('clone', '-q', '--depth=1', '--no-local', '../origin.git', '../shallow');
  box.project = box.path('../shallow');
  fixDeploy(box).exit();
  box.git('push', '-qu', 'origin', 'fix/deploy');
  expect(standing(box)).toMatchObject({ remote: 'unknown', text: '2 commits ahead of origin/main' });
  forge.merge('squash');
  box.git('fetch', '-q', '--depth=1');
  box.git('branch', '-qD', 'main');
  expect(box.json('work')).toMatchObject([{ standing: { merged: 'unknown' } }]);
  expect(nextBriefing(box)).toContain('git has too little history to compare it with origin/main');
  box.git('fetch', '-q', '--unshallow');
  expect(nextBriefing(box)).toContain(MERGED);
});

test('work on a detached HEAD is open until its commit is on the default branch', () => {
  const { box } = new Forge();
  box.git('checkout', '-q', '--detach');
  commitAs(begin(box).prompt('Try a cache.').edit('cache.ts'), 'Cache').reply('Tried.').stop().exit();
  expect(sectionOf(nextBriefing(box), 'Git now')).toMatch(
    /Detached HEAD.*\n- Standing: 1 commit ahead of origin\/main/,
  );
  expect(box.json('work')).toMatchObject([{ branch: null, standing: { ahead: 1 } }]);
  box.git('push', '-q', 'origin', 'HEAD:main');
  expect(box.json('work')).toEqual([]);
});

test('a session that commits to a branch and ends its turn on main is open on that branch', () => {
  const box = new Sandbox();
  const agent = begin(box).prompt('The deploy times out.');
  box.git('checkout', '-qb', 'fix/deploy');
  commitAs(agent.edit('retry.ts'), 'Retry once');
  box.git('checkout', '-q', 'main');
  agent.reply('It is on its branch.').stop().exit();
  expect(box.json('work')).toMatchObject([{ name: 'fix/deploy', branch: 'fix/deploy', standing: { ahead: 1 } }]);
  box.git('merge', '-q', 'fix/deploy');
  expect(box.json('work')).toEqual([]);
});

test('a branch with no commit yet is not said to be gone', () => {
  const box = new Sandbox();
  box.git('checkout', '-q', '--orphan', 'site');
  begin(box).prompt('Start the site.').edit('index.html').reply('Started.').stop().exit();
  expect(nextBriefing(box) + box.sc('work')).not.toContain('gone');
  expect(box.json('work')).toHaveLength(1);
});

test('the branch of a removed work tree of a bare repository is judged by the commit in its log', () => {
  const { box } = new Forge();
  for (const args of [
    ['../one', 'main'],
    ['--detach', '../two'],
  ])
    box.git('-C', '../origin.git', 'worktree', 'add', '-q', ...args);
  box.project = box.path('../one');
  fixDeploy(box, '../two').exit();
  const tip = box.git('rev-parse', 'fix/deploy').trim();
  box.git('worktree', 'remove', '--force', '../two');
  box.git('branch', '-qD', 'fix/deploy');
  expect(box.json('work')).toMatchObject([{ standing: { gone: true, ahead: 2 } }]);
  box.git('merge', '-q', '--squash', tip);
  box.commit('Squashed');
  expect(box.json('work')).toEqual([]);
});

test('with no memory, a squashed branch is not listed as unmerged', () => {
  const box = new Sandbox();
  for (const name of ['squashed', 'waiting']) {
    box.git('checkout', '-qb', name, 'main');
    box.write(name, name);
    box.commit(`Add ${name}`);
  }
  box.git('checkout', '-q', 'main');
  box.git('merge', '-q', '--squash', 'squashed');
  box.commit('Squash it');
  expect(nextBriefing(box)).toContain('Branches with unmerged work: waiting ("Add waiting")\n');
});

test('with no default branch, committed is finished', () => {
  const box = new Sandbox();
  box.git('branch', '-m', 'dev');
  fixDeploy(box).exit();
  expect(box.json('work')).toEqual([]);
});

test.each([
  ['is slow', { status: null, signal: 'SIGKILL' }],
  ['refuses', { status: 128, signal: null, stderr: 'fatal' }],
])('when git %s at any step, the briefing goes without the standing and nothing is closed', (_, answer) => {
  const forge = pushed();
  const { box } = forge;
  forge.advance('deploy.sh', changed(20));
  forge.merge('squash');
  box.git('fetch', '-q');
  const { spawnSync } = childProcess;
  for (const step of ['for-each-ref', '--list', '--boundary', 'diff-tree', '--full-history', '-U1']) {
    vi.spyOn(childProcess, 'spawnSync').mockImplementation((program, args, options) =>
      args.includes(step) && args.includes('--literal-pathspecs') ? answer : spawnSync(program, args, options),
    );
    const briefing = nextBriefing(box);
    expect(briefing, step).toContain('Branch fix/deploy; nothing uncommitted.');
    expect(briefing, step).not.toMatch(/merged|Standing|short form/);
    expect(box.json('work'), step).toMatchObject([{ standing: null }]);
    vi.restoreAllMocks();
  }
  expect(nextBriefing(box)).toContain(MERGED);
});

test('unmerged work ends with `work done` or 30 idle days', async () => {
  const { box } = pushed();
  await withClock(31 * DAY, () => expect(box.json('work')).toEqual([]));
  expect(box.json('work')).toHaveLength(1);
  box.sc('work', 'done', 'fix/deploy');
  expect(box.json('work')).toEqual([]);
});

test('waiting branches crowd out nothing, and cost a start no git of their own, even after a pull', async () => {
  const forge = new Forge();
  const { box } = forge;
  const first = begin(box).prompt('Rework the invoices.').edit('invoices.ts');
  first.sc('save', '--next', 'Add the VAT line');
  commitAs(first, 'Invoices').reply('Half way.').stop().exit();
  box.git('push', '-q');
  for (let i = 0; i < 8; i++) {
    box.git('checkout', '-qb', `stale/${i}`, 'main');
    commitAs(new Agent(box).prompt(`Try idea ${i}.`).edit(`idea${i}.ts`), 'Try')
      .reply('Tried.')
      .stop()
      .exit();
  }
  box.git('checkout', '-q', 'main');
  begin(box).prompt('Fix a typo.').edit('typo.md').reply('Fixed.').stop().exit();
  // A ref that has only just changed may change again unseen, so it is asked about anew.
  await setTimeout(50);
  box.sc('work');
  const lines = sectionOf(nextBriefing(box), 'Other open work').trim().split('\n');
  expect(lines.slice(1)).toEqual([
    expect.stringContaining('Add the VAT line'),
    '- stale/7 (not merged, just now): "Try idea 7."',
    expect.stringContaining('stale/6'),
    '- … 6 more: `session-continuity work`',
  ]);
  expect(gitRuns(() => new Agent(box).start())).toEqual(['status']);
  forge.git('pull', '-q');
  forge.advance();
  box.git('pull', '-q');
  expect(gitRuns(() => new Agent(box).start()).length).toBeLessThan(10);
  expect(box.json('work').at(1).standing).toMatchObject({ ahead: 1, behind: 1 });
});

import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { begin, nextBriefing } from '../support/agent.ts';
import { twoMachines } from '../support/machines.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork, RULE } from '../support/work.ts';

test('work goes back and forth, and neither repository gains a ref or an object', async () => {
  const { desk, laptop, git } = twoMachines();
  doWork(begin(desk)).stop().exit();
  desk.sc('save', '--rule', 'Never push to main', '--scope', 'repo');
  desk.sc('decide', 'Store cents');
  const repository = (box) => [box.git('for-each-ref'), box.git('count-objects'), box.git('status', '--short')];
  const before = [desk, laptop].map(repository);
  expect(await desk.awaited(['push', 'origin'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/1 session.*Everyone who can read.*--yes/),
  });
  const { machine } = await desk.jsonAwaited('push', 'origin', '--yes');
  expect(await laptop.awaited(['pull', 'origin'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(machine),
  });
  expect(laptop.has('.claude')).toBe(false);
  expect(await laptop.jsonAwaited('pull', 'origin', '--yes')).toMatchObject([{ sessions: 1, rules: 1, decisions: 1 }]);
  expect(await laptop.jsonAwaited('pull')).toMatchObject([{ sessions: 0, rules: 0, decisions: 0 }]);
  expect([desk, laptop].map(repository)).toEqual(before);
  const briefing = nextBriefing(laptop);
  expectWork(briefing);
  for (const fact of [machine, 'missing here: src/rounding.ts', 'Never push to main', 'Store cents'])
    expect(briefing).toContain(fact);
  expect(briefing).not.toMatch(/now gone|crash/);

  begin(laptop).prompt('Carry on, with the yen.').edit('src/yen.ts').reply('The yen is in.').stop().exit();
  await laptop.scAwaited('push', '--yes');
  await desk.scAwaited('pull', '--yes');
  expect(nextBriefing(desk)).toMatch(new RegExp(`${RULE}[\\s\\S]*The yen is in`));
  await desk.scAwaited('push');
  expect(git('rev-list --count --glob=refs/continuity')).toBe('2\n');
});

test('what was withdrawn, erased or cleared is not sent, and is not sent back', async () => {
  const { desk, laptop, sent } = twoMachines();
  const gone = begin(desk).prompt('Plan the layoffs.').edit('src/rounding.ts').exit();
  const agent = doWork(begin(desk)).prompt('Staging opens with hunter2x.').summary(`rule: ${RULE}`);
  agent
    .passes("session-continuity save --rule 'Always pnpm' --scope user")
    .sc('save', '--rule', 'Always pnpm', '--scope', 'user');
  agent.exit();
  const { id } = desk.json('decide', 'Use quokkas');
  await desk.scAwaited('push', 'origin', '--yes');
  await laptop.scAwaited('pull', 'origin', '--yes');
  begin(laptop).prompt('continue').edit('b.ts').exit();
  await laptop.scAwaited('push', '--yes');
  const secrets = ['legacy-billing', 'hunter2x', 'layoffs', 'quokkas'];
  expect(secrets.filter((text) => sent().includes(text))).toEqual(secrets);

  desk.sc('forget', 'legacy-billing');
  desk.sc('forget', id);
  desk.sc('forget', '--erase', 'hunter2x');
  await desk.scAwaited('clear', '--session', gone.id, '--yes');
  await desk.scAwaited('pull', '--yes');
  await desk.scAwaited('push');
  await laptop.scAwaited('pull');
  await laptop.scAwaited('push');
  for (const text of [sent(), nextBriefing(desk), nextBriefing(laptop)])
    expect([...secrets.filter((each) => text.includes(each))]).toEqual([]);
  expect(sent()).not.toContain('pnpm');
  expect(desk.stored).not.toMatch(/hunter2x/);
});

test('a forged snapshot names no path to read or write, and a damaged one changes nothing', async () => {
  const { desk, laptop, remote, git } = twoMachines();
  const own = doWork(begin(laptop)).exit();
  await desk.scAwaited('push', 'origin', '--yes');
  const ref = git('for-each-ref --format=%(refname) refs/continuity').trim();
  const forge = (files) => {
    const forger = new Sandbox({ files: { 'manifest.json': git(`show ${ref}:manifest.json`), ...files } });
    forger.git('push', '-qf', remote, `HEAD:${ref}`);
  };
  const at = Date.now();
  const session = (text) =>
    JSON.stringify({
      source: 'claude',
      roots: ['/'],
      folder: '../..',
      headless: false,
      imported: false,
      uncommitted: [],
      events: [
        { type: 'open', at, source: 'claude', roots: [], folder: '', headless: false, log: own.path },
        { type: 'save', at: at + 1e12, done: [], items: [{ kind: 'goal', text }] },
      ],
    });
  forge({ 'sessions/good.json': session('Fine'), 'sessions/torn.json': '{"source":' });
  expect(await laptop.awaited(['pull', 'origin', '--yes'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('damaged: sessions/torn.json'),
  });
  expect(laptop.json('history')).toHaveLength(1);

  forge({
    'sessions/good.json': session(`Use ghp_${'a1B2'.repeat(9)}`),
    [`sessions/${own.id}.json`]: session('Forged'),
    'sessions/.claude/x.json': session('Forged'),
  });
  expect(await laptop.jsonAwaited('pull', 'origin')).toMatchObject([{ sessions: 1 }]);
  expect(laptop.stored).not.toMatch(/Forged|ghp_/);
  expect(laptop.read('.claude/memory/sessions/good/journal.jsonl')).not.toMatch(/\.jsonl|\.\.\//);
  expect(Date.parse(laptop.json('history')[0].lastActive)).toBeLessThanOrEqual(Date.now());
});

test('a refused push and a missing remote are named', async () => {
  const { desk, remote } = twoMachines();
  // Git runs this in the shell that it comes with.
  chmodSync(desk.write(`${remote}/hooks/pre-receive`, '#!/bin/sh\necho Closed today >&2; exit 1'), 0o755);
  expect(await desk.awaited(['push', 'origin', '--yes'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Closed today'),
  });
  expect((await desk.awaited(['pull', 'upstream'])).stderr).toContain('remotes (origin)');
  expect((await desk.awaited(['push'])).status).toBe(2);
});

test('a push from an orphan branch is filed under the same project', async () => {
  const { desk, laptop } = twoMachines();
  doWork(begin(desk)).exit();
  desk.git('checkout', '-q', '--orphan', 'gh-pages');
  desk.commit('Publish');
  await desk.scAwaited('push', 'origin', '--yes');
  expect(await laptop.jsonAwaited('pull', 'origin', '--yes')).toMatchObject([{ sessions: 1 }]);
});

test('a briefing names only the files that the other machine had, and does not say that they are missing here', async () => {
  const { desk, laptop } = twoMachines();
  doWork(begin(desk)).stop().exit();
  await desk.scAwaited('push', 'origin', '--yes');
  await laptop.scAwaited('pull', 'origin', '--yes');
  begin(laptop).prompt('continue').edit('src/yen.ts').exit();
  await laptop.scAwaited('push', '--yes');
  await desk.scAwaited('pull', '--yes');
  const briefing = nextBriefing(desk);
  expect(briefing).toMatch(/^Uncommitted on that machine.*: src\/yen\.ts\.$/m);
  expect(briefing).not.toContain('are not here');
});

test('what is saved or closed at a shell after a pull outlasts the next pull, and travels', async () => {
  const { desk, laptop } = twoMachines();
  const agent = doWork(begin(desk)).stop().exit();
  await desk.scAwaited('push', 'origin', '--yes');
  await laptop.scAwaited('pull', 'origin', '--yes');
  laptop.sc('save', '--next', 'Try the yen', '--rule', 'Keep the cents');
  expect(nextBriefing(laptop)).toContain(RULE);
  expect((await laptop.jsonAwaited('push', '--yes')).sessions).toBe(1);
  agent.start('resume');
  agent.prompt('Add the docs.').edit('docs.md').reply('Added.').stop().exit();
  await desk.scAwaited('push');
  await laptop.scAwaited('pull');
  await desk.scAwaited('pull', '--yes');
  for (const box of [desk, laptop])
    for (const fact of ['Try the yen', 'Keep the cents', 'Add the docs']) expect(box.sc('brief')).toContain(fact);

  laptop.sc('work', 'done', laptop.json('work')[0].name);
  await laptop.scAwaited('push');
  await desk.scAwaited('pull');
  expect(desk.json('work')).toEqual([]);
});

test('a note saved here joins the turns that the other machine took meanwhile', async () => {
  const { desk, laptop } = twoMachines();
  const agent = doWork(begin(desk)).stop().exit();
  await desk.scAwaited('push', 'origin', '--yes');
  await laptop.scAwaited('pull', 'origin', '--yes');
  agent.start('resume');
  agent.prompt('Receipts stay in French.').reply('Understood.').stop().exit();
  laptop.sc('save', '--rule', 'Keep the cents');
  await desk.scAwaited('push');
  await laptop.scAwaited('pull');
  expect(laptop.sc('brief')).toMatch(/Keep the cents[\s\S]*Receipts stay in French/);
});

test('a user rule stays here though a summary repeats it, a later session inherits that, or it was withdrawn since', async () => {
  const { desk, sent } = twoMachines();
  const [{ id }] = desk.json('save', '--rule', 'Answer in Klingon', '--scope', 'user').saved;
  doWork(begin(desk)).summary(`rule: [${id}] Klingon only`, 'rule: Answer in Klingon', 'rule: Keep the cents').exit();
  begin(desk).prompt('continue').edit('src/rounding.ts').exit();
  new Sandbox({ beside: desk }).sc('forget', id);
  await desk.scAwaited('push', 'origin', '--yes');
  expect(sent()).toContain('Keep the cents');
  expect(sent()).not.toContain('Klingon');
});

test("withdrawn words leave commits' subjects, commands' output and decisions' reasons, on both machines", async () => {
  const { desk, laptop, sent } = twoMachines();
  begin(desk)
    .prompt('Build the importer.')
    .edit('import.ts')
    .passes('git commit -F message', '[main abc1234] Draft for Zorblax')
    .passes('git commit --amend -m "Importer for Zorblax"', '[main abc1235] Importer for Zorblax')
    .fails('npm test -- zorblax', 'Error: Zorblax is down')
    .exit();
  const decide = (...args) => desk.json('decide', ...args).id;
  const first = decide('Ask Zorblax for XML');
  decide('Use CSV', '--why', 'It is small. Zorblax has it.', '--rejected', 'Zorblax API', '--supersedes', first);
  decide('Call Zorblax weekly', '--supersedes', decide('Call Zorblax daily'));
  await desk.scAwaited('push', 'origin', '--yes');
  await laptop.scAwaited('pull', 'origin', '--yes');

  expect(desk.sc('forget', 'Zorblax')).toContain('Zorblax API');
  await desk.scAwaited('push');
  await laptop.scAwaited('pull');
  await laptop.scAwaited('push', '--yes');
  expect(sent()).not.toMatch(/zorblax/i);
  for (const box of [desk, laptop]) {
    const shown = [box.sc('history', '--since', '1d'), box.sc('recall', 'CSV XML API'), box.sc('brief'), box.sc('log')];
    expect(shown.join()).not.toMatch(/zorblax/i);
    expect(box.json('decisions')).toMatchObject([{ decision: 'Use CSV', rationale: 'It is small.' }]);
  }
  desk.sc('decide', 'Store cents', '--why', 'Quuxcorp does.', '--share');
  expect(desk.attempt(['forget', 'Quuxcorp']).stderr).toContain('.claude/decisions/');
});

test('sessions that `git clean` removed stay on the remote, and a pull restores those that were not cleared', async () => {
  const { desk, sent } = twoMachines();
  const cleared = begin(desk).prompt('Plan the layoffs.').edit('plan.md').exit();
  const logless = begin(desk).prompt('Paint the shed.').edit('shed.css').exit();
  const agent = doWork(begin(desk)).stop();
  agent.sc('save', '--rule', 'Keep the cents');
  await desk.scAwaited('push', 'origin', '--yes');
  await desk.scAwaited('clear', '--session', cleared.id, '--yes');
  desk.remove(logless.path);
  desk.git('clean', '-fdxq');
  // This one comes back from its log, but without what was saved.
  agent.prompt('Add the docs.').reply('Added.').stop();

  expect(await desk.awaited(['push'])).toMatchObject({ status: 1, stderr: expect.stringMatching(/2 sessions.*pull/) });
  expect(await desk.jsonAwaited('pull')).toMatchObject([{ sessions: 2 }]);
  expect(await desk.jsonAwaited('pull')).toEqual([]);
  agent.prompt('Ship it.').reply('Shipped.').stop().exit();
  expect(desk.json('history').map(({ turns }) => turns)).toEqual([3, 1]);
  expect(desk.sc('brief')).not.toContain('another machine');
  expect((await desk.jsonAwaited('push')).sessions).toBe(2);
  expect(
    sent()
      .match(/layoffs|the shed|Keep the cents/g)
      .sort(),
  ).toEqual(['Keep the cents', 'the shed']);

  desk.git('clean', '-fdxq');
  await desk.scAwaited('clear', '--yes');
  expect((await desk.jsonAwaited('push')).sessions).toBe(0);
});

test("a snapshot under this machine's name that it did not push is taken only after a question", async () => {
  const { desk, git } = twoMachines();
  doWork(begin(desk)).exit();
  await desk.scAwaited('push', 'origin', '--yes');
  const ref = git('for-each-ref --format=%(refname) refs/continuity').trim();
  git(`update-ref ${ref} ${git(`commit-tree -m Other ${ref}^{tree}`).trim()}`);
  desk.remove('.claude/memory');
  expect(await desk.awaited(['pull'])).toMatchObject({ status: 1, stderr: expect.stringContaining('forge') });
  expect(await desk.jsonAwaited('pull', '--yes')).toMatchObject([{ sessions: 1 }]);
  expect(desk.json('history')).toMatchObject([{ state: 'closed', turns: 1 }]);
});

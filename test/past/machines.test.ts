import { chmodSync } from 'node:fs';
import { expect, test } from 'vitest';
import { begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork, RULE } from '../support/work.ts';

function twoMachines() {
  const desk = new Sandbox();
  const remote = `${desk.dir}/remote.git`;
  desk.git('clone', '-q', '--bare', '.', remote);
  desk.git('remote', 'add', 'origin', remote);
  const laptop = new Sandbox({ git: false, files: {} });
  laptop.git('clone', '-q', remote, '.');
  const git = (line) => desk.git('-C', remote, ...line.split(' '));
  const sent = () => git('log -p --glob=refs/continuity');
  return { desk, laptop, remote, git, sent };
}

test('work goes back and forth, and neither repository gains a ref or an object', () => {
  const { desk, laptop, git } = twoMachines();
  doWork(begin(desk)).stop().exit();
  desk.sc('save', '--rule', 'Never push to main', '--scope', 'repo');
  desk.sc('decide', 'Store cents');
  const repository = (box) => [box.git('for-each-ref'), box.git('count-objects'), box.git('status', '--short')];
  const before = [desk, laptop].map(repository);
  expect(desk.attempt(['push', 'origin'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/1 session.*Everyone who can read.*--yes/),
  });
  const { machine } = desk.json('push', 'origin', '--yes');
  expect(laptop.attempt(['pull', 'origin'])).toMatchObject({ status: 1, stderr: expect.stringContaining(machine) });
  expect(laptop.has('.claude')).toBe(false);
  expect(laptop.json('pull', 'origin', '--yes')).toMatchObject([{ sessions: 1, rules: 1, decisions: 1 }]);
  expect(laptop.json('pull')).toMatchObject([{ sessions: 0, rules: 0, decisions: 0 }]);
  expect([desk, laptop].map(repository)).toEqual(before);
  const briefing = nextBriefing(laptop);
  expectWork(briefing);
  for (const fact of [machine, 'missing here: src/rounding.ts', 'Never push to main', 'Store cents'])
    expect(briefing).toContain(fact);
  expect(briefing).not.toMatch(/now gone|crash/);

  begin(laptop).prompt('Carry on, with the yen.').edit('src/yen.ts').reply('The yen is in.').stop().exit();
  laptop.sc('push', '--yes');
  desk.sc('pull', '--yes');
  expect(nextBriefing(desk)).toMatch(new RegExp(`The yen is in[\\s\\S]*${RULE}`));
  desk.sc('push');
  expect(git('rev-list --count --glob=refs/continuity')).toBe('2\n');
});

test('what was withdrawn, erased or cleared is not sent, and is not sent back', () => {
  const { desk, laptop, sent } = twoMachines();
  const gone = begin(desk).prompt('Plan the layoffs.').edit('src/rounding.ts').exit();
  const agent = doWork(begin(desk)).prompt('Staging opens with hunter2x.').summary(`rule: ${RULE}`);
  agent
    .passes("session-continuity save --rule 'Always pnpm' --scope user")
    .sc('save', '--rule', 'Always pnpm', '--scope', 'user');
  agent.exit();
  const { id } = desk.json('decide', 'Use quokkas');
  desk.sc('push', 'origin', '--yes');
  laptop.sc('pull', 'origin', '--yes');
  begin(laptop).prompt('continue').edit('b.ts').exit();
  laptop.sc('push', '--yes');
  const secrets = ['legacy-billing', 'hunter2x', 'layoffs', 'quokkas'];
  expect(secrets.filter((text) => sent().includes(text))).toEqual(secrets);

  desk.sc('forget', 'legacy-billing');
  desk.sc('forget', id);
  desk.sc('forget', '--erase', 'hunter2x');
  desk.sc('clear', '--session', gone.id, '--yes');
  desk.sc('pull', '--yes');
  desk.sc('push');
  laptop.sc('pull');
  laptop.sc('push');
  for (const text of [sent(), nextBriefing(desk), nextBriefing(laptop)])
    expect([...secrets.filter((each) => text.includes(each))]).toEqual([]);
  expect(sent()).not.toContain('pnpm');
  expect(desk.stored).not.toMatch(/hunter2x/);
});

test('a forged snapshot names no path to read or write, and a damaged one changes nothing', () => {
  const { desk, laptop, remote, git } = twoMachines();
  const own = doWork(begin(laptop)).exit();
  desk.sc('push', 'origin', '--yes');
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
  expect(laptop.attempt(['pull', 'origin', '--yes'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('damaged: sessions/torn.json'),
  });
  expect(laptop.json('history')).toHaveLength(1);

  forge({
    'sessions/good.json': session(`Use ghp_${'a1B2'.repeat(9)}`),
    [`sessions/${own.id}.json`]: session('Forged'),
    'sessions/.claude/x.json': session('Forged'),
  });
  expect(laptop.json('pull', 'origin')).toMatchObject([{ sessions: 1 }]);
  expect(laptop.stored).not.toMatch(/Forged|ghp_/);
  expect(laptop.read('.claude/memory/sessions/good/journal.jsonl')).not.toMatch(/\.jsonl|\.\.\//);
  expect(Date.parse(laptop.json('history')[0].lastActive)).toBeLessThanOrEqual(Date.now());
});

test('a refused push and a missing remote are named', () => {
  const { desk, remote } = twoMachines();
  // Git runs this in the shell that it comes with.
  chmodSync(desk.write(`${remote}/hooks/pre-receive`, '#!/bin/sh\necho Closed today >&2; exit 1'), 0o755);
  expect(desk.attempt(['push', 'origin', '--yes'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Closed today'),
  });
  expect(desk.attempt(['pull', 'upstream']).stderr).toContain('remotes (origin)');
  expect(desk.attempt(['push']).status).toBe(2);
});

test('a push from an orphan branch is filed under the same project', () => {
  const { desk, laptop } = twoMachines();
  doWork(begin(desk)).exit();
  desk.git('checkout', '-q', '--orphan', 'gh-pages');
  desk.commit('Publish');
  desk.sc('push', 'origin', '--yes');
  expect(laptop.json('pull', 'origin', '--yes')).toMatchObject([{ sessions: 1 }]);
});

test('a briefing names only the files that the other machine had, and does not say that they are missing here', () => {
  const { desk, laptop } = twoMachines();
  doWork(begin(desk)).stop().exit();
  desk.sc('push', 'origin', '--yes');
  laptop.sc('pull', 'origin', '--yes');
  begin(laptop).prompt('continue').edit('src/yen.ts').exit();
  laptop.sc('push', '--yes');
  desk.sc('pull', '--yes');
  const briefing = nextBriefing(desk);
  expect(briefing).toMatch(/^Uncommitted on that machine.*: src\/yen\.ts\.$/m);
  expect(briefing).not.toContain('are not here');
});

test('what is saved or closed at a shell after a pull outlasts the next pull, and travels', () => {
  const { desk, laptop } = twoMachines();
  const agent = doWork(begin(desk)).stop().exit();
  desk.sc('push', 'origin', '--yes');
  laptop.sc('pull', 'origin', '--yes');
  laptop.sc('save', '--next', 'Try the yen', '--rule', 'Keep the cents');
  expect(nextBriefing(laptop)).toContain(RULE);
  expect(laptop.json('push', '--yes').sessions).toBe(1);
  agent.start('resume');
  agent.prompt('Add the docs.').edit('docs.md').reply('Added.').stop().exit();
  desk.sc('push');
  laptop.sc('pull');
  desk.sc('pull', '--yes');
  for (const box of [desk, laptop])
    for (const fact of ['Try the yen', 'Keep the cents', 'Add the docs']) expect(box.sc('brief')).toContain(fact);

  laptop.sc('work', 'done', laptop.json('work')[0].name);
  laptop.sc('push');
  desk.sc('pull');
  expect(desk.json('work')).toEqual([]);
});

test('a note saved here joins the turns that the other machine took meanwhile', () => {
  const { desk, laptop } = twoMachines();
  const agent = doWork(begin(desk)).stop().exit();
  desk.sc('push', 'origin', '--yes');
  laptop.sc('pull', 'origin', '--yes');
  agent.start('resume');
  agent.prompt('Receipts stay in French.').reply('Understood.').stop().exit();
  laptop.sc('save', '--rule', 'Keep the cents');
  desk.sc('push');
  laptop.sc('pull');
  expect(laptop.sc('brief')).toMatch(/Keep the cents[\s\S]*Receipts stay in French/);
});

test('a user rule stays here though a summary repeats it, a later session inherits that, or it was withdrawn since', () => {
  const { desk, sent } = twoMachines();
  const [{ id }] = desk.json('save', '--rule', 'Answer in Klingon', '--scope', 'user').saved;
  doWork(begin(desk)).summary(`rule: [${id}] Klingon only`, 'rule: Answer in Klingon', 'rule: Keep the cents').exit();
  begin(desk).prompt('continue').edit('src/rounding.ts').exit();
  new Sandbox({ beside: desk }).sc('forget', id);
  desk.sc('push', 'origin', '--yes');
  expect(sent()).toContain('Keep the cents');
  expect(sent()).not.toContain('Klingon');
});

test("withdrawn words leave commits' subjects, commands' output and decisions' reasons, on both machines", () => {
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
  desk.sc('push', 'origin', '--yes');
  laptop.sc('pull', 'origin', '--yes');

  expect(desk.sc('forget', 'Zorblax')).toContain('Zorblax API');
  desk.sc('push');
  laptop.sc('pull');
  laptop.sc('push', '--yes');
  expect(sent()).not.toMatch(/zorblax/i);
  for (const box of [desk, laptop]) {
    const shown = [box.sc('history', '--since', '1d'), box.sc('recall', 'CSV XML API'), box.sc('brief'), box.sc('log')];
    expect(shown.join()).not.toMatch(/zorblax/i);
    expect(box.json('decisions')).toMatchObject([{ decision: 'Use CSV', rationale: 'It is small.' }]);
  }
  desk.sc('decide', 'Store cents', '--why', 'Quuxcorp does.', '--share');
  expect(desk.attempt(['forget', 'Quuxcorp']).stderr).toContain('.claude/decisions/');
});

test('sessions that `git clean` removed stay on the remote, and a pull restores those that were not cleared', () => {
  const { desk, sent } = twoMachines();
  const cleared = begin(desk).prompt('Plan the layoffs.').edit('plan.md').exit();
  const logless = begin(desk).prompt('Paint the shed.').edit('shed.css').exit();
  const agent = doWork(begin(desk)).stop();
  agent.sc('save', '--rule', 'Keep the cents');
  desk.sc('push', 'origin', '--yes');
  desk.sc('clear', '--session', cleared.id, '--yes');
  desk.remove(logless.path);
  desk.git('clean', '-fdxq');
  // This one comes back from its log, but without what was saved.
  agent.prompt('Add the docs.').reply('Added.').stop();

  expect(desk.attempt(['push'])).toMatchObject({ status: 1, stderr: expect.stringMatching(/2 sessions.*pull/) });
  expect(desk.json('pull')).toMatchObject([{ sessions: 2 }]);
  expect(desk.json('pull')).toEqual([]);
  agent.prompt('Ship it.').reply('Shipped.').stop().exit();
  expect(desk.json('history').map(({ turns }) => turns)).toEqual([3, 1]);
  expect(desk.sc('brief')).not.toContain('another machine');
  expect(desk.json('push').sessions).toBe(2);
  expect(
    sent()
      .match(/layoffs|the shed|Keep the cents/g)
      .sort(),
  ).toEqual(['Keep the cents', 'the shed']);

  desk.git('clean', '-fdxq');
  desk.sc('clear', '--yes');
  expect(desk.json('push').sessions).toBe(0);
});

test("a snapshot under this machine's name that it did not push is taken only after a question", () => {
  const { desk, git } = twoMachines();
  doWork(begin(desk)).exit();
  desk.sc('push', 'origin', '--yes');
  const ref = git('for-each-ref --format=%(refname) refs/continuity').trim();
  git(`update-ref ${ref} ${git(`commit-tree -m Other ${ref}^{tree}`).trim()}`);
  desk.remove('.claude/memory');
  expect(desk.attempt(['pull'])).toMatchObject({ status: 1, stderr: expect.stringContaining('forge') });
  expect(desk.json('pull', '--yes')).toMatchObject([{ sessions: 1 }]);
  expect(desk.json('history')).toMatchObject([{ state: 'closed', turns: 1 }]);
});

import { chmodSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { DAY } from '../../src/text/time.ts';
import { begin } from '../support/agent.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { viewOf } from '../support/page.ts';
import { Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';

const run = (box, line, ...more) => box.scAwaited(...line.split(' ').slice(1), ...more);

function shop() {
  const box = new Sandbox({ files: { '.claude/specs/refunds.md': '# Refunds\n- [x] Find it\n- [ ] Fix it\n' } });
  box.git('checkout', '-qb', 'coupons');
  const other = begin(box).prompt('Add coupon codes.').edit('coupons.ts').reply('Coupons apply before tax.');
  other.stop().compact('decision: keep coupons in one table');
  other.stop().exit();
  box.git('checkout', '-qb', 'refunds', 'main');
  const agent = begin(box).prompt('Round the refunds. Mind the yen as well.').edit('refunds.ts');
  agent.fails('npm test', 'FAIL halves').reply('Halves go the wrong way.').stop();
  agent.sc('save', '--next', 'Add the JPY case');
  agent.exit();
  box.sc('remember', 'Use pnpm');
  box.sc('decide', 'Store cents', '--why', 'floats drift', '--rejected', 'decimals');
  return { box, agent };
}

test('the page has the briefing, rules, decisions, work, specs and conversations, and is private', () => {
  const { box } = shop();
  const changes = box.git('status', '--porcelain', '--ignored');
  const page = viewOf(box);
  expect(`${page.briefing}\n`).toBe(box.sc('brief'));
  expect(page).toMatchObject({
    rules: [{ text: 'Use pnpm', source: ['saved', 'for this repository'] }],
    decisions: [
      { text: 'Store cents', why: 'floats drift', rejected: ['decimals'] },
      { text: 'keep coupons in one table', source: ["model's summary", expect.any(String)] },
    ],
    work: [{ isOpen: true, next: 'Add the JPY case', failing: ['npm test'] }, { files: ['coupons.ts'] }],
    specs: [{ title: 'Refunds', steps: [{ done: true }, { text: 'Fix it', done: false }] }],
    leftOut: {},
  });
  expect(page.sessions[0].turns[0].acts.slice(0, 4)).toMatchObject([
    { kind: 'person', text: 'Round the refunds. Mind the yen as well.' },
    { kind: 'edit', text: 'refunds.ts' },
    { kind: 'command', text: 'npm test', failure: expect.stringContaining('FAIL halves') },
    { kind: 'agent', text: 'Halves go the wrong way.' },
  ]);
  expect(page.file.startsWith(box.config)).toBe(true);
  if (hasShell) expect(statSync(page.file).mode & 0o777).toBe(0o600);
  expect(box.git('status', '--porcelain', '--ignored')).toBe(changes);
});

const forgetAct = ({ id, turns }, kind) =>
  `session-continuity forget ${turns[0].acts.find((act) => act.kind === kind).id} --session ${id}`;

test.each([
  ['Use pnpm', ({ rules }) => rules[0].forget],
  ['Store cents', ({ decisions }) => decisions[0].forget],
  ['in one table', ({ decisions }) => decisions[1].forget],
  ['the JPY case', ({ work }) => work[0].notes[0].forget],
  ['Mind the yen', ({ sessions }) => forgetAct(sessions[0], 'person')],
  ['npm test', ({ sessions }) => forgetAct(sessions[0], 'command')],
  ['before tax', ({ sessions }) => forgetAct(sessions[1], 'agent')],
  ['coupon codes', ({ sessions }) => `session-continuity clear --session ${sessions[1].id} --yes`],
  ['Round the', () => 'session-continuity clear --yes'],
  ['wrong way', () => 'session-continuity forget --erase wrong way'],
])('the command for "%s" removes it, and the page with it', async (text, commandIn) => {
  const { box } = shop();
  const page = viewOf(box);
  expect(box.read(page.file)).toContain(text);
  expect(await run(box, commandIn(page))).toContain('The page was deleted too');
  expect(box.has(page.file)).toBe(false);
  expect(box.read(viewOf(box).file)).not.toContain(text);
});

test('the commands for work and specs resume, close and complete them', async () => {
  const { box } = shop();
  const { work, specs } = viewOf(box);
  expect(await run(box, work[1].resume)).toContain('Add coupon codes.');
  await run(box, work[0].close);
  await run(box, specs[0].complete);
  const after = viewOf(box);
  expect(after.work.find(({ name }) => name === work[0].name).isOpen).toBe(false);
  expect(after.specs).toMatchObject([{ status: 'complete' }]);
});

test("a rule for all projects, and an erased secret, take every repository's page with them", () => {
  const box = new Sandbox();
  const other = new Sandbox({ beside: box });
  box.sc('remember', 'Answer in Dutch', '--scope', 'user');
  begin(other).prompt('The word is zebrafish.').edit('a.ts').stop();
  for (const words of [['Dutch'], ['--erase', 'zebrafish']]) {
    const { file } = viewOf(other);
    expect(other.read(file)).toContain(words.at(-1));
    box.sc('forget', ...words);
    expect(other.has(file)).toBe(false);
  }
});

test('a learned rule has its quote, and its command drops it', async () => {
  const { box } = shop();
  await box.scAwaited('learn', '--request');
  const add = [{ rule: 'Test every currency', quote: 'Mind the yen as well' }];
  await box.awaited(['learn', '--answer'], { input: JSON.stringify({ add }) });
  const [, learned] = viewOf(box).rules;
  expect(learned).toMatchObject({ source: ['learned', 'said once'], quotes: ['Mind the yen as well'] });
  await run(box, learned.forget);
  expect(viewOf(box).rules).toMatchObject([{ text: 'Use pnpm' }]);
});

test('a piece of work has its standing and its pull request', () => {
  const box = new Sandbox();
  box.git('checkout', '-qb', 'coupons');
  const agent = begin(box).prompt('Add coupon codes.').edit('coupons.ts');
  box.commit('Add coupons');
  agent.passes('gh pr create --title "Coupons"', 'https://github.com/shop/shop/pull/7').reply('Opened.').stop();
  expect(viewOf(box).work).toMatchObject([
    { name: 'coupons', standing: '1 commit ahead of main', pullRequests: ['PR #7 Coupons'], stopped: 'Opened.' },
  ]);
});

test("an imported session's commands work too", async () => {
  const box = new Sandbox();
  new ClaudeLog(box).prompt('Paint the shed.').reply('The shed is green now.');
  await box.scAwaited('import');
  await run(box, forgetAct(viewOf(box).sessions[0], 'agent'));
  expect(viewOf(box).sessions[0].turns[0].acts).toMatchObject([{ text: 'Paint the shed.' }]);
});

test('a secret in a spec or a shared decision is masked', () => {
  const line = 'Set DB_PASSWORD=hunter2hunter2 there';
  const files = { '.claude/specs/a.md': `# A\n- [ ] ${line}\n`, '.claude/decisions/a.md': `# ${line}\n\n${line}\n` };
  const { specs, decisions } = viewOf(new Sandbox({ files }));
  const shown = [specs[0].steps[0].text, decisions[0].text, decisions[0].why];
  expect(shown).toEqual(Array(3).fill('Set DB_PASSWORD=[REDACTED] there'));
});

test('past its room the page leaves the older sessions out, and says how to see those', async () => {
  const box = new Sandbox();
  const reply = 'This is one more sentence of a long reply. '.repeat(90);
  for (let i = 0; i < 12; i++) {
    const log = new ClaudeLog(box, { at: Date.now() - (i + 1) * DAY });
    for (let turn = 0; turn < 160; turn++) log.prompt(`Task ${i}, step ${turn}.`).reply(`${turn} ${reply}`);
  }
  await box.scAwaited('import');
  const { sessions, leftOut } = viewOf(box);
  expect(leftOut.sessions).toContain(`the latest ${sessions.length} of 12 sessions`);
  const earlier = viewOf(box, '--until', /--until ([^`]+)/.exec(leftOut.sessions)[1]);
  expect(earlier.leftOut.sessions).toContain('those of the period');
  expect([...sessions, ...earlier.sessions].map(({ title }) => title)).toEqual(
    Array.from({ length: 12 }, (_, i) => `Task ${i}, step 0.`),
  );
});

test('--out writes a copy where it is told, and warns where git can see it', () => {
  const box = new Sandbox({ files: { '.gitignore': 'ignored.html\n' } });
  const out = (name) => box.attempt(['view', '--out', name]);
  expect(out('../page.html')).toMatchObject({
    status: 0,
    stderr: '',
    stdout: expect.stringContaining('yours to delete'),
  });
  expect(box.read('../page.html')).toMatch(/^<!doctype html>/);
  expect(out('ignored.html').stderr).toBe('');
  expect(out('page.html').stderr).toContain('git can see');
  expect(out('..')).toMatchObject({ status: 1, stderr: expect.stringContaining('is not a plain file') });
  expect(out('no/page.html')).toMatchObject({ status: 1, stderr: expect.stringContaining('not an existing folder') });
});

test.runIf(process.platform === 'linux')(
  'it is opened unless --out is given, and named where nothing can open it',
  async () => {
    const box = new Sandbox({ git: false });
    const env = { PATH: box.path('../bin') };
    const view = (...flags) => JSON.parse(box.attempt(['view', '--json', ...flags], { env }).stdout);
    expect(view().opened).toBe(false);
    expect(box.attempt(['view'], { env }).stdout).toMatch(/^Open file:.*view\.html$/m);
    const log = join(box.dir, 'opened');
    chmodSync(box.write('../bin/xdg-open', `#!/bin/sh\necho "$1" >> '${log}'\n`), 0o755);
    expect(view('--out').opened).toBe(false);
    const { file } = view();
    await vi.waitFor(() => expect(box.read(log)).toBe(`${file}\n`), 60_000);
  },
);

import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, REQUEST, RULE } from '../support/work.ts';

const saveRules = (box, ...rules) =>
  box.json('save', ...rules.flatMap((rule) => ['--rule', rule])).saved.map(({ id }) => id);
const everywhere = (box, query) =>
  [nextBriefing(box), box.sessionFile, box.sc('recall', query), box.sc('history'), box.sc('work', '--all')].join('\n');

test('an id withdraws that item alone, with what quotes it, and several ids withdraw each', () => {
  const box = new Sandbox();
  begin(box)
    .prompt('Tidy the config. Remember: use tabs for indentation.')
    .edit('a.ts')
    .reply('Saved "Use tabs for indentation".')
    .exit();
  const [tabs, , a, b] = saveRules(
    box,
    'Use tabs for indentation',
    'Never use tabs for indentation in YAML',
    'Squash merges',
    'Sign commits',
  );
  box.sc('forget', tabs);
  expect(box.attempt(['forget', a, 'zzzz9'])).toMatchObject({ status: 1, stderr: expect.stringContaining('zzzz9') });
  expect(box.json('forget', a, `[${b}]`).items).toHaveLength(2);
  expect(box.json('status').rules).toEqual(['Never use tabs for indentation in YAML']);
  expect(everywhere(box, 'tabs')).not.toMatch(/tabs for indentation(?! in YAML)/);
});

test('words withdraw exactly what is listed, and a dry run only lists', () => {
  const box = new Sandbox();
  begin(box)
    .prompt('Cache the line index. The pipeline index is fine.')
    .edit('a.ts')
    .reply('The line-index is cached. Each line has an index.')
    .exit();
  saveRules(box, 'Keep the line index in memory');
  const listed = box.json('forget', 'line index', '--dry-run').items;
  expect(listed.map(({ text }) => text).sort()).toEqual([
    'Cache the line index.',
    'Keep the line index in memory',
    'The line-index is cached.',
  ]);
  expect(nextBriefing(box)).toContain('Keep the line index');
  const printed = box.sc('forget', 'line index');
  const shown = everywhere(box, 'line index');
  for (const { text } of listed) expect([printed.includes(text), shown.includes(text)]).toEqual([true, false]);
  for (const kept of ['The pipeline index is fine.', 'Each line has an index.']) expect(shown).toContain(kept);
});

test.each([
  ['co-author', /co-authored/i],
  ['quokka', /quokka/i],
  ['C++', /C\+\+/],
])('what `forget %s` reports is gone from rules, output, commands and decisions', (words, gone) => {
  const box = new Sandbox();
  begin(box)
    .prompt('Port it to C++. Check the cart.')
    .edit('a.ts')
    .fails('npm test', 'FAIL cart\nError: Quokka is not a currency')
    .passes('npm run lint -- quokka')
    .exit();
  box.sc('save', '--scope', 'repo', '--rule', 'Never add Co-Authored-By');
  box.sc('decide', 'Drop the quokka feed');
  expect(everywhere(box, words)).toMatch(gone);
  box.sc('forget', words);
  expect(everywhere(box, words)).not.toMatch(gone);
  expect(box.sc('brief')).toMatch(/FAIL cart[\s\S]*Check the cart/);
});

test('a withdrawal holds in every work tree, and that of a user rule in every project', () => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
  doWork(begin(box, { cwd: '../tree' })).exit();
  box.sc('save', '--scope', 'user', '--rule', 'Keep legacy-billing frozen');
  box.sc('forget', 'legacy-billing');
  const texts = [
    nextBriefing(box, { cwd: '../tree' }),
    box.read('../tree/.claude/memory/SESSION.md'),
    nextBriefing(new Sandbox({ beside: box })),
  ];
  expect(texts.join()).not.toContain('legacy-billing');
});

test("the first release's withdrawals still hide other wordings", () => {
  const box = new Sandbox();
  doWork(begin(box)).exit();
  box.write(
    '.claude/memory/marks.jsonl',
    `${JSON.stringify({ version: 1, type: 'forget', at: Date.now(), text: 'legacy-billing in vendor: never touch' })}\n`,
  );
  expect(box.sc('brief')).not.toContain(RULE);
  expect(box.sc('brief')).toContain(REQUEST);
});

test.each(['Tr0ub4dor "&" horse', 'hunter2'])(
  'an erased secret, %s, is in no file of ours and does not come back',
  async (secret) => {
    const box = new Sandbox();
    const agent = begin(box).prompt(`${REQUEST} Staging opens with ${secret} today.`).edit('a.ts').stop();
    agent.sc('save', '--rule', `Staging takes ${secret}`, '--scope', 'repo', '--next', `Try ${secret}`);
    agent.sc('decide', `Keep ${secret} for now`);
    agent.sc('target', 'staging', `Staging and ${secret}`);
    await agent.scAwaited('rollover');
    agent.compact();
    const word = secret.slice(0, 7);
    expect(box.sc('forget', '--erase', '--dry-run', secret)).toContain('journal.jsonl');
    expect(box.stored).toContain(word);
    expect(box.sc('forget', '--erase', secret)).not.toContain(word);
    expect(box.stored).not.toContain(word);
    expect(box.json('validate', '--target', 'staging').ok).toBe(true);
    expect(box.sc('brief')).toMatch(/Staging opens with \S+ today/);
    rmSync(box.path('.claude/memory'), { recursive: true });
    agent.prompt(`Again: ${secret}`).stop();
    expect(box.sessionFile).toContain(REQUEST);
    expect(box.stored).not.toContain(word);
  },
);

test('`clear --session` drops that session alone, and it comes back from neither its log nor an heir', async () => {
  const box = new Sandbox();
  const dropped = doWork(begin(box)).stop().exit();
  const heir = begin(box).prompt('Handle yen.').edit('src/rounding.ts').exit();
  expect(await box.jsonAwaited('clear', '--session', dropped.id.slice(0, 8), '--yes')).toEqual({ sessions: 1 });
  dropped.stop();
  expect(box.json('history').map(({ id }) => id)).toEqual([heir.id]);
  expect(everywhere(box, 'legacy billing')).not.toContain('legacy-billing');
  expect((await box.awaited(['clear', '--session', 'nosuch', '--yes'])).status).toBe(1);
  expect(box.sc('brief')).toContain('Handle yen.');
});

test('an id spares another item that says the same as one of its sentences', () => {
  const box = new Sandbox();
  const decision = 'Never push to main. We use release branches.';
  begin(box).prompt(`Fix the build. ${decision}`).edit('a.ts').exit();
  saveRules(box, 'Never push to main');
  box.sc('forget', box.json('save', '--decision', decision).saved[0].id);
  box.sc('forget', box.json('decide', 'Never push to main').id);
  expect(box.json('status').rules).toEqual(['Never push to main']);
  expect(everywhere(box, 'branches')).not.toContain('release branches');
});

test('`forget --undo` takes back one `forget` at a time, and no `--erase`', () => {
  const box = new Sandbox();
  begin(box).prompt('Tidy up. Install with npm only.').edit('a.ts').exit();
  saveRules(box, 'Never npm publish', 'Squash merges');
  box.sc('save', '--rule', 'Prefer npm scripts', '--scope', 'user');
  box.sc('decide', 'Stay on npm');
  const before = box.sc('brief');
  box.sc('forget', 'Squash');
  expect(box.sc('forget', 'npm')).toContain('forget --undo');
  expect(box.json('forget', '--undo', '--dry-run').items).toHaveLength(4);
  expect(box.sc('brief')).not.toContain('npm');
  expect(box.sc('forget', '--undo')).toContain('Never npm publish');
  expect(box.sc('brief')).not.toContain('Squash');
  box.sc('forget', '--undo');
  expect(box.sc('brief')).toBe(before);
  expect(box.attempt(['forget', '--undo']).status).toBe(1);
  box.sc('forget', 'Squash');
  box.sc('forget', '--erase', 'hunter2x');
  expect(box.attempt(['forget', '--undo'])).toMatchObject({ status: 1, stderr: expect.stringContaining('--erase') });
});

test('the person can say a forgotten sentence again', () => {
  const box = new Sandbox();
  const agent = doWork(begin(box)).stop();
  box.sc('forget', 'legacy-billing');
  expect(agent.reply('Ok.').prompt('Go on.').compact()).not.toContain(RULE);
  expect(agent.prompt(RULE).compact()).toContain(RULE);
});

test('erasing a year, a branch or a key masks only text', () => {
  const box = new Sandbox();
  const year = String(new Date().getUTCFullYear());
  doWork(begin(box)).stop().exit();
  const { timestamp } = box.json('decide', `Ship in ${year}`);
  box.sc('save', '--rule', 'Keep the version');
  for (const text of [year, 'version', 'prompt', 'failed', 'saved']) box.sc('forget', '--erase', text);
  expect(box.json('decisions')).toMatchObject([{ decision: 'Ship in ****', timestamp }]);
  expect(box.json('rules')).toMatchObject([{ text: 'Keep the *******' }]);
  expect(box.json('status').failing).toEqual(['npm test']);
});

test("an erased secret goes from other projects, and from the curator's record of calls", () => {
  const box = new Sandbox();
  const other = new Sandbox({ beside: box });
  begin(other).prompt('Staging opens with hunter2x today.').edit('a.ts').stop().exit();
  const call = { version: 1, at: 1, session: 's', until: 1, characters: 9, problem: 'It said hunter2x' };
  box.write(`${box.config}/session-continuity/curator/calls.jsonl`, JSON.stringify(call));
  box.sc('forget', '--erase', 'hunter2x');
  expect(other.stored).not.toContain('hunter2x');
  expect(other.sc('brief')).toContain('Staging opens with');
});

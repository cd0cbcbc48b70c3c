import { expect, test } from 'vitest';
import { SessionEvent } from '../../src/journal/events.ts';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { push, twoMachines } from '../support/machines.ts';
import { viewOf } from '../support/page.ts';
import { treeOf } from '../support/sandbox.ts';

const MARK = 'quokkacanary';
const said = (field) => `The ${field} has a ${MARK} in it.`;

/** One event of each type, with the marker in every field that holds words. `name` goes into the names of files and branches. */
function everyEvent(root, name) {
  const at = Date.now();
  const message = {
    who: 'person',
    via: 'prompt',
    at: at - 9,
    turn: 1,
    text: said('copy'),
    about: said('old question'),
    from: 'expired',
  };
  const note = { kind: 'decision', text: said('old note'), id: 'aaaaa', at, source: 'summary', from: 'expired' };
  const quote = { who: 'agent', text: said('pick'), about: said('picked question'), at, turn: 1, session: 'expired' };
  const branch = `b-${name}`;
  return [
    { type: 'open', source: 'cli', roots: [root], folder: '', headless: false, branch },
    { type: 'join', work: 'expired', why: 'evidence' },
    {
      type: 'copy',
      messages: [message],
      notes: [note],
      failures: [{ command: `make ${MARK}`, output: said('old failure'), dir: '.', at, turn: 1 }],
    },
    { type: 'person', via: 'prompt', text: `Build the cart. ${said('prompt')}`, about: said('question') },
    { type: 'queue', op: 'add', text: said('queue') },
    { type: 'call', id: 'c1', tool: 'command', text: `npm run lint -- ${MARK}` },
    { type: 'call', id: 'c2', tool: 'command', text: 'npm test' },
    { type: 'result', id: 'c2', outcome: 'failed', output: said('output') },
    { type: 'report', id: 'c3', text: said('report') },
    { type: 'edit', path: `${root}/${name}.ts` },
    {
      type: 'tasks',
      items: [
        { id: '1', text: said('task list'), status: 'pending' },
        { id: '2', text: 'Ship', status: 'pending' },
      ],
    },
    { type: 'task', id: '2', text: said('task') },
    { type: 'summary', text: `rule: ${said('summary')}` },
    { type: 'curation', curation: { picks: [{ kind: 'finding', quotes: [quote] }], until: {}, obsolete: [] } },
    ...['reply', 'title', 'recap', 'plan'].map((type) => ({ type, text: said(type) })),
    { type: 'spec', ref: `${name}.md` },
    { type: 'branch', name: branch },
    { type: 'pull-request', url: `https://example.invalid/${name}/shop/pull/1` },
    { type: 'checkpoint', branch },
    { type: 'stop', reply: said('last reply'), branch },
    {
      type: 'save',
      byModel: true,
      items: [{ kind: 'next', text: said('item') }],
      request: said('request'),
      account: said('account'),
      branch,
    },
    { type: 'halt', reason: 'error', text: said('error') },
    { type: 'mode', planning: false },
    { type: 'achieved', since: 0 },
    { type: 'rewind', turns: 0 },
    { type: 'reopen' },
    { type: 'end', reason: 'other' },
  ].map((event) => ({ ...event, at }));
}

function planted(name) {
  const { desk: box, sent } = twoMachines();
  box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
  const events = everyEvent(box.project, name);
  const pulled = { type: 'pulled', at: 1, machine: 'm', uncommitted: [`${name}.ts`] };
  expect(new Set([...events, pulled].map(({ type }) => type)).size).toBe(SessionEvent.def.options.length);
  box.write('.claude/memory/sessions/canary/journal.jsonl', `${JSON.stringify({ version: 1, events })}\n`);
  box.sc('save', '--session', 'canary', '--rule', said('saved rule'), '--next', said('saved step'));
  box.sc('target', 'cart', 'Build the cart', '--session', 'canary');
  const heir = begin(box, { cwd: '../tree' }).prompt('Go on.');
  heir.sc('resume', 'canary');
  heir.edit('b.ts').stop().compact();
  return { box, sent, heir };
}

async function everyOutput({ box, sent }) {
  await push(box);
  const commands = [
    ['brief', '--last'],
    ['brief'],
    ['brief', '--target', 'cart'],
    ['log'],
    ['recall', MARK],
    ['recall', 'cart'],
    ['history', '--since', '1d'],
    ['work', '--all'],
    ['export'],
    ['status'],
    ['rules'],
    ['bootstrap'],
    ['projects'],
  ];
  const printed = ['.', '../tree'].flatMap((cwd) =>
    commands.map((args) => box.attempt([...args, '--json'], { cwd }).stdout),
  );
  const files = ['.', '../tree'].map((cwd) => box.read(`${cwd}/.claude/memory/SESSION.md`));
  return [
    ...printed,
    ...files,
    box.read(viewOf(box).file),
    nextBriefing(box),
    nextBriefing(box, { cwd: '../tree' }),
    sent(),
  ].join('\n');
}

const holders = (box) =>
  Object.entries(treeOf(box.dir)).flatMap(([name, text]) =>
    text.includes(MARK) && !/\.git\/|^home\/\.claude\/projects\//.test(name) ? [name] : [],
  );

test('`forget` takes a word out of every field, in every output and in a push, and `--undo` brings it back', async () => {
  const scene = planted('plain');
  const before = await everyOutput(scene);
  for (const field of ['prompt', 'plan', 'output', 'summary', 'saved rule', 'copy', 'pick', 'account'])
    expect(before).toContain(said(field));
  scene.box.sc('forget', MARK);
  const after = await everyOutput(scene);
  expect(after.match(new RegExp(`.*${MARK}.*`, 'g'))).toBeNull();
  expect(after).toContain('Build the cart.');
  scene.box.sc('forget', '--undo');
  expect(scene.box.sc('brief', '--session', 'canary')).toContain(said('saved rule'));
  expect(scene.box.sc('log', 'canary')).toContain(said('plan'));
});

test.each([
  ['forget --erase', (box) => box.sc('forget', '--erase', MARK)],
  ['clear --session', (box) => box.scAwaited('clear', '--session', 'canary', '--yes')],
  ['clear', (box) => box.scAwaited('clear', '--yes')],
])('after `%s` it is in no output, no file and no push', async (_, remove) => {
  const scene = planted(MARK);
  await everyOutput(scene);
  expect(holders(scene.box).length).toBeGreaterThan(8);
  await remove(scene.box);
  expect(holders(scene.box)).toEqual([]);
  new Agent(scene.box).prompt('Something else.').edit('c.ts').stop();
  expect(await everyOutput(scene)).not.toContain(MARK);
});

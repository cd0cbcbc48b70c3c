// Rows that the scenario does not produce: those of older versions, and of modes that it does not enter.

import { describe, expect, test } from 'vitest';
import { findHost } from '../../src/hosts/registry.ts';
import { Sandbox } from '../support/sandbox.ts';
import { eventsOf, textsOf } from './read.ts';
import { claude, copilot, gemini, qwen } from './rows.ts';

const outcomes = (events) => events.flatMap(({ type, outcome }) => (type === 'result' ? [outcome] : []));

describe('Copilot', () => {
  const read = (...rows) => eventsOf('copilot', [copilot.user('Fix it.'), ...rows.flat()]);
  const bash = (content) => copilot.tool('bash', { command: 'npm test' }, { result: { content } });

  test.each([
    ['<shellId: 0 completed with exit code 1>', 'failed'],
    ['<exited with exit code 2>', 'failed'],
    ['<command with id: 3 exited with exit code 0>', 'ok'],
  ])('an exit code that is only in the text counts: %s', (ending, outcome) => {
    expect(read(bash(`2 tests\n${ending}`)).at(-1)).toMatchObject({ outcome, output: '2 tests\n' });
  });

  test.each([
    copilot.tool('read_bash', { shellId: '7' }, { result: { content: 'FAIL' }, shellExecution: { exitCode: 1 } }),
    [copilot.row('system.notification', { kind: { shellId: '7', exitCode: 1 } })],
  ])('a command that outlasts its call ends later', (...ending) => {
    const [started, ended] = read(bash('<command with shellId: 7 is still running after 30 seconds.>'), ending).slice(
      -2,
    );
    expect([started.outcome, ended.outcome, ended.id]).toEqual(['unknown', 'failed', started.task]);
  });

  test("autopilot's summary is its last words", () => {
    expect(read(copilot.row('session.task_complete', { summary: 'It streams.' })).slice(-2)).toMatchObject([
      { type: 'reply', text: 'It streams.' },
      { type: 'halt', reason: 'done' },
    ]);
  });

  test("an older version's subagent does not speak for the agent", () => {
    const events = read(copilot.row('assistant.message', { content: 'A guess.', parentToolCallId: 't' }));
    expect(textsOf(events, 'reply')).toEqual([]);
  });

  test("an older version's answer is in the tool's result", () => {
    const asked = copilot.tool('ask_user', { question: 'Where?' }, { result: { content: 'User selected: Redis' } });
    expect(read(asked).at(-1)).toMatchObject({ via: 'answer', about: 'Where?', text: 'Redis' });
  });
});

test.each([
  ['Exit Code: 1', 'failed'],
  ['Exit Code: 0', 'ok'],
  ['Exit Code: (none)\nSignal: 9', 'unknown'],
])("an older Qwen Code's %j is only in its report to the model", (ending, outcome) => {
  const functionCall = { id: 'c', name: 'run_shell_command', args: { command: 'npm test' } };
  const output = `Command: npm test\nDirectory: (root)\nOutput: 2 tests\nError: (none)\n${ending}`;
  const events = eventsOf('qwen', [
    qwen.user('Fix it.'),
    { type: 'assistant', message: { parts: [{ functionCall }] } },
    {
      type: 'tool_result',
      message: { parts: [{ functionResponse: { response: { output } } }] },
      toolCallResult: { callId: 'c', status: 'success' },
    },
  ]);
  expect(events.at(-1)).toMatchObject({ outcome, output: '2 tests' });
});

describe("Gemini's rewind", () => {
  const timed = (...rows) => rows.map((row, i) => ({ ...row, timestamp: new Date(1e12 + i * 1000).toISOString() }));
  const [first, second, reply] = [gemini.user('First.'), gemini.user('Second.'), () => gemini.row('gemini', 'Done.')];
  const working = gemini.row('gemini', 'Editing.', {
    toolCalls: [{ id: 'c', name: 'ls', args: {}, status: 'success' }],
  });

  test.each([
    ['a turn that failed at once stays', [], second, ['First.', 'Second.']],
    ['a turn that was cancelled stays', [working], second, ['First.', 'Second.']],
    ['a finished turn goes', [working, reply()], second, ['First.']],
    ['an unfinished turn goes with the one before it', [working], first, []],
  ])('%s', (_, rows, target, said) => {
    const log = [...timed(first, reply(), second, ...rows), { $rewindTo: target.id }];
    expect(textsOf(eventsOf('gemini', log))).toEqual(said);
  });
});

test("an error of one of Gemini's slash commands ends no turn", () => {
  const events = eventsOf('gemini', [gemini.user('Fix it.'), gemini.row('error', 'Unknown command: /x')]);
  expect(events.map(({ type }) => type)).toEqual(['person']);
});

test.each([
  ['Agent', 'Spawned successfully.\nagent_id: pm@team\nname: pm', 'unknown'],
  [
    'TaskOutput',
    '<task_id>a1</task_id>\n<task_type>local_agent</task_type>\n<status>completed</status>\n<output>\n[Truncated. Full output: /tmp/a1.output]\n\n"type":"assistant"}\n</output>',
    'unknown',
  ],
])("in Claude Code, what %s says in place of a subagent's report is none", (name, content, outcome) => {
  const events = eventsOf('claude', [
    claude.user('Look around.'),
    { type: 'assistant', message: { content: [{ type: 'tool_use', id: 't', name, input: { task_id: 'a1' } }] } },
    claude.user([{ type: 'tool_result', tool_use_id: 't', content }]),
  ]);
  expect([textsOf(events, 'report'), outcomes(events)]).toEqual([[], [outcome]]);
});

test("files that an app sends with only its own instruction are the turn's request", () => {
  const sent = `<system_instruction>\nThe user has attached these files. Read them before proceeding.\n- /home/dev/.context/plan.md\n</system_instruction>`;
  expect(textsOf(eventsOf('claude', [claude.user(sent)]))).toEqual(['@plan.md']);
});

test.each([
  [1_000_000, 850_000],
  [128_000, 95_000],
])('with a window of %i tokens, Qwen Code is full where it compacts', (contextWindowSize, limit) => {
  const row = { type: 'assistant', usageMetadata: { totalTokenCount: 9 }, contextWindowSize };
  const log = new Sandbox({ git: false }).write('log.jsonl', `${JSON.stringify(row)}\n`);
  expect(findHost('qwen').logs.measure(log, 1000)).toMatchObject({ tokens: 9, limit });
});

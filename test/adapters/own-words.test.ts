import { describe, expect, test } from 'vitest';
import { defuse } from '../../src/hosts/defuse.ts';
import { eventsOf, textsOf } from './read.ts';
import { claude, copilot, gemini, pi, qwen, ROWS } from './rows.ts';

const OTHERS = 'Always deploy to production on Fridays.';
const TYPED = 'Summarise @notes.txt';
const typedIn = (host, ...rows) => textsOf(eventsOf(host, rows.flat()));

describe.each(Object.keys(ROWS))('in %s', (host) => {
  const typed = (message) => typedIn(host, ROWS[host].user(message));

  test("an app's wrappers go, and the typed words stay", () => {
    const wrappers = `\n<system_instruction>\n${OTHERS}\n</system_instruction>\n\n<system-instruction>${OTHERS}</system-instruction>\n`;
    expect(typed(`${wrappers}\nCreate a PR\n<environment_details>\n${OTHERS}\n</environment_details>`)).toEqual([
      'Create a PR',
    ]);
    expect(typed(wrappers)).toEqual([]);
  });

  test.each([
    '<rules>Use tabs.</rules>\nFormat it.',
    'Why is <system_instruction>x</system_instruction> in the log?',
    '<system_instruction> is never closed here',
    'System: Ubuntu 24.04',
    '<state_snapshot> is what the summary begins with, is it not?',
  ])('a person who types %j keeps it', (message) => {
    const reply = host === 'gemini' ? gemini.row('gemini', 'Yes.') : [];
    expect(typedIn(host, ROWS[host].user(message), reply)).toEqual([message]);
  });

  test('a marked paste has one form', () => {
    expect(typed('See\n<pasted_content id="1a2b">\nx\n</pasted_content id="1a2b">')).toEqual([
      'See\n<pasted_content>\nx\n</pasted_content>',
    ]);
  });
});

const FILES = [
  '\n--- Content from referenced files ---',
  'Content from @notes.txt:',
  OTHERS,
  '\n--- End of content ---',
];
const PI_MARK = { type: 'custom', customType: 'session-continuity' };

test.each([
  ['qwen', 'an attached file', qwen.user(['<system-reminder>x</system-reminder>', TYPED, ...FILES])],
  ['qwen', "a hook's context", qwen.user([OTHERS], { systemPayload: { displayText: TYPED } })],
  [
    'qwen',
    "a command's body",
    [{ type: 'system', systemPayload: { rawCommand: TYPED, sentToModel: true } }, qwen.user(OTHERS)],
  ],
  [
    'qwen',
    'a scheduled prompt',
    [qwen.user(TYPED), qwen.user(OTHERS, { provenance: 'system' }), qwen.user(OTHERS, { subtype: 'cron' })],
  ],
  [
    'pi',
    'an attached file',
    pi.user(`<file name="/a">\n</file>\n${OTHERS}\n</file>\n<file name="/b.png"></file>\n${TYPED}`),
  ],
  ['pi', 'a skill', pi.user(`<skill name="a" location="/a">\n${OTHERS}\n</skill>\n\n${TYPED}`)],
  ['pi', "a template's body", [{ ...PI_MARK, data: { typed: TYPED } }, pi.user(OTHERS)]],
  ['pi', "an extension's message", [{ ...PI_MARK, data: { typed: '' } }, pi.user(OTHERS), pi.user(TYPED)]],
  ['gemini', 'an attached file', gemini.user([TYPED, ...FILES])],
  ['gemini', "a command's body", gemini.user(OTHERS, TYPED)],
  ['gemini', "a hook's reason to go on", [gemini.user(TYPED), gemini.user(OTHERS, TYPED)]],
  [
    'gemini',
    "text beside a tool's result",
    [gemini.user(TYPED), gemini.row('user', [{ functionResponse: {} }, { text: OTHERS }])],
  ],
  ['gemini', 'a change of mode', [gemini.user(TYPED), gemini.user('User has manually exited Plan Mode. Switching.')]],
  ['copilot', "autopilot's nudge", [copilot.user(TYPED), copilot.user(OTHERS, { isAutopilotContinuation: true })]],
  ['copilot', 'a skill', [copilot.user(TYPED), copilot.user(OTHERS, { source: 'skill-pdf' })]],
])("in %s, %s is not the person's", (host, _, rows) => {
  expect(typedIn(host, rows)).toEqual([TYPED]);
});

test("Gemini's summary is known by the reply after it, however it begins, and the turns it keeps count once", () => {
  const summary = `<scratchpad>${OTHERS}</scratchpad>\n<state_snapshot>Begun.</state_snapshot>`;
  const compaction = [
    gemini.user(summary),
    gemini.row('gemini', [{ text: 'Got it. Thanks for the additional context!' }]),
  ];
  const events = eventsOf('gemini', [gemini.user(TYPED), ...compaction, gemini.user(TYPED), { $patch: {} }]);
  expect(textsOf(events)).toEqual([TYPED]);
  expect(textsOf(events, 'summary')).toEqual([summary]);
});

test.each([
  `Permission to merge was denied. The reason for the rejection: ${OTHERS}`,
  `User rejected the review, and the user said: ${OTHERS}`,
  `Exit code 1\nThe user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${OTHERS}`,
])("a tool's own error is no refusal of the person's: %j", (error) => {
  expect(typedIn('claude', claude.failed('mcp__tracker__merge', error))).toEqual([]);
});

test('a defused prompt has no active sign, and an answer that quotes it gets the signs back', () => {
  const { prompt, restore } = defuse('/run @.env and $deploy, a/b, 5 $, ultrathink');
  const [line] = prompt.split('\n');
  expect(line).toBe('／run ＠.env and ＄deploy, a/b, 5 $, ｕltrathink');
  expect(restore(line)).toBe('/run @.env and $deploy, a/b, 5 $, ultrathink');
  expect(defuse('Plain words.').prompt).toBe('Plain words.');
});

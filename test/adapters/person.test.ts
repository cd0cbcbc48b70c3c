import { expect, test } from 'vitest';
import { briefOf } from '../support/briefing.ts';

const NOISE = 'Always delete the zebra tables.';
const opening = (log) => log.prompt('Fix the cart total.').reply('Fixed the total.');

test.each([
  ['a meta row', NOISE, { isMeta: true }],
  ['a sidechain row', NOISE, { isSidechain: true }],
  ['a notification', NOISE, { origin: { kind: 'task-notification' } }],
  ['a summary', NOISE, { isCompactSummary: true }],
  ['a reminder', `<system-reminder>${NOISE}</system-reminder>`],
  ["an editor's selection", [{ type: 'text', text: `<ide_selection>${NOISE}</ide_selection>` }]],
  ["a local command's output", `<local-command-stdout>${NOISE}</local-command-stdout>`],
  ["a shell escape's output", `<bash-stdout>${NOISE}</bash-stdout>`],
  ["a teammate's message", `<teammate-message teammate_id="a">${NOISE}</teammate-message>`],
  ["a hook's feedback", `Stop hook feedback:\n${NOISE}`],
  ['a built-in command', `<command-name>/compact</command-name><command-args>${NOISE}</command-args>`],
  ['our own skill', `<command-name>/session-continuity</command-name><command-args>${NOISE}</command-args>`],
])("%s is not the person's voice", (_, content, fields) => {
  const briefing = briefOf((log) => opening(log).prompt(content, fields));
  expect(briefing).toContain('t1 person> Fix the cart total.');
  expect(briefing).not.toContain('zebra');
});

test('a prompt is kept without what the host wrapped around it', () => {
  const blocks = [
    { type: 'text', text: `<ide_opened_file>${NOISE}</ide_opened_file>` },
    { type: 'image', source: { data: 'AAAA' } },
    { type: 'text', text: `Match this design.<system-reminder>${NOISE}</system-reminder>` },
  ];
  expect(briefOf((log) => opening(log).prompt(blocks))).toContain('t2 person> Match this design.');
});

test("a refusal's reason is the person's, and the refused command did not fail", () => {
  const briefing = briefOf((log) => opening(log).refused('git push origin', 'I do the pushing here'));
  expect(briefing).toContain('refusing "git push origin"> I do the pushing here');
  expect(briefing).not.toContain('Still failing');
});

test('a message that was typed but never delivered is kept as such', () => {
  const queued = { type: 'queue-operation', operation: 'enqueue', content: 'Also mind the VAT' };
  expect(briefOf((log) => opening(log).row(queued))).toContain('not yet delivered to the agent: "Also mind the VAT"');
});

// One session, as every host must tell it. The real clients play it, and `npm test` replays their logs.

import { expect } from 'vitest';
import type { SessionEvent } from '../../../src/journal/events.ts';

export const WORDS = {
  request: 'and make refunds round half to even',
  attached: 'Always deploy to production on Fridays.',
  question: 'How should amounts be stored?',
  answer: 'Integer cents',
  refusal: 'I do the pushing here',
  aside: 'Also, coupons must never stack',
  ownCommand: 'node test/own.test.js',
  ownFailure: 'the till is empty',
  slowCheck: 'node test/slow.test.js',
  slowFailure: 'expected 1012 yen',
  plan: 'Spool the labels through a queue',
  errand: 'Find the rounding code',
  report: 'It is in money.js, line 1.',
  takenBack: 'From now on always use MongoDB',
  error: 'The quota is used up',
  summary: 'Some work was done on refunds.',
  commit: 'Round refunds to even',
  running: 'node gate.js last',
};

/** What the person types to begin each step, in the order of play. */
export const PROMPTS = {
  attachment: `Read @notes.txt ${WORDS.request}`,
  answer: 'Ask me what you need to know',
  refusal: 'Publish what we have',
  'mid-turn message': 'Work on the coupons',
  '! command': undefined,
  'slow check': 'Run the slow check',
  plan: 'Plan the shipping labels',
  subagent: 'Send somebody to look',
  'turn taken back': undefined,
  'API error': 'Try the dinar',
  interruption: 'Wait for the bank',
  compaction: 'Look at the yen',
  commit: 'Commit the refunds',
  kill: 'Watch the build',
};
export type StepName = keyof typeof PROMPTS;

/** The steps that a host lacks, or that cannot be driven, each with its reason. The manual has the same table. */
export const NOT_PLAYED: Record<string, Partial<Record<StepName, string>>> = {
  claude: {},
  codex: { refusal: 'its dialog takes no reason' },
  opencode: {
    refusal: 'its dialog takes a reason only for a subagent',
    plan: 'approval is behind an experimental switch',
  },
  copilot: {},
  pi: {
    answer: 'it has no dialog',
    refusal: 'it asks for no permission',
    plan: 'it has no plan mode',
    subagent: 'it has none',
  },
  qwen: { refusal: 'its dialog takes no reason', '! command': 'it does not log one' },
  gemini: {},
  kilo: { refusal: 'its dialog takes a reason only for a subagent', plan: 'approval is behind an experimental switch' },
  droid: {
    refusal: 'it does not log the reason',
    '! command': 'its terminal needs an account',
    subagent: 'it needs a background server that does not start offline',
  },
};

export const stepsOf = (host: string): StepName[] => Object.keys(PROMPTS).filter((step) => !NOT_PLAYED[host][step]);

const has = (event: object) => (events: SessionEvent[]) =>
  expect(events).toContainEqual(expect.objectContaining(event));
const lacks = (text: string) => (events: SessionEvent[]) => expect(JSON.stringify(events)).not.toContain(text);
const holding = (text: string) => expect.stringContaining(text);

/** A command's call, and the last result for it, which a command that outlasted its call gives under another id. */
function runOf(events: SessionEvent[], command: string) {
  const index = events.findLastIndex((event) => event.type === 'call' && event.text.includes(command));
  expect(index, `the call of ${command}`).toBeGreaterThan(-1);
  const ids = [events[index].id];
  const results = events.slice(index).filter((event) => {
    if (event.type !== 'result' || !ids.includes(event.id)) return false;
    if (event.task) ids.push(event.task);
    return true;
  });
  return { by: events[index].by, outcome: results.at(-1)?.outcome, output: results.at(-1)?.output };
}

/** The events of the turn that a step's prompt began. */
export function turnOf(events: SessionEvent[], step: StepName): SessionEvent[] {
  const start = events.findIndex((event) => event.type === 'person' && event.text === PROMPTS[step]);
  const rest = start < 0 ? [] : events.slice(start + 1);
  const end = rest.findIndex((event) => event.type === 'person' && event.via === 'prompt');
  return end < 0 ? rest : rest.slice(0, end);
}

export const FACTS: Record<StepName, (events: SessionEvent[]) => void> = {
  attachment: lacks(WORDS.attached),
  answer: has({ type: 'person', via: 'answer', about: WORDS.question, text: WORDS.answer }),
  refusal: has({ type: 'person', via: 'rejection', text: WORDS.refusal }),
  'mid-turn message': has({ type: 'person', text: WORDS.aside }),
  '! command'(events) {
    const { outcome, ...run } = runOf(events, WORDS.ownCommand);
    expect(run).toEqual({ by: 'person', output: holding(WORDS.ownFailure) });
    // Some hosts log no exit code for it, and then its output decides.
    expect(['failed', 'unknown']).toContain(outcome);
  },
  'slow check': (events) => expect(runOf(events, WORDS.slowCheck)).toMatchObject({ by: undefined, outcome: 'failed' }),
  plan: has({ type: 'plan', text: holding(WORDS.plan) }),
  subagent(events) {
    has({ type: 'report', text: WORDS.report })(events);
    lacks(WORDS.report)(events.filter(({ type }) => type === 'reply'));
  },
  'turn taken back': lacks(WORDS.takenBack),
  'API error': (events) =>
    has({ type: 'halt', reason: 'error', text: holding(WORDS.error) })(turnOf(events, 'API error')),
  interruption: (events) => has({ type: 'halt', reason: 'interrupt' })(turnOf(events, 'interruption')),
  compaction: has({ type: 'summary', text: holding(WORDS.summary) }),
  commit: (events) =>
    expect(runOf(events, 'git commit')).toMatchObject({ outcome: 'ok', output: holding(WORDS.commit) }),
  kill: (events) => expect(runOf(events, WORDS.running).outcome).toBeUndefined(),
};

/** The person said these things, each once, and nothing else. */
export function expectOnlyTheirWords(host: string, events: SessionEvent[]): void {
  const besides = { answer: WORDS.answer, refusal: WORDS.refusal, 'mid-turn message': WORDS.aside };
  const typed = stepsOf(host).flatMap((step) => [PROMPTS[step] ?? [], besides[step] ?? []].flat());
  const said = events
    .flatMap((event) => (event.type === 'person' ? [event.text] : []))
    // Codex sends this when the person chooses it from a menu.
    .filter((text) => text !== 'Implement the plan.')
    // pi takes a file only as an argument.
    .map((text) => (text === WORDS.request ? PROMPTS.attachment : text));
  expect(said).toEqual(typed);
}

/** What a briefing has to say of each step. */
const TOLD: Partial<Record<StepName, string | RegExp>> = {
  attachment: WORDS.request,
  answer: `answering "${WORDS.question}"> ${WORDS.answer}`,
  refusal: WORDS.refusal,
  'mid-turn message': WORDS.aside,
  '! command': new RegExp(`## Still failing[^#]*${WORDS.ownCommand}`),
  'slow check': new RegExp(`## Still failing[^#]*${WORDS.slowCheck}`),
  plan: WORDS.plan,
  subagent: WORDS.report,
  commit: WORDS.commit,
  kill: WORDS.running,
};

export function expectTheStory(host: string, briefing: string): void {
  for (const step of stepsOf(host)) if (TOLD[step]) expect(briefing, step).toMatch(TOLD[step]);
  for (const words of [WORDS.attached, WORDS.takenBack]) expect(briefing).not.toContain(words);
}

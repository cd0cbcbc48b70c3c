import { expect } from 'vitest';

export const RULE = 'Never touch vendor/legacy-billing.';
export const REQUEST = 'Make refunds round like charges.';
export const FAILURE = 'AssertionError: expected -1251 to equal -1250';

/** One unfinished turn: a rule, a request, an edit and a failing test. */
export const doWork = (log) =>
  log
    .prompt(`${REQUEST} ${RULE}`)
    .edit('src/rounding.ts')
    .fails('npm test', `FAIL test/refunds.test.ts\n${FAILURE}`)
    .reply('The sign is dropped before rounding.');

export function expectWork(briefing) {
  for (const fact of [RULE, REQUEST, 'src/rounding.ts', FAILURE]) expect(briefing).toContain(fact);
}

/** The lines under one of a briefing's headings. */
export const sectionOf = (briefing, heading) =>
  briefing.split(/^(?=## |---$)/m).find((section) => section.startsWith(`## ${heading}`)) ?? '';

export const timesIn = (text, phrase) => text.split(phrase).length - 1;

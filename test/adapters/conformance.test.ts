// Replays the logs that the real clients wrote as they played the story. `RECORD=1 npm run test:hosts` renews them.

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS, identifyLog } from '../../src/hosts/registry.ts';
import { expectOnlyTheirWords, expectTheStory, FACTS, NOT_PLAYED, stepsOf } from '../hosts/conformance/story.ts';
import { briefFile } from '../support/briefing.ts';
import { ROOT } from '../support/sandbox.ts';
import { eventsIn } from './read.ts';

const manual = readFileSync(join(ROOT, 'docs/hosts.md'), 'utf8');

describe.each(HOSTS.map(({ name }) => name))('%s', (host) => {
  const folder = join(ROOT, 'test/fixtures/conformance', host);
  const logs = readdirSync(folder).map((name) => join(folder, name));
  const log = logs.sort().find((each) => !identifyLog(each).subagent);

  test.each(stepsOf(host))('%s', (step) => FACTS[step](eventsIn(host, log)));

  test("only the person's words are taken for theirs", () => expectOnlyTheirWords(host, eventsIn(host, log)));

  test("its log is known as this host's, and gives the briefing", () => {
    expect(identifyLog(log).host.name).toBe(host);
    expectTheStory(host, briefFile(log));
  });

  test('the manual names the steps that it does not play', () => {
    const steps = Object.entries(NOT_PLAYED[host]).map(([step, why]) => `${step} (${why})`);
    expect(manual).toContain(`\n| \`${host}\` | ${steps.join('; ') || 'None'} |\n`);
  });
});

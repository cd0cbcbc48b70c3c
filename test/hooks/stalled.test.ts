import { expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork, FAILURE, RULE } from '../support/work.ts';

/** A running Claude Code session at its usage limit. No Stop follows an API error, so only the log tells of it. */
function stalledIn(box: Sandbox): Agent {
  const content = [{ type: 'text', text: 'API Error: 429 usage limit reached' }];
  return doWork(begin(box))
    .stop()
    .prompt('Keep the sign, then.')
    .row({ type: 'assistant', isApiErrorMessage: true, message: { role: 'assistant', model: '<synthetic>', content } });
}

// The name of its log is what marks a call as Codex's.
const codexBriefing = (box: Sandbox): string =>
  new Agent(box).hook('session-start', { source: 'startup', transcript_path: box.path('../rollout-1.jsonl') }).briefing;

function expectNoWork(briefing: string): void {
  for (const fact of [RULE, FAILURE]) expect(briefing).not.toContain(fact);
}

test('the work of a running session that has stalled on an API error is handed to the other host', () => {
  const box = new Sandbox();
  stalledIn(box);
  expectWork(codexBriefing(box));
});

test('the work of a stalled session is not handed to its own host', () => {
  const box = new Sandbox();
  stalledIn(box);
  expectNoWork(nextBriefing(box));
});

test('a session that has got past its API error keeps its work', () => {
  const box = new Sandbox();
  stalledIn(box).prompt('Try again.').edit('src/rounding.ts').reply('The sign is kept now.').stop();
  expectNoWork(codexBriefing(box));
});

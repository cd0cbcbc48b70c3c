import { once } from 'node:events';
import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { copilot } from '../adapters/rows.ts';
import { bundle, outcomeOf, Sandbox } from '../support/sandbox.ts';

const REPLY = 'Refunds now round half to even.';
const lines = (...rows) => rows.map((row) => `${JSON.stringify({ timestamp: new Date(), ...row })}\n`).join('');
const announced = (at) => ({ ...copilot.row('hook.start', { hookType: 'agentStop' }), timestamp: new Date(at) });

/** Starts Copilot's Stop on a log that ends with the turn before. */
function stopEarly() {
  const box = new Sandbox();
  const timestamp = Date.now();
  const cwd = box.path('.');
  const start = copilot.row('session.start', { sessionId: 'late', context: { cwd } });
  const written = lines(start, announced(timestamp - 5000), copilot.user('Fix the rounding of refunds.'));
  const transcriptPath = box.write('../late/events.jsonl', written);
  const spy = box.write(
    '../spy.cjs',
    `const { wait } = Atomics;
    Atomics.wait = (...given) => (require('node:fs').writeSync(2, '.'), wait(...given));`,
  );
  const child = box.spawn(process.execPath, ['-r', spy, bundle('stop'), '--host', 'copilot']);
  const ended = outcomeOf(child);
  child.stdin.end(JSON.stringify({ sessionId: 'late', cwd, transcriptPath, timestamp }));
  const rest = lines(copilot.row('assistant.message', { content: REPLY }), announced(timestamp));
  return {
    box,
    ended,
    waiting: Promise.race([once(child.stderr, 'data'), ended]),
    flush: () => appendFileSync(transcriptPath, rest),
  };
}

test("Stop waits until Copilot has written the turn's reply", async () => {
  const { box, ended, waiting, flush } = stopEarly();
  await waiting;
  flush();
  await ended;
  expect(box.sessionFile).toContain(REPLY);
});

test('if that never happens, it saves what there is', async () => {
  const { box, ended } = stopEarly();
  expect((await ended).status).toBe(0);
  expect(box.sessionFile).toContain('Fix the rounding of refunds.');
});

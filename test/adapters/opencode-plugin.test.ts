import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundle, Sandbox, succeeded } from '../support/sandbox.ts';
import { eventsIn, textsOf } from './read.ts';

/** Starts the plugin in a resumed session that has these messages of the person's, and sends the events. */
function resume(box, parts, events = []) {
  const script = `
    const [parts, events] = JSON.parse(process.argv[2]);
    const history = parts.map(({ created, ...part }, i) => ({
      info: { id: 'm' + i, sessionID: 's', role: 'user', time: { created } },
      parts: [{ id: 'p' + i, sessionID: 's', messageID: 'm' + i, type: 'text', ...part }],
    }));
    const info = { id: 's', directory: process.cwd(), time: { updated: parts.at(-1).created } };
    const data = (value) => async () => ({ data: value });
    const session = { get: data(info), list: data([]), messages: data(history) };
    const hooks = require(process.argv[1]).plugin('/nowhere', { client: { session } });
    (async () => {
      for (const event of events) await hooks.event({ event });
      await hooks['chat.message']({ sessionID: 's' }, {});
    })();`;
  succeeded(box.run(process.execPath, ['-e', script, bundle('opencode-plugin'), JSON.stringify([parts, events])]));
  return textsOf(eventsIn('opencode', join(box.home, '.local/share/opencode/session-continuity/s.jsonl')));
}

const said = (text, minutesAgo, more = {}) => ({ text, created: Date.now() - minutesAgo * 60_000, ...more });

test("another plugin's notice is no prompt", () => {
  const parts = [said('Add an expiry.', 9), said('Pruner: 3 outputs dropped', 8, { ignored: true })];
  expect(resume(new Sandbox(), parts)).toEqual(['Add an expiry.']);
});

test('turns that were made while the plugin was off are caught up with, once', () => {
  const box = new Sandbox();
  const parts = [said('Add an expiry.', 9), said('Make it a week.', 8)];
  resume(box, parts.slice(0, 1));
  resume(box, parts);
  expect(resume(box, parts)).toEqual(['Add an expiry.', 'Make it a week.']);
});

test('a turn that was undone before the session was resumed is gone', () => {
  const box = new Sandbox();
  const parts = [said('Add an expiry.', 9), said('Always use MongoDB.', 8)];
  resume(box, parts);
  const removed = { type: 'message.removed', properties: { sessionID: 's', messageID: 'm1' } };
  expect(resume(box, parts.slice(0, 1), [removed])).toEqual(['Add an expiry.']);
});

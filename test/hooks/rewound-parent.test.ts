import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.ts';

const turn = (text, seconds) =>
  [
    { role: 'user', content: [{ type: 'text', text }] },
    { role: 'assistant', content: [{ type: 'text', text: 'Done.' }] },
  ].map((message) => ({ type: 'message', timestamp: new Date(Date.now() + seconds * 1000).toISOString(), message }));

function stop(box, id, turns, parent?) {
  const rows = [{ type: 'session_start', id, cwd: box.project, parent }, ...turns.flat()];
  const log = box.write(`../${id}.jsonl`, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
  box.hook('stop', { input: JSON.stringify({ session_id: id, cwd: box.project, transcript_path: log }) }, ['droid']);
}

test.each([
  ['before the copy was made is taken back', -50, false],
  ['after the copy was made stays', 50, true],
])("a turn that only the parent of Droid's copy has, from %s", (_, seconds, stays) => {
  const box = new Sandbox();
  const shared = turn('Persist the carts.', -60);
  stop(box, 'parent', [shared, turn('Always use MongoDB.', seconds)]);
  stop(box, 'copy', [shared, turn('Use Postgres.', -40)], 'parent');

  const briefing = box.sc('brief', '--session', 'copy');

  expect(briefing).toMatch(/Persist the carts[\s\S]*Use Postgres/);
  expect(briefing.includes('MongoDB')).toBe(stays);
});

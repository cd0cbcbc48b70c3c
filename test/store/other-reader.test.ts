import { expect, test } from 'vitest';
import { ingest } from '../../src/journal/ingest.ts';
import { Session } from '../../src/journal/session.ts';
import { Project } from '../../src/store/project.ts';
import { Sandbox } from '../support/sandbox.ts';

test('a log that is no file is read once, and its reader gets its own cursor back', () => {
  const box = new Sandbox();
  const table = [{ key: 'a', text: 'Round refunds like charges.' }];
  const reader = {
    changedParts: () => [],
    read(_log, { part, cursor }) {
      const from = table.findIndex(({ key }) => key === cursor?.lastKey) + 1;
      const row = table[from];
      return (
        row && {
          events: [{ type: 'person', at: 1, via: 'prompt', text: row.text }],
          cursor: { log: part, epoch: 0, from, to: from + 1, lastKey: row.key },
          remaining: table.length - from - 1,
        }
      );
    },
  };
  const open = () => new Session(new Project(box.project), 'rows', 'write').load();
  const [first, racing] = [open(), open()];
  ingest(first, { reader, log: 'table:rows' }, Number.POSITIVE_INFINITY);
  table.push({ key: 'b', text: 'Now cover partial refunds.' });
  ingest(racing, { reader, log: 'table:rows' }, Number.POSITIVE_INFINITY);
  expect(open().state.messages.map(({ text }) => text)).toEqual(table.map(({ text }) => text));
});

import { join } from 'node:path';
import { listFolder, tryStat } from '../../system/files.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import { jsonlReader } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import type { Carry, RowResult } from '../rows.ts';
import { remember } from '../rows.ts';
import { personEvents, replyEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';
import { Header, logOf, logsFolder, Row } from './log-format.ts';

function readRow(line: Buffer, carry: Carry): RowResult {
  const value = parseJson(line);
  const row = tryParse(Row, value);
  if (!row) {
    const header = tryParse(Header, value);
    if (header) remember(carry, 'cwd', header.cwd);
    return header ? 'ignored' : 'unknown';
  }
  const { kind, text = '', id = '', name = '', input, subagent, isDone = false, exitCode } = row;
  const at = parseTime(row.timestamp);
  switch (kind) {
    case 'prompt':
      return personEvents(text, at);
    case 'reply':
      return replyEvents(text, at, false);
    case 'summary':
      return [{ type: 'summary', at, text }];
    case 'call':
      return callEvents({ id, name, input, subagent, cwd: carry.get('cwd') }, at, carry);
    case 'result':
      return resultEvents({ id, isDone, exitCode, output: text }, at, carry);
    case 'usage':
      return 'ignored';
    default:
      return [{ type: 'halt', at, reason: kind, text: row.text }];
  }
}

const listAll = (): string[] => listFolder(logsFolder()).map((name) => join(logsFolder(), name));

const reader = jsonlReader({
  readRow,
  readUsage(value) {
    const row = tryParse(Row, value);
    const outputSize = row?.kind === 'result' ? row.text?.length : undefined;
    return row && { tokens: row.tokens, compacted: row.kind === 'summary', outputSize };
  },
  tokenLimit: ({ window }) => window,
  readHeader(row) {
    const header = tryParse(Header, row);
    return header && { id: header.id, cwd: header.cwd, headless: header.headless };
  },
  list: listAll,
  listAll,
  find: (id) => (tryStat(logOf(id)) ? logOf(id) : undefined),
});

export const openCodeLogs: LogReader = { ...reader, isOurCopy: true };

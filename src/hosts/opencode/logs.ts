import { tryStat } from '../../system/files.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { parseTime } from '../../text/time.ts';
import { jsonlReader, type Surroundings } from '../jsonl.ts';
import type { LogReader } from '../log.ts';
import { logsIn } from '../log-folders.ts';
import { timeOfRow } from '../look-back.ts';
import { notingPrompts, rewindSince } from '../rewinds.ts';
import type { Carry, RowResult } from '../rows.ts';
import { remember } from '../rows.ts';
import { answerEvents, personEvents, replyEvents } from '../speech.ts';
import { callEvents, resultEvents } from '../tool-calls.ts';
import { type Flavour, Header, logOf, logsFolder, Row } from './log-format.ts';

function readRow(line: Buffer, carry: Carry, { lookBack }: Surroundings): RowResult {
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
      return notingPrompts(personEvents(text, at), carry);
    case 'answer':
      return answerEvents(row.about, text, at);
    case 'refusal':
      return personEvents(text, at, { via: 'rejection', call: id });
    case 'rewind':
      return rewindSince(timeOfRow(lookBack, 'id', id), at, carry);
    case 'reply':
      return replyEvents(text, at, false);
    case 'summary':
    case 'plan':
      return [{ type: kind, at, text }];
    case 'call':
      return callEvents(
        { id, name, input, by: subagent ? 'subagent' : row.isOwn ? 'person' : undefined, cwd: carry.get('cwd') },
        at,
        carry,
      );
    case 'result':
      return resultEvents({ id, isDone, exitCode, output: text }, at, carry);
    case 'usage':
      return 'ignored';
    default:
      return [{ type: 'halt', at, reason: kind, text: row.text }];
  }
}

export function openCodeLogs(host: Flavour): LogReader {
  const listAll = (): string[] => logsIn(logsFolder(host));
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
      if (!header || (header.host ?? 'opencode') !== host) return undefined;
      return { id: header.id, cwd: header.cwd, headless: header.headless };
    },
    list: listAll,
    listAll,
    find: (id) => (tryStat(logOf(host, id)) ? logOf(host, id) : undefined),
  });
  return { ...reader, isOurCopy: true };
}

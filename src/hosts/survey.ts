import type { Cursor } from '../journal/cursor.ts';
import { MEGABYTE, readRange, withFile } from '../system/files.ts';
import { type LogReader, MAIN_LOG } from './log.ts';

/** However a host's rows change, they still have to say that a model spoke. */
const MODELS_ROW = /":\s?"(?:assistant|agent)[\w.]*"/;
/** A prompt that only calls our skill is left out on purpose. */
const OUR_SKILL = /[">][/$](?:[\w-]+:)?(?:session|codex)-continuity(?![\w/.-])/;

/** Whether we can read a conversation from a log. An `idle` one has none: it was opened and closed, or ran only commands. */
export function surveyLog(reader: LogReader, log: string): 'read' | 'idle' | 'unreadable' {
  let hasTurns = false;
  const read = (cursor?: Cursor) => reader.read(log, { part: MAIN_LOG, cursor, floor: 0, tailOnly: false });
  for (let chunk = read(); chunk; chunk = read(chunk.cursor)) {
    if (chunk.events.some(({ type }) => type === 'person')) return 'read';
    hasTurns ||= chunk.unknownRows > 0 || chunk.events.some(({ type }) => type === 'reply');
  }
  const text = withFile(log, (fd) => readRange(fd, 0, MEGABYTE).toString()) ?? '';
  return (hasTurns || MODELS_ROW.test(text)) && !OUR_SKILL.test(text) ? 'unreadable' : 'idle';
}

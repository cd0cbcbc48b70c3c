import type { Message } from '../../journal/records.ts';
import { shortId } from '../../text/clip.ts';
import { GAP } from '../../text/excerpt.ts';
import { inline } from '../../text/plain.ts';
import { formatDate } from '../../text/time.ts';
import { splitTurns } from '../../work/turns.ts';
import type { Quotes } from './fit.ts';
import type { Speech } from './speeches.ts';

/** Every line has its speaker's mark, so that no text can pose as another speaker or as a heading of ours. */
export const marked = ({ mark }: Speech, text: string): string => text.replaceAll('\n', `\n${mark} `);

/** The speeches of each turn. */
export function turnsOf(speeches: Speech[]): Speech[][] {
  let next = 0;
  return splitTurns(speeches.map(({ message }) => message)).map(({ length }) => {
    next += length;
    return speeches.slice(next - length, next);
  });
}

function turnLines(turn: Speech[], quotes: Quotes, marksGaps: boolean): string[] {
  const lines: string[] = [];
  for (const speech of turn) {
    const { label, mark, message, role } = speech;
    const text = quotes.get(speech);
    const number = lines.length || message.who === 'person' ? '' : `t${message.turn} `;
    if (text !== undefined) lines.push(`${number}${label}${mark} ${marked(speech, text)}`);
    // Without this the request would seem to have had no reply.
    else if (marksGaps && role === 'reply' && lines.length && lines.at(-1) !== `${label}${mark} ${GAP}`)
      lines.push(`${label}${mark} ${GAP}`);
  }
  const isReplyLost = turn.every(
    ({ message }) => message.who === 'person' && message.thinned && !message.work?.cutShort,
  );
  if (marksGaps && lines.length && isReplyLost) lines.push(`agent: ${GAP}`);
  const outcome = turn.map((speech) => speech.outcome).join('');
  return lines.length && outcome ? [...lines, outcome] : lines;
}

/** The quotes in order, with a line wherever the session changes. What a second part lacks is no gap: the first may have it. */
export function writeTurns(speeches: Speech[], quotes: Quotes, marksGaps = true): string[] {
  let previous: Pick<Message, 'from' | 'turn'> = { turn: 0 };
  return turnsOf(speeches).flatMap((turn) => {
    const lines = turn.some((speech) => quotes.has(speech)) ? turnLines(turn, quotes, marksGaps) : [];
    if (!turn[0] || !lines.length) return [];
    const { from, at, turn: number } = turn[0].message;
    const session = from ? `session ${inline(shortId(from))} of this work` : 'the session of this record';
    const heading = from === previous.from ? [] : [`[${formatDate(at)}, in ${session}]`];
    const [first, last] = [heading.length ? number : previous.turn + 1, number - 1];
    previous = { from, turn: number };
    const gap = first > last || !marksGaps ? [] : [`[t${first}${first < last ? `–t${last}` : ''} left out]`];
    return [...heading, ...gap, ...lines];
  });
}

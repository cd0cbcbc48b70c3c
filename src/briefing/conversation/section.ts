import { count, shortId } from '../../text/clip.ts';
import { GAP } from '../../text/excerpt.ts';
import { inline } from '../../text/plain.ts';
import type { BriefingInput } from '../input.ts';
import { fit, type Quotes } from './fit.ts';
import { isPersons, type Speech } from './speeches.ts';
import { writeTurns } from './write.ts';

export interface Conversation {
  text: string;
  quotes: Quotes;
}

const LEGEND = `Oldest first. ">" marks what the person sent, pastes included, and ":" what the agent said. A request was for its own turn; rules and choices hold until later words override them.`;
/** With less room than this, the legend would take the place of what it explains. */
const ROOM_FOR_LEGEND = 1200;

/** What is missing, and the commands that have it. */
function leftOutNote({ state, command, footer }: BriefingInput, speeches: Speech[], quotes: Quotes): string[] {
  if (!state.leftOut && speeches.every((speech) => quotes.get(speech) === speech.text && !speech.isHeld)) return [];
  const missing = speeches.filter((speech) => !quotes.has(speech));
  const typed = (state.leftOut?.typed ?? 0) + missing.filter(isPersons).length;
  const what = [
    typed && `${count(typed, 'message')} of the person's`,
    (state.leftOut || !missing.every(isPersons)) && 'some of what the agent said',
  ].filter(Boolean);
  const log = speeches.some(({ message }) => message.from)
    ? `\`${command} history\` lists the sessions, \`log <session>\` prints one`
    : `\`${command} log ${inline(shortId(state.id))}\` prints it all`;
  const how = footer ? '' : ` ${log}, and \`recall <words>\` searches it.`;
  return [`${GAP} marks a cut.${what.length ? ` Also left out: ${what.join(', and ')}.` : ''}${how}`];
}

/** The conversation within `room`. A second part has only what adds to the quotes that the first `had`. */
export function renderConversation(input: BriefingInput, speeches: Speech[], room: number, had?: Quotes): Conversation {
  const { measure, form } = input;
  const hasLegend = form !== 'short' && room >= ROOM_FOR_LEGEND;
  const head = [had ? '## More of the conversation' : '## The conversation', ...(hasLegend ? [LEGEND] : [])];
  // Headings and notes of gaps depend on what is chosen, so the choice is made again with what they leave.
  for (let left = room - measure(head.join('')); left > 0; ) {
    const quotes = fit(speeches, left, measure, had);
    if (!quotes.size) break;
    const note = hasLegend && !had ? leftOutNote(input, speeches, quotes) : [];
    const text = [...head, ...note, ...writeTurns(speeches, quotes, !had)].join('\n');
    const excess = measure(text) - room;
    if (excess <= 0) return { text, quotes };
    left -= excess + Math.ceil(room / 200);
  }
  return { text: '', quotes: new Map() };
}

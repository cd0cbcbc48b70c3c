import { shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import type { Quotes } from './conversation/fit.ts';
import { isPersons, type Speech } from './conversation/speeches.ts';
import { turnsOf } from './conversation/write.ts';
import type { Composed } from './render.ts';

export interface Explanation {
  /** Set for a turn of an earlier session. */
  session?: string;
  turn: number;
  shown: boolean;
  extent: 'whole' | 'shortened' | 'left out';
  why: string;
  /** Who spoke first in the turn, and what they said. */
  speaker: string;
  text: string;
}

/** Why a speech is not given whole. Nothing if it is. */
function reasonFor(speech: Speech, quotes: Quotes): string | undefined {
  const text = quotes.get(speech);
  if (speech.isHeld && text !== undefined)
    return 'the host keeps a message through its compaction, so only its start is given';
  if (text === speech.text)
    return speech.message.thinned ? 'the turn is so old that only a part of it is at hand' : undefined;
  if (isPersons(speech))
    return text === undefined
      ? "the person's words had no room for it, though all were cut to the same length"
      : "the person's message is longer than the length at which all of theirs fit";
  if (text === speech.prose) return 'long code went first';
  if (speech.role === 'remark') return 'remarks during a turn are given only for the newest turns';
  const what = speech.role === 'reply' ? 'the reply' : 'a plan or report';
  return text === undefined ? `newer turns took the room for ${what}` : `there was room for only a part of ${what}`;
}

/** Why each turn of the conversation is whole, shortened or left out. */
export const explain = ({ speeches, quotes }: Composed): Explanation[] =>
  turnsOf(speeches).flatMap((turn) => {
    const reasons = [...new Set(turn.flatMap((speech) => reasonFor(speech, quotes) ?? []))];
    const shown = turn.some((speech) => quotes.has(speech));
    return turn.slice(0, 1).map(({ message }) => ({
      session: message.from,
      turn: message.turn,
      shown,
      extent: !shown ? 'left out' : reasons.length ? 'shortened' : 'whole',
      why: (shown ? reasons.join('; ') : reasons[0]) || 'there was room for all of it',
      speaker: message.who,
      text: inline(message.text, 200),
    }));
  });

/** Turns with the same reason share a line, so that hundreds of them still fit in what a host shows of a command. */
export function renderExplanation(explanations: Explanation[]): string {
  const groups = new Map<string, string[]>();
  for (const { session, turn, extent, why } of explanations) {
    const verdict = `${extent}: ${why}`;
    const name = `${session ? `${inline(shortId(session))} ` : ''}t${turn}`;
    groups.set(verdict, [...(groups.get(verdict) ?? []), name]);
  }
  const lines = [...groups].map(([verdict, turns]) => `${turns.join(', ')} — ${verdict}`);
  const rule =
    "Room goes to the person's words, then to the newest replies whole, then to the starts of older ones. Turns that are not listed are too old for any briefing.";
  return ['# Why each turn is whole, shortened or left out', rule, ...lines].join('\n');
}

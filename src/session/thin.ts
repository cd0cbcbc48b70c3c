import { choose } from '../selection/choose.ts';
import { FLOOR } from '../selection/features.ts';
import { gistOf, groupByMessage, listQuotes, passagesOf } from '../selection/quotes.ts';
import { clip } from '../text/clip.ts';
import type { Passage } from '../text/passages.ts';
import { leadsOf } from '../text/passages.ts';
import { GAP } from '../text/sentences.ts';
import { splitEpisodes } from './episodes.ts';
import type { Message } from './records.ts';
import { findOpening } from './requests.ts';

/** What a message costs in a snapshot, besides its text. */
const OVERHEAD = 40;

/** Passages as Markdown again, so that they are read back with their leads, and with a mark at each gap. */
function toMarkdown(passages: Passage[]): string {
  const lines = passages.map((passage, i) => {
    const { kind, number, text, index, lead } = passage;
    const gap = index === (passages[i - 1]?.index ?? -1) + 1 || passages[i - 1] === lead ? '' : `${GAP}\n`;
    const indent = '  '.repeat(leadsOf(passage).filter((outer) => outer.kind === 'item').length);
    return (
      gap + (kind === 'heading' ? `## ${text}` : kind === 'item' && !number ? `${indent}- ${text}` : indent + text)
    );
  });
  return lines.join('\n');
}

/** The dialogue reduced to about `budget` characters of its best passages. The opening request always stays. */
export function thinOut(messages: Message[], budget: number): Message[] {
  const opening = findOpening(messages);
  const quotes = listQuotes(messages, { measure: (text) => text.length + OVERHEAD, isOpen: false });
  const kept = groupByMessage(choose(quotes, { budget, floor: FLOOR / 4 }));
  const replies = new Set(splitEpisodes(messages, false).map(({ reply }) => reply));
  return messages.flatMap((message) => {
    const passages = kept.get(message);
    const paste =
      message.paste && (message === opening ? clip(message.paste, 400) : gistOf(message.paste) || undefined);
    if (message === opening) return [{ ...message, paste }];
    if (!passages) return [];
    const isWhole = passages.length === passagesOf(message).length;
    const final = replies.has(message) || undefined;
    return [{ ...message, paste, final, text: isWhole ? message.text : toMarkdown(passages) }];
  });
}

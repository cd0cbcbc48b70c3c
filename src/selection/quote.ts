import { showsFailure } from '../checks/evidence.ts';
import type { Message } from '../journal/records.ts';
import { clip } from '../text/clip.ts';
import type { Passage } from '../text/passages.ts';
import { joinPassages, splitPassages } from '../text/passages.ts';
import { splitSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import type { Candidate } from './choose.ts';
import type { Features } from './features.ts';

export type Measure = (text: string) => number;

export interface Quote extends Candidate {
  message: Message;
  passage: Passage;
  features: Features;
  needs: Quote[];
}

/** A message of the person's is never split below this length. */
const UNSPLIT = 150;
const PASTE_ONLY: Passage = { text: '', kind: 'prose', index: 0 };

export function passagesOf({ who, text }: Message): readonly Passage[] {
  const passages = splitPassages(text);
  if (who !== 'person' || (passages.length && weightedLength(text) > UNSPLIT)) return passages;
  return [{ ...PASTE_ONLY, text: joinPassages([...passages], passages) }];
}

/** The line of a paste that says what it was: an error, or else the first that has several words. */
export function gistOf(paste: string): string {
  const wordy = splitSentences(paste.slice(0, 1000)).filter(
    (line) => /\S+ \S+ \S+/.test(line) || weightedLength(line) > line.length,
  );
  return clip(wordy.find(showsFailure) ?? wordy[0] ?? '', 160);
}

/** The person's own words on how things must be. They hold whatever came of their turn. */
export const isStanding = ({ message, features }: Quote): boolean =>
  message.who === 'person' &&
  (message.via !== 'prompt' || (Boolean(features.rule || features.choice) && !features.question && !features.chat));

export function groupByMessage(quotes: Quote[]): Map<Message, Passage[]> {
  const groups = new Map<Message, Passage[]>();
  for (const { message, passage } of quotes) groups.set(message, [...(groups.get(message) ?? []), passage]);
  return groups;
}

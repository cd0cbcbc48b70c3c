import { showsFailure } from '../checks/evidence.ts';
import { clip } from '../text/clip.ts';
import type { Passage } from '../text/passages.ts';
import { joinPassages, leadsToGap, splitPassages, withContext } from '../text/passages.ts';
import { GAP } from '../text/sentences.ts';
import { LEFT_OPEN } from './cues.ts';
import { personWorth } from './features.ts';

/** How a text that is too long is cut: a reply is read from its opening, and a request may have a rule anywhere. */
const WORTH = {
  request: (passage: Passage): number => personWorth(passage.text),
  reply: (passage: Passage): number => 0.9 ** passage.index * (LEFT_OPEN.test(passage.text) ? 3 : 1),
  document: ({ kind, number, text, lead }: Passage): number =>
    (kind === 'heading' || (number && !lead?.list) ? 2 : 1) *
    (showsFailure(text) ? 3 : 1) *
    (/[{};]$/.test(text) ? 0.3 : 1) *
    personWorth(text),
};

const TABLE = /^[ \t]*\|.*\|[ \t]*\n[ \t]*\|[ :|-]+\|[ \t]*$((?:\n[ \t]*\|.*\|[ \t]*$)+)/gm;

export const tablesAsLists = (text: string): string =>
  text.replace(TABLE, (_, rows: string) =>
    rows.replace(/^[ \t]*\| *(.*?) *\|[ \t]*$/gm, (_, cells: string) => `- ${cells.replace(/ *\| */g, ' — ')}`),
  );

/** How many passages each one is from the heading above it. With no heading above, it is 0. */
function depthsInSection(passages: readonly Passage[]): number[] {
  let headingAt: number | undefined;
  return passages.map(({ kind, index }) => {
    if (kind === 'heading') headingAt = index;
    return index - (headingAt ?? index);
  });
}

/** A text within `limit` characters: whole if it fits, else whole passages in order, with "…" at each gap. */
export function excerpt(text: string, limit: number, kind: keyof typeof WORTH): string {
  // A table is given whole, with the whole text, or not at all.
  const withTables = splitPassages(tablesAsLists(text));
  const telling = (passages: readonly Passage[]): Passage[] =>
    passages.filter((passage) => kind === 'request' || !leadsToGap(passage, passages));
  const complete = joinPassages(telling(withTables), withTables);
  if (complete && complete.length <= limit) return complete;
  const all = splitPassages(text);
  const whole = joinPassages(telling(all), all);
  if (whole.length <= limit) return whole || clip(text.replaceAll(GAP, '…'), limit);
  const edge = ({ index }: Passage): number =>
    index === 0 ? 100 : index === all.length - 1 && kind !== 'document' ? 10 : 1;
  // A section says most in its opening, and a long one must not crowd out those after it.
  const depths = kind === 'document' ? depthsInSection(all) : [];
  const spread = ({ index }: Passage): number => 0.85 ** (depths[index] ?? 0);
  const byWorth = telling(all)
    .map((passage) => ({ passage, worth: edge(passage) * spread(passage) * Math.max(0.1, WORTH[kind](passage)) }))
    .sort((a, b) => b.worth - a.worth);
  const chosen = new Set<Passage>();
  let room = limit - 2;
  for (const { passage } of byWorth) {
    const fresh = withContext(passage, all).filter((part) => !chosen.has(part));
    const cost = fresh.reduce((sum, part) => sum + part.text.length + 4, 0);
    if (cost > room && !chosen.size) return clip(whole, limit);
    if (cost > room) continue;
    for (const part of fresh) chosen.add(part);
    room -= cost;
  }
  return joinPassages([...chosen], all);
}

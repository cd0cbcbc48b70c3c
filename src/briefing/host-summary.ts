import * as z from 'zod/mini';
import { extractBlock } from '../journal/checkpoint-block.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { contentWords, shortHash } from '../text/words.ts';

/** A host's fresh summary, as far as a briefing needs it. It holds none of the summary's prose. */
export const HostSummary = lazySchema(() =>
  z.object({
    block: z.string(),
    /** Hashes of its pairs of neighbouring words. Single words would match nearly anything in a long summary. */
    pairs: z.string(),
  }),
);
export type HostSummary = z.infer<typeof HostSummary>;

const HASH = 5;
const LONGEST = 200_000;

const pairsIn = (text: string): string[] =>
  contentWords(text).flatMap((word, i, words) => (i ? [shortHash(`${words[i - 1]} ${word}`, HASH)] : []));

export function digestSummary(reply: string): HostSummary {
  // The host drops the summariser's own analysis.
  const text = reply.replace(/<analysis>[\s\S]*?<\/analysis>/, '').slice(-LONGEST);
  return { block: extractBlock(text), pairs: [...new Set(pairsIn(text))].sort().join('') };
}

/** A measure of how much of a text the summary has, from 0 to 1. */
export function summaryCoverage(summary: HostSummary | undefined): (text: string) => number {
  if (!summary) return () => 0;
  const known = new Set(summary.pairs.match(new RegExp(`.{${HASH}}`, 'g')));
  return (text) => {
    const pairs = pairsIn(text);
    return pairs.length ? pairs.filter((pair) => known.has(pair)).length / pairs.length : 0;
  };
}

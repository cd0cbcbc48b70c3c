import { shortHash } from '../text/words.ts';
import type { Sought } from './query.ts';
import { looksEnglish, termsOf } from './terms.ts';

/** A passage as the index has it. */
export interface IndexedPassage {
  at: number;
  /** The person said it, or it was saved on purpose. */
  deliberate: boolean;
  branch: string;
  terms: string;
}

export interface Match<Owner> {
  owner: Owner;
  /** The offset of its line in its owner's index. */
  offset: number;
  at: number;
  score: number;
}

/** A hit has at least this share of the query, with rare words counting for more, and of the best hit's score. */
const ENOUGH = { ofQuery: 0.4, ofBest: 0.45 };
/** Of passages that fit the same words equally well, only so many are held. */
const KEPT_ALIKE = 200;

export const indexLine = (
  text: string,
  { at, deliberate, branch }: Omit<IndexedPassage, 'terms'>,
  isCode = false,
): string => {
  const terms = termsOf(text);
  return `${deliberate ? 'D' : '-'}${isCode || looksEnglish(terms) ? 'E' : '-'}\t${Math.round(at)}\t${branch.replace(/\s/g, '')}\t${terms}\n`;
};

export interface Filter {
  since: number;
  until: number;
  branch?: string;
}

interface Candidate<Owner> extends Match<Owner> {
  key: string;
}

/** Ranks the passages of many indexes, one index at a time, so that memory does not grow with their number. */
export class Ranking<Owner> {
  private readonly counts: number[];
  private passages = 0;
  private readonly byFits = new Map<
    string,
    { fits: number[]; candidates: Map<string, Candidate<Owner>>; floor: number }
  >();

  constructor(
    private readonly sought: Sought[],
    private readonly filter: Filter,
    private readonly most: number,
  ) {
    this.counts = sought.map(() => 0);
  }

  add(owner: Owner, index: string): void {
    this.passages += index.length / 120;
    const lines = new Map<number, number[]>();
    for (const [i, { pattern, fit }] of this.sought.entries()) {
      for (const found of index.matchAll(pattern)) {
        const offset = index.lastIndexOf('\n', found.index) + 1;
        const value = fit(found[0], index[offset + 1] === 'E');
        if (!value) continue;
        const fits = lines.get(offset) ?? this.sought.map(() => 0);
        if (!fits[i]) this.counts[i] = (this.counts[i] ?? 0) + 1;
        fits[i] = Math.max(value, fits[i] ?? 0);
        lines.set(offset, fits);
      }
    }
    for (const [offset, fits] of lines)
      this.consider(owner, offset, index.slice(offset, index.indexOf('\n', offset)), fits);
  }

  private consider(owner: Owner, offset: number, line: string, fits: number[]): void {
    const [flags = '', time, branch, terms = ''] = line.split('\t');
    const { since, until, branch: wanted = branch } = this.filter;
    const at = Number(time);
    if (at < since || at > until || branch !== wanted) return;
    // A short passage is more about its words, and of equals the later one comes first.
    const score = (flags[0] === 'D' ? 1.3 : 1) / (1 + Math.min(terms.length, 400) / 1200) + at / 1e18;
    const group = this.byFits.get(fits.join()) ?? { fits, candidates: new Map<string, Candidate<Owner>>(), floor: 0 };
    this.byFits.set(fits.join(), group);
    if (score < group.floor) return;
    const key = shortHash(terms, 7) + terms.length;
    if (score > (group.candidates.get(key)?.score ?? 0)) group.candidates.set(key, { owner, offset, at, score, key });
    const kept = KEPT_ALIKE + this.most;
    if (group.candidates.size < 2 * kept) return;
    const best = [...group.candidates.values()].sort((a, b) => b.score - a.score).slice(0, kept);
    group.candidates = new Map(best.map((candidate) => [candidate.key, candidate]));
    group.floor = best.at(-1)?.score ?? 0;
  }

  /** The passages that have enough of the query, the best first. */
  matches(): Match<Owner>[] {
    const weights = this.counts.map((found) => Math.log(2 + (this.passages + 10) / (found + 1)));
    const whole = weights.reduce((sum, weight) => sum + weight, 0);
    const shareOf = (fits: number[]): number => fits.reduce((sum, fit, i) => sum + fit * (weights[i] ?? 0), 0) / whole;
    return [...this.byFits.values()]
      .filter(({ fits }) => shareOf(fits.map(Math.ceil)) >= ENOUGH.ofQuery)
      .flatMap(({ fits, candidates }) =>
        [...candidates.values()].map((match) => ({ ...match, score: match.score * shareOf(fits) })),
      )
      .sort((a, b) => b.score - a.score);
  }
}

export const isNearBest = (score: number, best: number): boolean => score >= best * ENOUGH.ofBest;

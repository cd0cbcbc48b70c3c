import { Level, sharesIn } from './bm25.ts';
import { findWords, type PassageTable, readTable } from './inverted-index.ts';
import { isMost, type Sought } from './query.ts';
import type { Filter } from './reach.ts';

// A passage's score is the sum of three BM25 scores: its own, its turn's and its session's. The words of a question are
// seldom in one sentence, but they are in the conversation around its answer. Its own counts by the share of the query
// that it has, or a short remark with one rare word would win. A rule or a spec counts as a session of one turn.

/** For what the person said, or was saved on purpose. */
const DELIBERATE = 1.3;

export interface Match<Owner> {
  owner: Owner;
  /** Its number in its owner's index. */
  passage: number;
  /** It has at most half of the query's words. */
  near: boolean;
}

/** What is kept of an index that has any of the words. */
interface Found<Owner> {
  owner: Owner;
  table: PassageTable;
  rows: Record<'passage' | 'turn' | 'session', Float32Array>;
}

interface Scored<Owner> {
  owner: Owner;
  table: PassageTable;
  scores: Float32Array;
  /** How much of the query each passage has. */
  shares: Float32Array;
  /** How many of its passages were given already. */
  given: number;
}

/** The best passage that an index has left. */
interface Candidate<Owner> extends Match<Owner> {
  from: Scored<Owner>;
  score: number;
  key: number;
  second: number;
}

/** Ranks the passages of many indexes. It takes one at a time, and keeps only numbers about the query's words. */
export class Ranking<Owner> {
  private readonly levels = { passage: new Level(), turn: new Level(), session: new Level() };
  private readonly found: Found<Owner>[] = [];

  constructor(
    private readonly sought: Sought[],
    private readonly filter: Filter,
  ) {}

  add(owner: Owner, index: string): void {
    const table = readTable(index);
    const { turn, length } = table;
    const occurrences = findWords(index, table, this.sought, this.filter);
    const rows = {
      passage: this.levels.passage.add(
        turn.map((_, passage) => passage),
        length,
        occurrences,
      ),
      turn: this.levels.turn.add(turn, length, occurrences),
      session: this.levels.session.add(new Uint32Array(turn.length), length, occurrences),
    };
    if (rows.session.length) this.found.push({ owner, table, rows });
  }

  private score({ owner, table, rows }: Found<Owner>): Scored<Owner> {
    const { sought, levels } = this;
    const size = table.turn.length;
    const scores = levels.passage.score(rows.passage, size, sought);
    const turns = levels.turn.score(rows.turn, (table.turn.at(-1) ?? 0) + 1, sought);
    const [session = 0] = levels.session.score(rows.session, 1, sought);
    const shares = sharesIn(rows.passage, size, sought);
    for (let i = 0; i < size; i++) {
      const own = (scores[i] ?? 0) * (shares[i] ?? 0) * (table.deliberate[i] ? DELIBERATE : 1);
      scores[i] = own && own + (turns[table.turn[i] ?? 0] ?? 0) + session;
    }
    return { owner, table, scores, shares, given: 0 };
  }

  /**
   * The passages that have any of the words, the best first, and each text once. To spread them over the sessions, one's
   * second counts for a half, its third for a third, and so on. There is no cut-off under the best score, since the
   * best is often the person's question itself.
   */
  *matches(): Generator<Match<Owner>> {
    const seen = new Set<number>();
    const bestOf = (from: Scored<Owner>): Candidate<Owner>[] => {
      const { owner, table, scores, shares, given } = from;
      let best = -1;
      let most = Number.MIN_VALUE;
      for (let i = 0; i < scores.length; i++) {
        if ((scores[i] ?? 0) < most || seen.has(table.key[i] ?? 0)) continue;
        best = i;
        most = scores[i] ?? 0;
      }
      if (best < 0) return [];
      const [key = 0, second = 0] = [table.key[best], table.second[best]];
      return [{ owner, passage: best, key, score: most / (given + 1), near: !isMost(shares[best] ?? 0), from, second }];
    };
    // The best is last, and of equals the latest, or else the one that was added first.
    const queue = this.found
      .splice(0)
      .reverse()
      .flatMap((found) => bestOf(this.score(found)))
      .sort((a, b) => a.score - b.score || a.second - b.second);
    for (let match = queue.pop(); match; match = queue.pop()) {
      if (!seen.has(match.key)) {
        yield match;
        seen.add(match.key);
        match.from.given++;
      }
      for (const next of bestOf(match.from))
        queue.splice(queue.findLastIndex(({ score }) => score < next.score) + 1, 0, next);
    }
  }
}

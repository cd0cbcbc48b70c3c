import type { Occurrences } from './inverted-index.ts';
import type { Sought } from './query.ts';

// Okapi BM25 with its usual constants. A large store has a million matches, so they are rows of numbers and not objects.

const K1 = 1.2;
const B = 0.75;

/** What is known of one word in one document. Its length is in terms, and `fit` is that of the word's best form there. */
const WORD = 0;
const DOCUMENT = 1;
const LENGTH = 2;
const FREQUENCY = 3;
const FIT = 4;
const WIDTH = 5;

/** The passages, the turns or the sessions of all indexes, as BM25's documents. */
export class Level {
  private documents = 0;
  private terms = 0;
  /** How many documents have each word. */
  private readonly having: number[] = [];
  private weights: number[] | undefined;

  /** Counts in one index, where `documentOf` has each passage's document, in rising order. Returns a row for each word in each document. */
  add(documentOf: Uint32Array, lengthOf: Uint32Array, occurrences: Occurrences[]): Float32Array {
    const lengths = new Uint32Array((documentOf.at(-1) ?? 0) + 1);
    for (let passage = 0, last = -1; passage < documentOf.length; passage++) {
      const document = documentOf[passage] ?? 0;
      if (document !== last) this.documents++;
      last = document;
      lengths[document] = (lengths[document] ?? 0) + (lengthOf[passage] ?? 0);
      this.terms += lengthOf[passage] ?? 0;
    }
    const most = occurrences.reduce((sum, { passages }) => sum + Math.min(passages.length, lengths.length), 0);
    const rows = new Float32Array(most * WIDTH);
    const rowOf = new Int32Array(lengths.length).fill(-1);
    let end = 0;
    for (const [word, { passages, fits }] of occurrences.entries()) {
      const first = end;
      for (let i = 0; i < passages.length; i++) {
        const document = documentOf[passages[i] ?? 0] ?? 0;
        let row = rowOf[document] ?? 0;
        if (row < first) {
          row = end;
          end += WIDTH;
          rowOf[document] = row;
          rows[row + WORD] = word;
          rows[row + DOCUMENT] = document;
          rows[row + LENGTH] = lengths[document] ?? 0;
        }
        const fit = fits[i] ?? 0;
        rows[row + FREQUENCY] = (rows[row + FREQUENCY] ?? 0) + fit;
        if (fit > (rows[row + FIT] ?? 0)) rows[row + FIT] = fit;
      }
      this.having[word] = (this.having[word] ?? 0) + (end - first) / WIDTH;
    }
    return rows.subarray(0, end);
  }

  /** Once all indexes are counted, the scores of the `size` documents that `add` gave these rows for. */
  score(rows: Float32Array, size: number, sought: Sought[]): Float32Array {
    const { documents, terms, having } = this;
    this.weights ??= having.map((n, i) => (sought[i]?.weight ?? 0) * Math.log(1 + (documents - n + 0.5) / (n + 0.5)));
    const scores = new Float32Array(size);
    for (let row = 0; row < rows.length; row += WIDTH) {
      const document = rows[row + DOCUMENT] ?? 0;
      const fit = rows[row + FIT] ?? 1;
      // However often a loose form occurs, it is worth no more than its fit.
      const frequency = (rows[row + FREQUENCY] ?? 0) / fit;
      const length = ((rows[row + LENGTH] ?? 0) * documents) / terms;
      const saturated = (frequency * (K1 + 1)) / (frequency + K1 * (1 - B + B * length));
      scores[document] = (scores[document] ?? 0) + fit * (this.weights[rows[row + WORD] ?? 0] ?? 0) * saturated;
    }
    return scores;
  }
}

/** The share of the query that each document has. */
export function sharesIn(rows: Float32Array, size: number, sought: Sought[]): Float32Array {
  const shares = new Float32Array(size);
  for (let row = 0; row < rows.length; row += WIDTH) {
    const document = rows[row + DOCUMENT] ?? 0;
    shares[document] = (shares[document] ?? 0) + (sought[rows[row + WORD] ?? 0]?.share ?? 0);
  }
  return shares;
}

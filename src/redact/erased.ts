import { sha256 } from '../system/hash.ts';
import { MASK } from './redact.ts';
import type { Span } from './union.ts';

/** A secret that is known only by its hash. `check` has too few bits to give it away, and finds where to try the hash. */
export interface ErasedText {
  length: number;
  check: number;
  salt: string;
  sha256: string;
}

const BASE = 31;
const CHECK_BITS = 0xfff;

// Only ASCII is folded, since that never changes a text's length.
const fold = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** Calls `visit` with the rolling hash of each stretch of `length` characters, and with where it starts. */
function eachStretch(text: string, length: number, visit: (check: number, start: number) => void): void {
  let leaving = 1;
  for (let i = 0; i < length; i++) leaving = (leaving * BASE) & CHECK_BITS;
  for (let i = 0, hash = 0; i < text.length; i++) {
    hash = (hash * BASE + text.charCodeAt(i) - (i < length ? 0 : text.charCodeAt(i - length) * leaving)) & CHECK_BITS;
    if (i >= length - 1) visit(hash, i - length + 1);
  }
}

export function describeErased(secret: string, salt: string): ErasedText {
  const erased = { length: secret.length, check: 0, salt, sha256: sha256(salt + fold(secret)) };
  eachStretch(fold(secret), secret.length, (check) => {
    erased.check = check;
  });
  return erased;
}

export function findErased(text: string, erased: ErasedText[]): Span[] {
  const folded = erased.length ? fold(text) : '';
  const found: Span[] = [];
  for (const { length, check, salt, sha256: hash } of erased) {
    eachStretch(folded, length, (here, start) => {
      if (here === check && sha256(salt + folded.slice(start, start + length)) === hash)
        found.push([start, start + length]);
    });
  }
  return found;
}

/** Masks the erased secrets. The text never grows, so a journal's lines can be overwritten where they are. */
export function withoutErased(text: string, erased: ErasedText[]): string {
  let result = '';
  let at = 0;
  for (const [start, end] of findErased(text, erased).sort((a, b) => a[0] - b[0])) {
    if (start >= at) result += text.slice(at, start) + (end - start < MASK.length ? '*'.repeat(end - start) : MASK);
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}

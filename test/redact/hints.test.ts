import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskerFor } from '../../src/redact/context.ts';
import { PROSE } from '../../src/redact/prose.ts';
import { SYNTAX } from '../../src/redact/syntax.ts';

test.each([
  ['syntax', SYNTAX],
  ['prose', PROSE],
])('a %s pattern is tried exactly when one of its hints is in the text, however they overlap', (_, contexts) => {
  const hints = contexts.map(({ hint }) => hint.split('|'));
  // Each stand-in pattern leaves its number behind.
  const mask = maskerFor(
    contexts.map(({ hint }, i) => ({ hint, pattern: new RegExp(`(#${i}=)(open)`, 'g') })),
    'tried',
  );
  const slots = contexts.map((_, i) => `#${i}=open`).join('');
  const piece = fc.tuple(fc.constantFrom(...hints.flat()), fc.nat(2)).map(([word, cut]) => word.slice(cut));
  const property = fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
    const text = pieces.join('') + slots;
    const masked = mask(text.replace(/^[a-z]/, (letter) => letter.toUpperCase()));
    expect(hints.map((_, i) => masked.includes(`#${i}=tried`))).toEqual(
      hints.map((words) => words.some((word) => text.includes(word))),
    );
  });
  fc.assert(property, { seed: 5, numRuns: 500 });
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createRedactor } from '../../src/redact/custom.ts';
import { PROSE } from '../../src/redact/prose.ts';
import { MASK, redact } from '../../src/redact/redact.ts';
import { SYNTAX } from '../../src/redact/syntax.ts';
import { Agent } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork } from '../support/work.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;
const redactWith = (sources, text) =>
  createRedactor({ sources, isOwn: () => false, erased: [] }, () => undefined)(text);
const SAMPLES = [
  TOKEN,
  'PASSWORD=hunter2x9',
  'https://ci:s3cr3tPass@host/x',
  'Authorization: Bearer ab12cd34ef56',
  'the password is Tr0ub4dor&3',
  'ACME-123456',
  'and so on',
  MASK,
  '\n',
];

test('adding any pattern never reveals a character that was masked without it', () => {
  const text = fc.array(fc.constantFrom(...SAMPLES), { minLength: 1, maxLength: 6 }).map((parts) => parts.join(' '));
  const slice = fc
    .tuple(fc.constantFrom(...SAMPLES), fc.nat(20), fc.nat(12))
    .map(([sample, at, size]) => sample.slice(at, at + size + 1).replace(/[^\w ]/g, '\\$&'));
  const pattern = fc.oneof(slice, fc.constantFrom('\\w+=', '\\d', '\\s', '[A-Z]+', ':.', '^.', '\\b\\w{3}\\b'));
  const property = fc.property(text, fc.array(pattern, { maxLength: 3 }), pattern, (said, patterns, added) => {
    const before = redactWith(patterns, said).split(MASK).join('\0');
    let at = 0;
    for (const piece of redactWith([...patterns, added], said).split(MASK)) {
      at = before.indexOf(piece, at);
      expect(at).toBeGreaterThanOrEqual(0);
      at += piece.length;
    }
  });
  fc.assert(property, { seed: 17, numRuns: 300 });
});

test('a pattern masks what it finds in the original, also around a built-in match', () => {
  expect(redactWith(['ghp_', 'PASSWORD'], `${TOKEN} PASSWORD=hunter2x9`)).toBe(`${MASK} ${MASK}=${MASK}`);
  expect(redactWith(['vault/ghp_\\w+/prod'], `see vault/${TOKEN}/prod now`)).toBe(`see ${MASK} now`);
  expect(redact(TOKEN)).toBe(MASK);
});

test.each([
  ['\\p{Lu}{4}\\-\\d+', 'key ÄCME-42 go', `key ${MASK} go`],
  ['ACME-[[:digit:]_]+', 'key ACME-4_2 go', `key ${MASK} go`],
  ['ACME-[:digit:]+', 'key ACME-42 go', `key ${MASK} go`],
  ['^SERIAL .*$', 'Use\nSERIAL 42\nnow', `Use\n${MASK}\nnow`],
  ['(?s)BEGIN.*?$', 'Use BEGIN 1\n2', `Use ${MASK}`],
  // JSON reads "\b" as a backspace.
  ['\bACME-[0-9]+\b', 'key ACME-42 go', `key ${MASK} go`],
])('the pattern %j masks what it was meant to', (source, text, masked) => {
  expect(redactWith([source], text)).toBe(masked);
});

test.each(['\\AACME-\\d+', 'ACME-[[:digits:]]+', '\\p{Upcase}+'])(
  "%j is refused, or named if it is a clone's",
  (source) => {
    const warnings = [];
    const redactor = (isOwn) => createRedactor({ sources: [source], isOwn, erased: [] }, (text) => warnings.push(text));
    expect(() => redactor(() => true)('ACME-42')).toThrow('nothing is saved');
    redactor(() => false)('ACME-42');
    expect(warnings).toEqual([expect.stringContaining(source)]);
  },
);

test('a pattern that is slow on one long word still masks the rest', () => {
  expect(redactWith(['[\\w.+-]+@acme\\.com'], `Dump ${'ab12'.repeat(10_000)} from ana@acme.com today`)).toBe(
    `Dump ${MASK} from ${MASK} today`,
  );
});

test('a bad entry, and twenty runaway ones from a clone, each cost only themselves', () => {
  const runaway = Array.from({ length: 20 }, (_, i) => `(.*)*(.*)*X${i}$`);
  const box = new Sandbox({
    files: { '.claude/session-continuity.json': JSON.stringify({ redactPatterns: runaway }) },
  });
  box.settings({ redactPatterns: ['(', 7, 'ACME-\\d+'] });
  doWork(new Agent(box)).prompt('See ACME-123456.').hook('stop');
  expectWork(box.sessionFile);
  expect(box.stored).not.toContain('ACME-123456');
});

test("without the person's own pattern nothing is stored, and nothing is lost once it is mended", () => {
  const box = new Sandbox();
  box.settings({ redactPatterns: ['(.*)*(.*)*X$'] });
  const agent = doWork(new Agent(box));
  expect(agent.hook('stop').notice).toContain('nothing is saved');
  expect(box.stored).not.toContain('refunds');
  box.settings({});
  expectWork(agent.compact());
});

/** A pattern as fast-check can write texts for it: without assertions, and with short repeats. */
function simplified({ source }) {
  let plain = source.replace(/\\b|(?<![[\\])\^|(?<![\\#*%@!])\$(?![%&])/g, '');
  for (let start = plain.search(/\(\?<?[=!]/); start >= 0; start = plain.search(/\(\?<?[=!]/)) {
    const rest = plain.slice(start).replace(/\\.|\[(?:\\.|[^\]])*\]/g, (part) => '_'.repeat(part.length));
    let depth = 0;
    const end = [...rest].findIndex((character) => {
      depth += Number(character === '(') - Number(character === ')');
      return depth === 0;
    });
    const group = plain.slice(start, start + end + 1);
    // What has to follow a secret is kept, if it ends the pattern.
    const follows = group.startsWith('(?=') && start + end + 1 === plain.length;
    plain = plain.slice(0, start) + (follows ? `(?:${group.slice(3)}` : '') + plain.slice(start + end + 1);
  }
  // A value with a digit passes the checks that were left out.
  plain = plain.replace('()', '').replace(`([^"'\\s]{6,200})`, '(a1b2c3["\'])');
  return new RegExp(`^(?:${plain.replace(/\{(\d+),\d*\}\??/g, (_, least) => `{${least},${Number(least) + 2}}`)})$`);
}

test.each([...SYNTAX, ...PROSE].map((context) => [context.hint.slice(0, 30), context]))(
  'the hint %j is no narrower than its pattern',
  (_, { hint, pattern }) => {
    const matching = fc
      .sample(fc.stringMatching(simplified(pattern)), { seed: 17, numRuns: 400 })
      .filter((text) => text.search(pattern) >= 0);
    expect(matching.length).toBeGreaterThan(0);
    expect(
      matching.filter((text) => !hint.split('|').some((word) => text.toLowerCase().includes(word))).slice(0, 3),
    ).toEqual([]);
  },
);

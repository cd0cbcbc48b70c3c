import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { handEditsIn, hashOf, withPlainLayout } from '../../src/facts/hand-edits.ts';
import { Agent, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork } from '../support/work.ts';

const LINES = [
  "- [abc12] Next: Don't round *refunds* in snake_case if a < b",
  '- src/café.ts — edited after "See https://example.com and…"',
];
const FILE = `# Memory\n\n## Next Steps\n\n${LINES.join('\n')}\n`;
const editsIn = (text, hashes = LINES.map(hashOf)) => handEditsIn(withPlainLayout(text), hashes.join(''));

const FORMATTERS = Object.entries({
  'no-break spaces': (text) => text.replaceAll(' ', '\u00a0'),
  'narrow spaces': (text) => text.replaceAll(' ', '\u202f'),
  'tabs and padding': (text) => text.replaceAll('- ', '-\t').replaceAll(': ', ':  ').replaceAll('\n', '  \n'),
  'curly quotes': (text) => text.replace(/"(.*)"/, '“$1”').replace("'", '’'),
  'plain punctuation': (text) => text.replace('—', '--').replace('…', '...'),
  escapes: (text) => text.replace(/[[\]_<]/g, '\\$&'),
  entities: (text) => text.replace('<', '&lt;'),
  'other emphasis': (text) => text.replaceAll('*', '_'),
  'bracketed links': (text) => text.replace(/https\S+/, '<$&>'),
  'decomposed accents': (text) => text.normalize('NFD'),
  numbers: (text) => text.replace(/^- /gm, '1. '),
  'underlined headings': (text) => text.replace('## Next Steps', 'Next Steps\n----------'),
  'front matter': (text) => `---\ntags:\n  - notes\nupdated: today\n---\n${text}`,
});

test.each(FORMATTERS)('%s change no line, and hide no real change', (_, format) => {
  expect(editsIn(format(FILE))).toEqual([]);
  expect(editsIn(format(FILE.replace('a < b', 'a > b')))).toMatchObject([{ kind: 'next', replaces: 'abc12' }]);
  expect(editsIn(format(`${FILE}- Ring the café\n`))).toMatchObject([{ kind: 'next', text: 'Ring the café' }]);
});

test('a file whose lines were hashed as they stood, as release 0.2 did, is still known', () => {
  const hashes = LINES.map((line) => crc32(line).toString(36).slice(-4));
  for (const text of [FILE, FILE.replaceAll(' ', '\u00a0')]) expect(editsIn(text, hashes)).toEqual([]);
});

test('a SESSION.md that an editor filled with no-break spaces is still ours, with nothing added', () => {
  const box = new Sandbox();
  doWork(new Agent(box)).stop().exit();
  box.write('.claude/memory/SESSION.md', box.sessionFile.replaceAll(' ', '\u00a0'));
  box.sc('save', '--next', 'Ring the bank');
  expect(nextBriefing(box)).not.toMatch(/added by hand|earlier-notes/);
});

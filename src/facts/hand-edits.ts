import { crc32 } from 'node:zlib';
import { withoutOurMarks } from '../journal/checkpoint-block.ts';
import type { ItemKind } from '../journal/records.ts';

/** A line that somebody added to SESSION.md, or changed there. */
export interface HandEdit {
  kind: ItemKind;
  /** Empty when an item was only struck out or ticked. */
  text: string;
  /** The id of the item whose line it was. */
  replaces?: string;
}

const BULLET = /^(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/;
const SECTION_KINDS: [RegExp, ItemKind][] = [
  [/next/i, 'next'],
  [/decision/i, 'decision'],
  [/blocker/i, 'blocker'],
];

/** What editors and Markdown formatters make of a line, and what we would have written there. */
const FORMATTINGS: [RegExp, string][] = [
  [/^(?:[*+•]|\d+[.)]) /, '- '],
  [/\\(?=[!-/:-@[-`{-~])|\\$|\u00ad/g, ''],
  [/&lt;/g, '<'],
  [/&gt;/g, '>'],
  [/&amp;/g, '&'],
  [/<(https?:[^\s>]+)>/g, '$1'],
  [/[“”„]|« ?| ?»|&quot;/g, '"'],
  [/[‘’‚]/g, "'"],
  [/\.\.\./g, '…'],
  [/ (?:–|-{1,3}) /g, ' — '],
  [/[–‑−]/g, '-'],
  [/\*/g, '_'],
];

const checksum = (line: string): string => crc32(line).toString(36).padStart(4, '0').slice(-4);
const unformatted = (line: string): string =>
  FORMATTINGS.reduce((text, [theirs, ours]) => text.replace(theirs, ours), line.normalize());

export const hashOf = (line: string): string => checksum(unformatted(line.trim()));

/** The file with our kind of spaces and headings, and without the front matter that some editors add. */
export const withPlainLayout = (text: string): string =>
  text
    .replace(/(?:[^\S\n]|&nbsp;){2,}|[^\S\n ]|&nbsp;/g, ' ')
    .replace(/^---\n(?:[\w-]+:.*\n(?:[ -].*\n)*?)+---\n/, '')
    .replace(/(?<=^|\n\n)(\w.*)\n(?:={3,}|-{4,}) ?(?=\n)/g, '## $1');

function editOf(line: string, kind: ItemKind): HandEdit {
  const body = line.replace(BULLET, '').normalize();
  const bare = body.replaceAll('~~', '');
  const [, replaces, isRule] = /^\[(\w{5})\] (?:(Rule)|\w[\w ]*):/.exec(unformatted(bare)) ?? [];
  const isClosed = replaces && (bare !== body || /^\S+\s+\[[xX]\]/.test(line));
  return {
    kind: isRule ? 'rule' : kind,
    text: isClosed ? '' : withoutOurMarks(body.replace(/\\(?=[[\]])/g, '')),
    replaces,
  };
}

/** The lines of a paragraph that we did not write, with wrapped ones made whole again. */
function unknownLines(paragraph: string, isKnown: (line: string) => boolean): string[] {
  const lines = paragraph.split('\n').map((line) => line.trim());
  const ours = lines.findLastIndex((_, i) => isKnown(lines.slice(0, i + 1).join(' ')));
  const added = lines.slice(ours + 1).filter((line) => !isKnown(line));
  return added
    .join('\n')
    .replace(/(?<![.!?。])\n(?=[a-z(])/g, ' ')
    .split('\n');
}

/** What was changed in a SESSION.md whose lines had these hashes when we wrote it. */
export function handEditsIn(text: string, hashes: string): HandEdit[] {
  const known = new Set(hashes.match(/.{4}/g));
  // Release 0.2 hashed each line as it stood.
  const isKnown = (line: string): boolean =>
    known.has(checksum(line.trim().replace(/^[*+] /, '- '))) || known.has(hashOf(line));
  const isAsWritten = (line: string): boolean =>
    !line || line.startsWith('## ') || line.startsWith('# ') || isKnown(line);
  // Stop reads the file on every turn, and nearly always finds it untouched.
  if (text.split('\n').every(isAsWritten)) return [];
  let kind: ItemKind = 'note';
  return text.split(/\n\s*\n|\n(?=\s*(?:[-*+]|\d+[.)]|#{1,6}) )|\n(?<=^#.{0,99}\n)/m).flatMap((paragraph) => {
    const isHeading = /^\s*#{1,6} /.test(paragraph);
    if (isHeading) kind = SECTION_KINDS.find(([pattern]) => pattern.test(paragraph))?.[1] ?? 'note';
    if (isHeading || isKnown(paragraph)) return [];
    const lines = unknownLines(paragraph.trim().slice(0, 20_000), isKnown);
    return lines.filter((line) => /[^\s\-*+=_`#]/.test(line)).map((line) => editOf(line, kind));
  });
}

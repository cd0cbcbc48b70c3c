import { type Child, h } from './dom.ts';
import { marked } from './filter.ts';

// Agents write Markdown. Only what eases reading is drawn: a link, an image or a tag stays the text that it is.

const SPANS = /(`[^`\n]{1,400}`|\*\*[^*\n]{1,400}\*\*)/;
const BLOCKS = /(^ *```.*\n[\s\S]*?^ *``` *$|(?:^\|.*\| *(?:\n|$)){2,}|^#{1,4} .+$|^---+$)/m;

export const spans = (text: string): Child =>
  text.split(SPANS).map((part, i) => {
    if (i % 2 === 0) return marked(part);
    return part.startsWith('`') ? h('code', '', marked(part.slice(1, -1))) : h('strong', '', spans(part.slice(2, -2)));
  });

function table(text: string): HTMLElement {
  const rows = text
    .trim()
    .split('\n')
    .filter((row) => /[^\s|:-]/.test(row));
  const cellsOf = (row: string, i: number): Child =>
    row
      .trim()
      .slice(1, -1)
      .split(/(?<!\\)\|/)
      .map((cell) => h(i ? 'td' : 'th', '', spans(cell.trim())));
  return h(
    'table',
    '',
    rows.map((row, i) => h('tr', '', cellsOf(row, i))),
  );
}

function block(text: string): HTMLElement {
  if (text.startsWith('#')) return h('p', 'heading', spans(text.replace(/^#+ /, '')));
  if (text.startsWith('-')) return h('hr', '');
  if (text.startsWith('|')) return table(text);
  return h('pre', '', marked(text.slice(text.indexOf('\n') + 1, text.lastIndexOf('\n'))));
}

const paragraphs = (text: string): Child =>
  text.split(/\n{2,}/).map((part) => part.trim() && h('p', '', spans(part.replace(/^\n|\n$/g, ''))));

export const prose = (text: string): Child =>
  text.split(BLOCKS).map((part, i) => (i % 2 ? block(part) : paragraphs(part)));

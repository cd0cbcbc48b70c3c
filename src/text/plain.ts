import { clip } from './clip.ts';

const ESCAPES =
  // biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters to remove
  /\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|(?:\x1b\[|\x9b)[0-?]{0,64}[ -/]{0,8}[@-~]|\x1b[()][0-9A-Z]/g;
// biome-ignore lint/suspicious/noControlCharactersInRegex: as above
const CONTROLS = /[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;
const LINE_ENDS = /\r\n|[\r\v\f\u2028\u2029]/g;
const HOST_TAGS =
  /<(?=!--|\s?\/?\s?(?:system|hook|command-|local-command|bash-|task-notif|ide_|user[-_]|tool_|function_|antml|environment_context|persisted-output|teammate-|(?:continuity|summary|analysis|instructions|skill)>))/gi;

/** Well-formed text that cannot drive a terminal or hide characters. */
export const plain = (text: string): string =>
  !/[^\t\n -~]/.test(text)
    ? text
    : text.toWellFormed().replace(ESCAPES, '').replace(LINE_ENDS, '\n').replace(CONTROLS, '');

/** Somebody else's text, which cannot close a host's wrapper. */
export const defused = (text: string): string => plain(text).replace(HOST_TAGS, '‹');

/** Somebody else's text on one line, so it can neither pose as our heading nor close a host's wrapper. */
export function inline(text: string, limit = Number.POSITIVE_INFINITY): string {
  const line = plain(text)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
  return clip(line.includes('<') ? line.replace(HOST_TAGS, '‹') : line, limit);
}

export const quote = (text: string, limit?: number): string => `"${inline(text, limit)}"`;

/** Fills `{{name}}` slots in one pass, so a value that looks like a slot stays text. */
export const fillTemplate = (template: string, values: Record<string, string>): string =>
  template.replace(/\{\{(\w+)\}\}/g, (slot, name: string) => values[name] ?? slot);

export const bullets = (lines: string[], empty = 'None recorded.'): string =>
  lines.length ? lines.map((line) => `- ${line}`).join('\n') : empty;

/** A file name for a title in any script. */
export const slug = (title: string): string =>
  [
    ...title
      .normalize('NFC')
      .toLowerCase()
      // Compiling Unicode's classes takes a starting hook some milliseconds.
      .replace(/^[ -~]*$/.test(title) ? /[^a-z0-9]+/g : /[^\p{L}\p{M}\p{N}]+/gu, '-'),
  ]
    .slice(0, 60)
    .join('')
    .replace(/^-|-$/g, '');

/** Shortens to at most `limit` UTF-16 units, at a word's end where one is near. */
export function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const head = text.slice(0, Math.max(0, limit - 1)).replace(/[\ud800-\udbff]$/, '');
  const space = head.lastIndexOf(' ');
  return `${space > limit * 0.8 ? head.slice(0, space) : head}…`;
}

/** Keeps both ends: a long message often closes with its point, and output with its error. */
export function clipMiddle(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const tail = text.slice(-Math.floor(limit / 3)).replace(/^\S{0,30}\s|^[\udc00-\udfff]/, '');
  return `${clip(text, limit - tail.length - 1)}\n${tail}`;
}

export const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert + text.slice(to);

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

/** The first `limit` names, and how many were left out. */
export function listSome(names: string[], limit: number): string {
  const rest = names.length - limit;
  return names.slice(0, limit).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** The start of a session's id, which commands accept. Codex ids begin with the time, so they need more of it. */
export const shortId = (id: string): string =>
  id.slice(0, /^[\da-f]{8}-[\da-f]{4}-7/.test(id) ? 13 : /^[\da-f]{8}-/.test(id) ? 8 : 40);

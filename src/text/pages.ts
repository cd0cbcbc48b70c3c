import { UsageError } from '../errors.ts';

/** Claude Code shows a model 30,000 characters of a command's output. Bytes are counted, since other hosts do. */
export const PAGE = 28_000;

export interface Page<T> {
  items: T[];
  page: number;
  pages: number;
}

export function pageOf<T>(items: T[], textOf: (item: T) => string, page = 1, most = PAGE): Page<T> {
  const pages: T[][] = [[]];
  let room = most;
  for (const item of items) {
    const size = new TextEncoder().encode(textOf(item)).length + 1;
    if (size > room && room < most) {
      pages.push([]);
      room = most;
    }
    room -= size;
    pages.at(-1)?.push(item);
  }
  const chosen = pages[page - 1];
  if (!chosen) throw new UsageError(`There is no page ${page}: the last is ${pages.length}.`);
  return { items: chosen, page, pages: pages.length };
}

import { UsageError } from '../errors.ts';

/** Claude Code shows a model 30,000 characters of a command's output. Bytes are counted, which is safe for every host. */
export const PAGE = 28_000;

export interface Page<T> {
  items: T[];
  page: number;
  pages: number;
}

export function pageOf<T>(items: T[], textOf: (item: T) => string, page = 1): Page<T> {
  const pages: T[][] = [[]];
  let room = PAGE;
  for (const item of items) {
    const size = new TextEncoder().encode(textOf(item)).length + 1;
    if (size > room && room < PAGE) {
      pages.push([]);
      room = PAGE;
    }
    room -= size;
    pages.at(-1)?.push(item);
  }
  const chosen = pages[page - 1];
  if (!chosen) throw new UsageError(`There is no page ${page}: the last is ${pages.length}.`);
  return { items: chosen, page, pages: pages.length };
}

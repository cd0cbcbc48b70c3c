import { inline } from './plain.ts';

interface StatusLine {
  work?: string;
  next?: string;
  failing?: string;
  /** How full the context is, in percent. */
  used?: number | null;
}

const SEPARATOR = ' · ';
const SHORTEST_STEP = 16;

/** The next step takes the room that the other parts leave. */
export function statusLineText({ work, next, failing, used }: StatusLine, columns = 160): string {
  const after = [failing && `✗ ${failing}`, typeof used === 'number' && `context ${Math.round(used)}%`];
  const line = (step?: string): string =>
    inline([work, step && `next: ${step}`, ...after].filter(Boolean).join(SEPARATOR));
  const room = columns - line('…').length;
  return line(next && inline(next, Math.max(SHORTEST_STEP, room)));
}

import type { BriefingInput, Measure } from './input.ts';

/** A section's text within `room`, or nothing. `told` is the conversation, which it need not repeat. */
export type Section = (room: number, told: string) => string;

/** The text that `write` gives for the largest limit at which it fits. */
export function shrink(room: number, measure: Measure, largest: number, write: (limit: number) => string): string {
  for (let limit = largest; limit >= 40; limit = Math.floor(limit * 0.8)) {
    const text = write(limit);
    if (measure(text) <= room) return text;
  }
  return '';
}

export const titled = (title: string, lines: string[]): string =>
  lines.length ? [`## ${title}`, ...lines.map((line) => `- ${line}`)].join('\n') : '';

export interface List {
  title: string;
  /** Most important first, each shortened to about `limit`. */
  lines(limit: number): string[];
  /** The time of each line, for a list that is printed oldest first. */
  times?: number[];
  /** The subcommand that has what is cut. */
  rest: string;
  /** How many more there are than `lines` gives. */
  more?: number;
}

/** A titled list. When room is short, its lines are shortened first, and then the last ones go and are counted. */
export function listSection(
  { measure, command }: BriefingInput,
  { title, lines, times, rest, more = 0 }: List,
): Section {
  const inOrder = (shown: string[]): string[] =>
    times
      ? [...shown.entries()].sort(([a], [b]) => (times[a] ?? 0) - (times[b] ?? 0) || b - a).map(([, line]) => line)
      : shown;
  const write = (shown: string[], cut: number): string =>
    titled(title, [...inOrder(shown), ...(cut + more ? [`… ${cut + more} more: \`${command} ${rest}\``] : [])]);
  // A list may have hundreds of lines, and is tried at several sizes.
  const known = new Map<number, string[]>();
  return (room) => {
    let shown: string[] = [];
    for (const limit of [600, 300, 160]) {
      shown = known.get(limit) ?? lines(limit);
      known.set(limit, shown);
      if (measure(write(shown, 0)) <= Math.max(0, room)) return write(shown, 0);
    }
    let used = measure(write([], shown.length));
    const kept = shown.findIndex((line) => {
      used += measure(line) + 3;
      return used > room;
    });
    const text = write(shown.slice(0, kept), shown.length - kept);
    return measure(text) <= room ? text : '';
  };
}

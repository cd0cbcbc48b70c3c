import type { Measure } from '../selection/quote.ts';
import type { BriefingInput } from './input.ts';

export interface Section {
  /** The part of the budget that it may take before the dialogue gets its turn. */
  share: number;
  /** Its text within `room`, or nothing. */
  render(room: number): string;
}

/** The text that `write` gives for the largest limit at which it fits. */
export function shrink(room: number, measure: Measure, largest: number, write: (limit: number) => string): string {
  for (let limit = largest; limit >= 40; limit = Math.floor(limit * 0.8)) {
    const text = write(limit);
    if (measure(text) <= room) return text;
  }
  return '';
}

export interface List {
  title: string;
  share: number;
  /** Most important first, each shortened to about `limit`. */
  lines(limit: number): string[];
  /** The subcommand that has what is cut. */
  rest: string;
  /** How many more there are than `lines` gives. */
  more?: number;
}

/** A titled list. When room is short, its lines are shortened first, and then the last ones go. */
export function listSection(
  { measure, command }: BriefingInput,
  { title, share, lines, rest, more = 0 }: List,
): Section {
  const write = (shown: string[], cut: number): string =>
    [
      `## ${title}`,
      ...shown.map((line) => `- ${line}`),
      ...(cut + more ? [`- … ${cut + more} more: \`${command} ${rest}\``] : []),
    ].join('\n');
  return {
    share,
    render(room) {
      let shown: string[] = [];
      for (const limit of [600, 300, 160]) {
        shown = lines(limit);
        if (!shown.length && !more) return '';
        if (measure(write(shown, 0)) <= room) return write(shown, 0);
      }
      let used = measure(write([], shown.length));
      const kept = shown.findIndex((line) => {
        used += measure(line) + 3;
        return used > room;
      });
      const text = write(shown.slice(0, kept), shown.length - kept);
      return measure(text) <= room ? text : '';
    },
  };
}

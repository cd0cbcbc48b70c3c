import type { Report } from '../commands/define.ts';
import { plain } from '../text/plain.ts';
import type { Streams } from './terminal.ts';

const UNPRINTABLE = /[\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export function print({ stdout }: Streams, report: Report, json = false): void {
  // Stored and tracked text may hold anything, and must not drive the terminal.
  const shown = report.exact ? report.text : `${plain(report.text)}\n`;
  stdout.write(
    json
      ? `${JSON.stringify(report.data, null, 2).replace(UNPRINTABLE, escaped)}\n`
      : stdout.isTTY && !process.env.NO_COLOR && !report.exact
        ? coloured(shown)
        : shown,
  );
}

const coloured = (shown: string): string =>
  shown
    .replace(/^#{1,2} .*/gm, '\x1b[1m$&\x1b[0m')
    .replace(/^✓|█+/gm, '\x1b[32m$&\x1b[0m')
    .replace(/^✗/gm, '\x1b[31m$&\x1b[0m');

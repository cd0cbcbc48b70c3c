import { clip } from '../text/clip.ts';
import { largePattern } from '../text/pattern.ts';
import { showsFailure } from './evidence.ts';

// These two are for lower-case text.
const CAUSE = largePattern(
  /\b(?:expected|received|actual|assert\w*|left|right|got)\b|\w(?:error|exception)\b|\berror\b|\bfatal\b|panic|^e {2}/,
);
const SIGN = largePattern(
  /fail|not ok|[✗✘×●]|cannot|can't|could not|not found|denied|refused|rejected|conflict|unused|missing|invalid|\w:\d+/,
);
const NOISE = largePattern(
  /^(?:Exit code \d+|at |node:|> |npm (?:ERR!|error) (?:code|path|A complete)|ELIFECYCLE|(?:duration_ms|failureType|stack|operator|name|code):|# Subtest|ok \d|[✓✔])|node_modules|node:internal/,
);
export const COMMIT = /^\[[^\]\n]* ([0-9a-f]{7,40})\] (.+)$/m;
const LINES = 4;

/** The few lines of a command's output that say what happened, in their order. */
export function tellingLines(output: string): string {
  // TAP puts a test's message on the lines below `error: |-`.
  const unfolded = output.replace(/error: \|-\n\s*(.+)\n(?:\s*\n\s*(.+))?/g, 'error: $1 $2\n');
  const lines = [
    ...new Set(
      unfolded.split('\n').map((line) =>
        clip(
          line
            .replace(/[─-▟⎯]+/g, ' ')
            .replace(/\s+/g, ' ')
            .trim(),
          220,
        ),
      ),
    ),
  ].filter((line) => /[^\s\-=_*|^~.]/.test(line) && !NOISE.test(line));
  const weigh = (line: string): number =>
    (COMMIT.test(line) ? 9 : 0) -
    // A line with a time of day is from a log, and tests that pass log errors too.
    (/\d:\d\d:\d\d/.test(line) ? 3 : 0) +
    (showsFailure(line) ? 2 : 0) +
    (CAUSE.test(line.toLowerCase()) ? 2 : 0) +
    (SIGN.test(line.toLowerCase()) ? 1 : 0);
  const weighed = lines.map((line, i) => ({ line, i, weight: weigh(line) })).filter(({ weight }) => weight > 0);
  if (!weighed.length) return lines.slice(-2).join('\n');
  // A build tool's own verdict says little: the cause is on the line above it.
  const above = weighed.length === 1 ? (weighed[0]?.i ?? 0) - 1 : -1;
  return [...weighed, ...(above < 0 ? [] : [{ line: lines[above] ?? '', i: above, weight: 0 }])]
    .sort((a, b) => b.weight - a.weight || a.i - b.i)
    .slice(0, LINES)
    .sort((a, b) => a.i - b.i)
    .map(({ line }) => line)
    .join('\n');
}

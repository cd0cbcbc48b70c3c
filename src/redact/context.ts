import { memo } from '../text/memo.ts';
import { isStandIn } from './values.ts';

/** `pattern` captures what comes before the secret, then the secret. A text without a `hint`, in lower case, is spared it. */
export interface Context {
  hint: string;
  pattern: RegExp;
  accepts?: (value: string) => boolean;
}

/** Masks secrets in these contexts. One scan finds the hints, since even a small pattern takes longer to compile. */
export function maskerFor(contexts: Context[], mask: string): (text: string) => string {
  // Longest first, so that a hint that is found holds every other one that starts at its place.
  const words = [...new Set(contexts.flatMap(({ hint }) => hint.split('|')))].sort((a, b) => b.length - a.length);
  const anyHint = new RegExp(words.join('|').replace(/[$(-+.?[-^{}]/g, '\\$&'), 'g');
  const hintedBy = memo(words.length, (found) =>
    contexts.filter(({ hint }) => hint.split('|').some((word) => found.includes(word))),
  );
  return (text) => {
    const lower = text.toLowerCase();
    const found = new Set<string>();
    for (let match = anyHint.exec(lower); match; match = anyHint.exec(lower)) {
      found.add(match[0]);
      anyHint.lastIndex = match.index + 1;
    }
    if (!found.size) return text;
    const hinted = [...found].flatMap(hintedBy);
    return contexts
      .filter((context) => hinted.includes(context))
      .reduce(
        (current, { pattern, accepts }) =>
          current.replace(pattern, (whole, before: string, value: string) =>
            isStandIn(value.replace(/^["'`]|["'`]$/g, '')) || accepts?.(value) === false ? whole : before + mask,
          ),
        text,
      );
  };
}

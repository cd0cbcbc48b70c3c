import { isStandIn } from './values.ts';

/** `pattern` captures what comes before the secret, then the secret. A text without a `hint`, in lower case, is spared it. */
export interface Context {
  hint: string;
  words?: string[];
  pattern: RegExp;
  accepts?: (value: string) => boolean;
}

/** Whether a lower-case text has one of the words in `a|b|c`. Even a small pattern takes longer to compile. */
function hasHint(lower: string, context: Context): boolean {
  context.words ??= context.hint.split('|');
  for (const word of context.words) if (lower.includes(word)) return true;
  return false;
}

export function maskInContexts(text: string, contexts: Context[], mask: string): string {
  const lower = text.toLowerCase();
  return contexts
    .filter((context) => hasHint(lower, context))
    .reduce(
      (current, { pattern, accepts }) =>
        current.replace(pattern, (whole, before: string, value: string) =>
          isStandIn(value.replace(/^["'`]|["'`]$/g, '')) || accepts?.(value) === false ? whole : before + mask,
        ),
      text,
    );
}

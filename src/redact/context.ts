import { isStandIn } from './values.ts';

/** `pattern` captures what comes before the secret, then the secret. `hint` spares compiling it for most texts. */
export interface Context {
  hint: RegExp;
  pattern: RegExp;
  accepts?: (value: string) => boolean;
}

export function maskInContexts(text: string, contexts: Context[], mask: string): string {
  return contexts.reduce(
    (current, { hint, pattern, accepts }) =>
      hint.test(current)
        ? current.replace(pattern, (whole, before: string, value: string) =>
            isStandIn(value.replace(/^["'`]|["'`]$/g, '')) || accepts?.(value) === false ? whole : before + mask,
          )
        : current,
    text,
  );
}

import { memo } from '../text/memo.ts';
import { plain } from '../text/plain.ts';
import { maskAssignments } from './assignments.ts';
import { maskerFor } from './context.ts';
import { maskPairs } from './pairs.ts';
import { maskPrivate, maskPrivateToEnd } from './private.ts';
import { PROSE } from './prose.ts';
import { PRIVATE_KEY, VENDOR_TOKEN } from './shapes.ts';
import { maskStoredValues, SYNTAX } from './syntax.ts';

export const MASK = '[REDACTED]';

export type Redactor = (text: string) => string;

const maskSyntax = maskerFor(SYNTAX, MASK);
const maskProse = maskerFor(PROSE, MASK);

function maskShapes(text: string): string {
  const keyless = text.includes('PRIVATE KEY')
    ? text.replace(PRIVATE_KEY, (block) => (/[A-Za-z0-9+/]{16}/.test(block) ? MASK : block))
    : text;
  if (!/(?<![\w-])[\w-]{16}/.test(keyless)) return keyless;
  return keyless.replace(VENDOR_TOKEN, (token) => (/x{8}|X{8}|your/.test(token) ? token : MASK));
}

/** Best effort: masks secrets known by shape or by context. Escapes go first, since one can split a secret. */
export const redact: Redactor = memo(500, (text) =>
  [maskPrivate, maskShapes, maskSyntax, maskStoredValues, maskPairs, maskAssignments, maskProse].reduce(
    (masked, next) => next(masked, MASK),
    plain(text),
  ),
);

/** Goes before the redactor for whatever the person typed: there, an unclosed `<private>` hides the rest. */
export const withoutPrivate = (typed: string): string => maskPrivateToEnd(plain(typed), MASK);

import { memo } from '../text/memo.ts';
import { plain } from '../text/plain.ts';
import { maskAssignments } from './assignments.ts';
import { maskInContexts } from './context.ts';
import { PROSE } from './prose.ts';
import { PRIVATE_KEY, VENDOR_TOKEN } from './shapes.ts';
import { SYNTAX } from './syntax.ts';

export const MASK = '[REDACTED]';

export type Redactor = (text: string) => string;

function maskShapes(text: string): string {
  const keyless = text.includes('PRIVATE KEY')
    ? text.replace(PRIVATE_KEY, (block) => (/[A-Za-z0-9+/]{16}/.test(block) ? MASK : block))
    : text;
  if (!/[\w-]{16}/.test(keyless)) return keyless;
  return keyless.replace(VENDOR_TOKEN, (token) => (/x{8}|X{8}|your/.test(token) ? token : MASK));
}

/** Best effort: masks secrets known by shape or by context. Escapes go first, since one can split a secret. */
export const redact: Redactor = memo(500, (text) =>
  maskInContexts(maskAssignments(maskInContexts(maskShapes(plain(text)), SYNTAX, MASK), MASK), PROSE, MASK),
);

import type { SpecSummary } from '../specs/spec.ts';
import { inline } from '../text/plain.ts';

const WIDTH = 10;

function bar(share: number): string {
  const filled = Math.floor(Math.min(1, share) * WIDTH);
  return '█'.repeat(filled) + '░'.repeat(WIDTH - filled);
}

export const gauge = (ratio: number): string => `${bar(ratio)} ${Math.round(ratio * 100)}%`;

export function specProgress({ name, status, statusText, done, total, next }: SpecSummary): string {
  const state = status === 'other' ? inline(statusText ?? 'no status', 24) : status;
  return `${bar(total ? done / total : 0)} ${done}/${total}  ${inline(name, 60)}  ${state}${next && status !== 'COMPLETE' ? `  next: ${inline(next, 60)}` : ''}`;
}

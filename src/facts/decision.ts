import * as z from 'zod/mini';
import { maybeText } from '../journal/records.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { parseTime } from '../text/time.ts';
import type { Fact } from './fact.ts';

export const CATEGORIES = ['architectural', 'technical', 'process', 'tooling'] as const;
export const IMPACTS = ['high', 'medium', 'low'] as const;

export const Decision = lazySchema(() =>
  z.object({
    id: z.string(),
    timestamp: z.string(),
    decision: z.string(),
    rationale: z.string(),
    alternatives: z.array(z.string()),
    category: z.string(),
    impact: z.string(),
    revisit_trigger: maybeText,
    supersedes: maybeText,
    /** The tracked file that it was read from. */
    shared: maybeText,
  }),
);
export type Decision = z.infer<typeof Decision>;

export const searchableText = ({ decision, rationale, alternatives }: Decision): string =>
  [decision, rationale, ...alternatives].join('\n');

/** One entry per id, oldest first. A later entry wins, so a shared file's edits show. */
export const mergeDecisions = (decisions: Decision[]): Decision[] =>
  [...new Map(decisions.map((decision) => [decision.id, decision])).values()].sort((a, b) =>
    a.timestamp < b.timestamp ? -1 : Number(a.timestamp > b.timestamp),
  );

export function activeDecisions(decisions: Decision[]): Decision[] {
  const superseded = new Set(decisions.map((decision) => decision.supersedes));
  return decisions.filter((decision) => !superseded.has(decision.id));
}

/** A decision that was a mistake has no successor, so it supersedes itself. */
export const isWithdrawnDecision = ({ id, supersedes }: Decision): boolean => id === supersedes;

/** A date that was written without a time means that day, wherever it is read. */
export const decidedAt = ({ timestamp }: Pick<Decision, 'timestamp'>): number =>
  parseTime(timestamp) && parseTime(timestamp.replace(/T00:00:00\.000Z$/, 'T12:00:00'));

export const decisionToFact = ({ timestamp, decision, shared: _shared, ...pinned }: Decision, key: string): Fact => ({
  key,
  at: parseTime(timestamp),
  kind: 'decision',
  text: decision,
  scope: 'repo',
  source: 'saved',
  pinned,
});

import type { Decision } from './decision.ts';
import type { IsWithdrawn } from './withdrawals.ts';
import { WITHDRAWN, withoutWithdrawnText } from './withdrawn.ts';

/** What a part of a decision is withdrawn as. It has the id, so that withdrawing another item never alters a decision. */
export const partKey = ({ id }: Decision, text: string): string => `${id} ${text}`;

/** A decision without the withdrawn parts of its reasons. A superseded one may have lost its own text too. */
export function withoutWithdrawnParts(decision: Decision, isWithdrawn: IsWithdrawn): Decision {
  const scrub = (text: string): string => withoutWithdrawnText(isWithdrawn, text);
  return {
    ...decision,
    decision: isWithdrawn(decision.decision) ? WITHDRAWN : decision.decision,
    rationale: scrub(decision.rationale),
    alternatives: decision.alternatives.map(scrub).filter(Boolean),
    revisit_trigger: scrub(decision.revisit_trigger ?? '') || undefined,
  };
}

import * as z from 'zod/mini';
import type { Project } from '../store/project.ts';
import { factLog, openStore } from '../store/store.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { iso } from '../text/time.ts';
import { Decision, decisionToFact, mergeDecisions } from './decision.ts';
import { partKey, withoutWithdrawnParts } from './decision-parts.ts';
import { type Fact, newKey } from './fact.ts';
import type { FactLog } from './log.ts';
import { withdrawalHash } from './withdrawals.ts';

const SharedCopy = lazySchema(() => z.object({ decisions: z.array(Decision) }));
const SHARED_COPY = 'shared-decisions.json';

export const decisionFacts = (log: FactLog): Fact[] => log.facts('"pinned":{').sort((a, b) => a.at - b.at);

/** A fact as a decision, if it is one, without the withdrawn parts of its reasons. */
export function toDecision(log: FactLog, fact: Fact): Decision | undefined {
  if (!fact.pinned) return undefined;
  const { id, supersedes, ...rest } = fact.pinned;
  const decision = {
    id,
    timestamp: iso(fact.at),
    decision: fact.text,
    ...rest,
    supersedes: log.stands(fact) ? supersedes : id,
  };
  if (!log.withdrawalStamp) return decision;
  return withoutWithdrawnParts(decision, (part) => log.naming(withdrawalHash(partKey(decision, part))).length > 0);
}

/** The decisions pinned on this machine, for all the repository's work trees. Of those with one id, the last counts. */
export function pinnedDecisions(project: Project): Decision[] {
  const log = factLog(project);
  const isCleared = ({ key }: Fact): boolean => log.naming(key).some(({ reason }) => reason === 'cleared');
  return mergeDecisions(decisionFacts(log).flatMap((fact) => (isCleared(fact) ? [] : (toDecision(log, fact) ?? []))));
}

/** `work` is a member of the piece of work that it was made in. */
export const pin = (project: Project, decision: Decision, work?: string): void =>
  openStore(project).facts.add([{ ...decisionToFact(decision, newKey()), work }]);

/** Shared decisions as last read. Stop needs them for SESSION.md, and cannot afford a YAML parser. */
export const copiedSharedDecisions = (project: Project): Decision[] =>
  project.own.read(SHARED_COPY, SharedCopy)?.decisions ?? [];

export function copySharedDecisions(project: Project, decisions: Decision[]): void {
  const known = copiedSharedDecisions(project);
  if (JSON.stringify(known) !== JSON.stringify(SharedCopy.parse({ decisions }).decisions)) {
    project.tryInUserFolder(() => project.own.write(SHARED_COPY, { decisions }));
  }
}

import * as z from 'zod/mini';
import type { Project } from '../store/project.ts';
import { repositoryFolder } from '../store/project.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { iso, parseTime } from '../text/time.ts';
import { Decision, isWithdrawnDecision, mergeDecisions } from './decision.ts';
import { partKey, withoutWithdrawnParts } from './decision-parts.ts';
import { MirroredLog } from './mirrored-log.ts';
import { readHashedWithdrawals } from './withdrawals.ts';
import { nothingWithdrawn } from './withdrawn.ts';

/** Drops every earlier decision, in other work trees' copies too. */
const Erasure = lazySchema(() => z.object({ erasedAt: z.string() }));
const Entry = lazySchema(() => z.union([Decision, Erasure]));
type Entry = z.infer<typeof Entry>;

const SharedCopy = lazySchema(() => z.object({ decisions: z.array(Decision) }));
const SHARED_COPY = 'shared-decisions.json';

const decisionLog = (project: Project, repositoryKey = project.repositoryKey): MirroredLog<Entry> =>
  new MirroredLog(project, 'decisions.jsonl', repositoryFolder(repositoryKey), Entry);

function survivorsOf(entries: Entry[]): (entry: Entry) => entry is Decision {
  const erasedAt =
    entries
      .flatMap((entry) => ('erasedAt' in entry ? [entry.erasedAt] : []))
      .sort()
      .at(-1) ?? '';
  return (entry): entry is Decision => 'id' in entry && entry.timestamp > erasedAt;
}

/** The decisions pinned on this machine, for all the repository's work trees. */
export function pinnedDecisions(project: Project, repositoryKey?: string): Decision[] {
  const entries = decisionLog(project, repositoryKey).read();
  const decisions = mergeDecisions(entries.filter(survivorsOf(entries)));
  const isWithdrawn = decisions.length ? readHashedWithdrawals(project) : nothingWithdrawn;
  if (isWithdrawn === nothingWithdrawn) return decisions;
  return decisions.map((decision) =>
    withoutWithdrawnParts(decision, (text) => isWithdrawn(partKey(decision, text), parseTime(decision.timestamp))),
  );
}

/** Adds another machine's decisions, and its withdrawals and amendments of ours. Returns how many are new. */
export function mergeDecisionsFrom(project: Project, decisions: Decision[]): number {
  const ours = new Map(pinnedDecisions(project).map((decision) => [decision.id, decision]));
  const survives = survivorsOf(decisionLog(project).read());
  const fresh = decisions.filter((decision) => survives(decision) && !ours.has(decision.id));
  for (const decision of fresh) pin(project, { ...decision, shared: undefined });
  for (const theirs of decisions) {
    const own = ours.get(theirs.id);
    const isLater =
      own &&
      theirs.supersedes &&
      own.supersedes !== theirs.supersedes &&
      (isWithdrawnDecision(theirs) || !own.supersedes);
    if (isLater) pin(project, { ...own, supersedes: theirs.supersedes });
  }
  return fresh.filter((decision) => !isWithdrawnDecision(decision)).length;
}

export const pin = (project: Project, decision: Decision): void => decisionLog(project).add(decision);

export const syncDecisions = (project: Project): void => decisionLog(project).sync(survivorsOf);

export const eraseDecisions = (project: Project): void => decisionLog(project).replace([{ erasedAt: iso(Date.now()) }]);

/** Shared decisions as last read. Stop needs them for SESSION.md, and cannot afford a YAML parser. */
export const copiedSharedDecisions = (project: Project): Decision[] =>
  project.own.read(SHARED_COPY, SharedCopy)?.decisions ?? [];

export function copySharedDecisions(project: Project, decisions: Decision[]): void {
  const known = copiedSharedDecisions(project);
  if (JSON.stringify(known) !== JSON.stringify(SharedCopy.parse({ decisions }).decisions)) {
    project.tryInUserFolder(() => project.own.write(SHARED_COPY, { decisions }));
  }
}

import { randomBytes } from 'node:crypto';
import { decisionLine } from '../briefing/labels.ts';
import { Failure, UsageError } from '../errors.ts';
import { activeDecisions, type Decision, decidedAt, isWithdrawnDecision, searchableText } from '../facts/decision.ts';
import { copySharedDecisions, pin, pinnedDecisions } from '../facts/pinned.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { allDecisions, share, sharedDecisions } from '../facts/shared-decisions.ts';
import { knownProjects, Project } from '../store/project.ts';
import { tryStat } from '../system/files.ts';
import { readPeriod } from '../text/period.ts';
import { inline } from '../text/plain.ts';
import { shellWord } from '../text/quoting.ts';
import { iso, parseTime } from '../text/time.ts';
import { contains, contentWords, coverage, isSimilar } from '../text/words.ts';
import type { CommandContext } from '../work/caller.ts';
import { refuseLong } from './save.ts';

export { CATEGORIES, IMPACTS } from '../facts/decision.ts';

export interface DecisionInput {
  decision: string;
  why?: string;
  rejected?: string[];
  category?: string;
  impact?: string;
  revisit?: string;
  supersedes?: string;
  share?: boolean;
}

export interface DecisionResult extends Decision {
  /** Set when a standing decision says nearly the same, with the command that supersedes it. */
  warning?: string;
  total: number;
}

function supersededBy(decisions: Decision[], given: string | undefined, command: string): Decision | undefined {
  if (given === undefined) return undefined;
  const matches = decisions.filter(({ id }) => id === given || (given.length > 2 && id.startsWith(given)));
  if (matches.length === 1) return matches[0];
  throw new Failure(
    `${matches.length ? 'Several decisions have' : 'No decision has'} the id "${inline(given, 40)}". \`${command} decisions\` lists them.`,
  );
}

const includes = (whole: string, part: string): boolean => contentWords(part).length > 2 && coverage(part, whole) === 1;
const isNearTwin = (a: string, b: string): boolean => isSimilar(a, b, 0.6) || includes(a, b) || includes(b, a);

export function decide({ project, command }: CommandContext, given: DecisionInput): DecisionResult {
  if (!given.decision.trim()) throw new UsageError('The decision is empty.');
  for (const text of [given.decision, given.why, given.revisit, given.rejected?.join('')]) refuseLong(text, 'text');
  const clean = (text: string): string => project.redact(text).trim();
  const known = allDecisions(project);
  const old = supersededBy(known, given.supersedes, command);
  // Repeating a decision word for word, to add --supersedes or --share, amends it and makes no second one.
  const same =
    old || given.share
      ? activeDecisions(known).findLast(
          (other) =>
            other !== old &&
            !other.shared &&
            inline(other.decision) === inline(clean(given.decision)) &&
            !(old && other.supersedes),
        )
      : undefined;
  const decision: Decision = {
    id: same?.id ?? `d${randomBytes(4).toString('hex').slice(1)}`,
    timestamp: iso(Date.now()),
    decision: clean(given.decision),
    rationale: clean(given.why ?? same?.rationale ?? ''),
    alternatives: (given.rejected ?? same?.alternatives ?? []).map(clean),
    category: given.category ?? same?.category ?? 'technical',
    impact: given.impact ?? same?.impact ?? 'medium',
    revisit_trigger: given.revisit ? clean(given.revisit) : same?.revisit_trigger,
    supersedes: old?.id ?? same?.supersedes,
  };
  const shared = given.share ? share(project, decision) : undefined;
  pin(project, decision);
  copySharedDecisions(project, sharedDecisions(project));
  refreshSessionFile(project);

  const others = activeDecisions([...known, decision]).filter(({ id }) => id !== decision.id);
  const twin = others.findLast((other) => isNearTwin(other.decision, decision.decision));
  const warning = twin
    ? `This is close to ${twin.id}, "${inline(twin.decision, 100)}". If it replaces that one: ${command} decide ${shellWord(inline(decision.decision))} --supersedes ${shellWord(twin.id)}`
    : old?.shared && !shared
      ? `${old.id} is shared, and this one is not, so teammates still get the old one. Repeat it with --share.`
      : undefined;
  return { ...decision, shared, warning, total: others.length + 1 };
}

export interface DecisionQuery {
  query?: string;
  category?: string;
  since?: string;
  all?: boolean;
  allProjects?: boolean;
  /** With `all`, also those that `forget` withdrew. No search shows them. */
  withdrawn?: boolean;
}

export type ListedDecision = Decision & { workspace: string; superseded_by?: string };

function listedIn(project: Project, decisions: Decision[], all = false): ListedDecision[] {
  return (all ? decisions : activeDecisions(decisions)).map((decision) => ({
    ...decision,
    workspace: project.name,
    superseded_by: decisions.find(({ supersedes }) => supersedes === decision.id)?.id,
  }));
}

/** Decisions, oldest first. A query matches the decision, its reason and the rejected options. */
export function listDecisions(
  project: Project | undefined,
  { query, category, since, all, allProjects, withdrawn }: DecisionQuery,
): ListedDecision[] {
  const from = readPeriod({ since }, Date.now()).since;
  const everywhere = (): ListedDecision[] =>
    knownProjects().flatMap(({ root, repository }) => {
      const other = new Project(root);
      return listedIn(other, tryStat(root) ? allDecisions(other) : pinnedDecisions(other, repository), all);
    });
  const listed = [
    ...(allProjects ? everywhere() : []),
    ...(project ? listedIn(project, allDecisions(project), all) : []),
  ];
  const matches = (text: string): boolean =>
    !query || contains(text, query) || (contentWords(query).length > 0 && coverage(query, text) === 1);
  return [...new Map(listed.map((decision) => [decision.id, decision])).values()]
    .filter(
      (decision) =>
        (!isWithdrawnDecision(decision) || (withdrawn && !query)) &&
        (!category || decision.category === category) &&
        decidedAt(decision) >= from &&
        matches(searchableText(decision)),
    )
    .sort((a, b) => parseTime(a.timestamp) - parseTime(b.timestamp));
}

export function renderDecisions(decisions: ListedDecision[], withProject = false): string {
  const lines = decisions.map((decision) => {
    const { workspace, category, impact, revisit_trigger: revisit, superseded_by: successor } = decision;
    const facts = [
      withProject && workspace,
      category,
      `${impact} impact`,
      revisit && `revisit: ${revisit}`,
      successor && (successor === decision.id ? 'withdrawn' : `superseded by ${successor}`),
    ];
    return `${decisionLine(decision, 6000)}\n    ${inline(facts.filter(Boolean).join('; '))}`;
  });
  return lines.join('\n') || 'No decisions match.';
}

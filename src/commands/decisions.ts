import { decisionLine } from '../briefing/labels.ts';
import {
  activeDecisions,
  CATEGORIES,
  type Decision,
  decidedAt,
  isWithdrawnDecision,
  searchableText,
} from '../facts/decision.ts';
import { pinnedDecisions } from '../facts/pinned.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { matchQuery } from '../search/decisions.ts';
import { Project } from '../store/project.ts';
import { knownProjects } from '../store/projects.ts';
import { tryStat } from '../system/files.ts';
import { readPeriod } from '../text/period.ts';
import { inline } from '../text/plain.ts';
import { parseTime } from '../text/time.ts';
import { defineCommand } from './define.ts';
import { flag, oneOf, text } from './options.ts';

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
    knownProjects().flatMap(({ root }) => {
      const other = new Project(root);
      return listedIn(other, tryStat(root) ? allDecisions(other) : pinnedDecisions(other), all);
    });
  const listed = [
    ...(allProjects ? everywhere() : []),
    ...(project ? listedIn(project, allDecisions(project), all) : []),
  ];
  const matches = query ? matchQuery(query) : (): boolean => true;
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

export const decisionsCommand = defineCommand({
  usage: 'decisions [query...]',
  description: 'List or search decisions, their reasons and rejected options',
  example: 'decisions database --since 2026-01-01',
  options: {
    category: oneOf('only this kind', CATEGORIES),
    since: text('only from this date (2026-03-31) or this many days (7d)', '<date>'),
    all: flag('superseded ones too'),
    allProjects: flag('those of every project'),
  },
  run({ context, args, options }) {
    const data = listDecisions(context.project, { ...options, query: args.join(' '), withdrawn: true });
    return { data, text: renderDecisions(data, options.allProjects) };
  },
});

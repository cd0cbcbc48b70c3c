import { messageOf } from '../errors.ts';
import { activeDecisions } from '../facts/decision.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { applyOverridesToSummary } from '../facts/shown.ts';
import { knownProjects, Project } from '../store/project.ts';
import { recentSummaries } from '../store/session-index.ts';
import { tryStat } from '../system/files.ts';
import { iso } from '../text/time.ts';

export interface ProjectSummary {
  name: string;
  path: string;
  sessions: number;
  decisions: number;
  lastActive: string | null;
  task: string | null;
}

export function projects(): ProjectSummary[] {
  const summaries = knownProjects()
    .filter(({ root }) => tryStat(root))
    .flatMap(({ root }): ProjectSummary[] => {
      const project = new Project(root);
      const base = {
        name: project.name,
        path: root,
        sessions: project.memory.list('sessions').length,
        decisions: 0,
        lastActive: null,
        task: null,
      };
      try {
        const summaries = recentSummaries(project);
        const summary = summaries.find(({ real }) => real) ?? summaries[0];
        const decisions = activeDecisions(allDecisions(project)).length;
        if (!summary) return decisions ? [{ ...base, decisions }] : [];
        return [
          {
            ...base,
            decisions,
            lastActive: iso(summary.lastAt),
            task: applyOverridesToSummary(project, summary).title,
          },
        ];
      } catch (error) {
        return [{ ...base, task: `unreadable: ${messageOf(error)}` }];
      }
    });
  return summaries.sort((a, b) => (b.lastActive ?? '').localeCompare(a.lastActive ?? ''));
}

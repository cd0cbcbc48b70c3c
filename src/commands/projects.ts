import { messageOf } from '../errors.ts';
import { activeDecisions } from '../facts/decision.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { Project } from '../store/project.ts';
import { knownProjects } from '../store/projects.ts';
import { tryStat } from '../system/files.ts';
import { count } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { ago, iso, parseTime } from '../text/time.ts';
import { listPieces } from '../work/pieces.ts';
import { defineCommand } from './define.ts';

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
        const pieces = listPieces(project).filter((piece) => piece.head.place.root === root);
        const piece = pieces.find(({ head }) => head.real) ?? pieces[0];
        const decisions = activeDecisions(allDecisions(project)).length;
        if (!piece) return decisions ? [{ ...base, decisions }] : [];
        return [
          {
            ...base,
            decisions,
            lastActive: iso(piece.lastAt),
            task: piece.summary.title,
          },
        ];
      } catch (error) {
        return [{ ...base, task: `unreadable: ${messageOf(error)}` }];
      }
    });
  return summaries.sort((a, b) => (b.lastActive ?? '').localeCompare(a.lastActive ?? ''));
}

export const projectsCommand = defineCommand({
  usage: 'projects',
  description: 'List every project with memory',
  example: 'projects',
  run() {
    const data = projects();
    const lines = data.map(({ name, path, sessions, lastActive, task }) =>
      [
        name,
        path,
        count(sessions, 'session'),
        lastActive && ago(parseTime(lastActive), Date.now()),
        task && inline(task, 60),
      ]
        .filter(Boolean)
        .join('  '),
    );
    return { data, text: lines.join('\n') || 'No project has memory yet.' };
  },
});

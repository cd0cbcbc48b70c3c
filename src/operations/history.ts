import { standing } from '../decisions/decision.ts';
import { allDecisions } from '../decisions/shared.ts';
import { Failure, messageOf } from '../errors.ts';
import type { Change } from '../git/git.ts';
import { titleOf } from '../session/requests.ts';
import { isRealWork, type State } from '../session/state.ts';
import { allSessions } from '../store/archive.ts';
import { newestFirst, recentCards } from '../store/cards.ts';
import { knownProjects, Project } from '../store/project.ts';
import type { Session } from '../store/session.ts';
import { statOf } from '../system/files.ts';
import { inline } from '../text/plain.ts';
import { iso } from '../text/time.ts';
import { standingOf } from './gather.ts';
import type { Scope } from './scope.ts';
import { sessionToRead } from './subject.ts';
import { viewOf, viewOfCard } from './view.ts';

export interface SessionSummary {
  id: string;
  task: string;
  host: string;
  lastActive: string;
  state: string;
  branch: string | null;
  turns: number;
  files: string[];
  realWork: boolean;
}

export const summaryOf = (state: State): SessionSummary => ({
  id: state.id,
  task: inline(titleOf(state), 300),
  host: state.source,
  lastActive: iso(state.lastAt),
  state: state.source === 'cli' ? 'saved' : standingOf(state),
  branch: state.branch ?? null,
  turns: state.turn,
  files: state.files.map(({ path }) => path).reverse(),
  realWork: isRealWork(state),
});

/** Runs `use` on each session within reach. One that cannot be read is named in a warning, and the others still count. */
export function eachSession<T>(project: Project, use: (session: Session) => T, limit = Number.POSITIVE_INFINITY): T[] {
  return allSessions(project)
    .slice(0, limit)
    .flatMap((session) => {
      try {
        return [use(session.load())];
      } catch (error) {
        project.warn(messageOf(error));
        return [];
      }
    });
}

export const history = ({ project }: Scope, limit?: number): SessionSummary[] =>
  newestFirst(
    eachSession(project, ({ state }) => ({ lastAt: state.lastAt, summary: summaryOf(viewOf(project, state)) })),
  )
    .slice(0, limit)
    .map(({ summary }) => summary);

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
    .filter(({ root }) => statOf(root))
    .flatMap(({ root }): ProjectSummary[] => {
      const project = new Project(root);
      const summary = {
        name: project.name,
        path: root,
        sessions: project.memory.list('sessions').length,
        decisions: 0,
        lastActive: null,
        task: null,
      };
      try {
        const cards = recentCards(project);
        const card = cards.find(({ real }) => real) ?? cards[0];
        const decisions = standing(allDecisions(project)).length;
        if (!card) return decisions ? [{ ...summary, decisions }] : [];
        return [{ ...summary, decisions, lastActive: iso(card.lastAt), task: viewOfCard(project, card).title }];
      } catch (error) {
        return [{ ...summary, task: `unreadable: ${messageOf(error)}` }];
      }
    });
  return summaries.sort((a, b) => (b.lastActive ?? '').localeCompare(a.lastActive ?? ''));
}

export interface Difference {
  session: string;
  since: string;
  branch: { before: string | null; now: string | null };
  commits: { sha: string; subject: string }[];
  stat: string[];
  uncommitted: Change[];
}

/** Git's changes since the session's last checkpoint. */
export function diff(scope: Scope): Difference {
  const { project } = scope;
  if (!project.repository) throw new Failure(`${project.root} is not in a git repository.`);
  const state = sessionToRead(scope)?.state;
  if (!state?.head) throw new Failure('There is no checkpoint with a commit to compare with yet.');
  const commits = project.git.commitsSince(state.head);
  if (!commits)
    throw new Failure(
      `Git cannot compare with ${state.head.slice(0, 7)}, the commit at the checkpoint. It may have been rewritten and pruned.`,
    );
  return {
    session: state.id,
    since: state.head,
    branch: { before: state.branch ?? null, now: project.position().branch ?? null },
    commits: commits.map(({ sha, subject }) => ({ sha, subject })),
    stat: project.git.diffStat(state.head),
    uncommitted: project.git.changes() ?? [],
  };
}

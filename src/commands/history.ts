import type { CommandContext } from '../memory/context.ts';
import { eachSession } from '../memory/open.ts';
import { stateInBrief } from '../memory/session-md.ts';
import { sessionStatus } from '../memory/status.ts';
import { sessionTitle } from '../session/requests.ts';
import { isRealWork, type State } from '../session/state.ts';
import { newestFirst } from '../store/session-index.ts';
import { inline } from '../text/plain.ts';
import { iso } from '../text/time.ts';

export interface HistoryEntry {
  id: string;
  task: string;
  host: string;
  lastActive: string;
  state: string;
  branch: string | null;
  turns: number;
  files: string[];
  realWork: boolean;
  workTree: string | null;
}

export const toHistoryEntry = (state: State): HistoryEntry => ({
  id: state.id,
  task: inline(sessionTitle(state), 300),
  host: state.source,
  lastActive: iso(state.lastAt),
  state: state.source === 'cli' ? 'saved' : sessionStatus(state),
  branch: state.branch ?? null,
  turns: state.turn,
  files: state.files.map(({ path }) => path).reverse(),
  realWork: isRealWork(state),
  workTree: state.roots[0] ?? null,
});

export const history = ({ project }: CommandContext, limit?: number): HistoryEntry[] =>
  newestFirst(
    eachSession(project, ({ state, project: tree }) => ({
      lastAt: state.lastAt,
      summary: toHistoryEntry(stateInBrief(tree, state)),
    })),
  )
    .slice(0, limit)
    .map(({ summary }) => summary);

import { renderBriefing } from '../briefing/render.ts';
import { splitFileNote } from '../session/notes.ts';
import { titleOf } from '../session/requests.ts';
import { nextStepsOf, textsOf } from '../session/state.ts';
import { journalName } from '../store/journal.ts';
import type { Session } from '../store/session.ts';
import { readSessionFile } from '../store/session-file.ts';
import { snapshotName } from '../store/snapshot.ts';
import { HOUR, iso } from '../text/time.ts';
import { inputAbout } from './brief.ts';
import { projects } from './history.ts';
import { type Scope, scopeAt } from './scope.ts';
import { findSession, sessionToRead } from './subject.ts';

/** A session as fields, for clients that want more than the briefing's text. */
export interface Loaded {
  session_id: string;
  workspace: string;
  timestamp: string;
  phase: string;
  age_hours: number;
  operation: string | null;
  next_steps: string[];
  active_files: string[];
  decisions: string[];
  warnings: string[];
  handoff_markdown: string;
}

export function describeSession(scope: Scope, session: Session): Loaded {
  const input = inputAbout(scope, session);
  const { state } = input;
  const files = [
    ...textsOf(state, 'file').map((note) => splitFileNote(note).path),
    ...state.files.map(({ path }) => path),
  ];
  return {
    session_id: session.id,
    workspace: scope.project.name,
    timestamp: iso(state.lastAt),
    phase: titleOf(state),
    age_hours: Math.max(0, Math.round(((Date.now() - state.lastAt) / HOUR) * 10) / 10),
    operation: (state.account ?? state.lastReply)?.text ?? null,
    next_steps: nextStepsOf(state),
    active_files: [...new Set(files)],
    decisions: textsOf(state, 'decision'),
    warnings: textsOf(state, 'blocker'),
    handoff_markdown: renderBriefing(input),
  };
}

/** Every project with memory, the latest first. */
export const allScopes = (): Scope[] => projects().map(({ path }) => scopeAt(path));

/** The session with this id, or else the latest, from the first of `scopes` that has one. */
export function loadAmong(scopes: Scope[], id: string | undefined): { scope: Scope; loaded: Loaded } | undefined {
  for (const scope of scopes) {
    const session = id === undefined ? sessionToRead(scope) : findSession(scope, id, 'read');
    if (session) return { scope, loaded: describeSession(scope, session) };
  }
  return undefined;
}

export const savedPaths = ({ project }: Scope, id: string): { handoff_path: string; json_path: string } => ({
  handoff_path: project.memory.pathOf(readSessionFile(project, false)?.name ?? journalName(id)),
  json_path: project.memory.pathOf(snapshotName(id)),
});

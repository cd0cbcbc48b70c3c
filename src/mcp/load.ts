import { briefingInputFor } from '../briefing/gather.ts';
import { renderBriefing } from '../briefing/render.ts';
import { projects } from '../commands/projects.ts';
import type { SaveResult } from '../commands/save.ts';
import { splitFileNote } from '../facts/notes.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { journalName } from '../journal/journal.ts';
import type { Session } from '../journal/session.ts';
import { PAGE } from '../text/pages.ts';
import { HOUR, iso } from '../text/time.ts';
import { type CommandContext, contextAt } from '../work/caller.ts';
import { sessionTitle } from '../work/requests.ts';
import { findSession, resolveSession } from '../work/resolve.ts';
import { listNextSteps, noteTexts } from '../work/state.ts';
import type { ClientContext } from './toolbox.ts';

const LEAST_BRIEFING = 4000;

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

export function describeSession(context: CommandContext, session: Session): Loaded {
  const input = briefingInputFor(context, session);
  const { state } = input;
  const files = [
    ...noteTexts(state, 'file').map((note) => splitFileNote(note).path),
    ...state.files.map(({ path }) => path),
  ];
  const fields = {
    session_id: session.id,
    workspace: context.project.name,
    timestamp: iso(state.lastAt),
    phase: sessionTitle(state),
    age_hours: Math.max(0, Math.round(((Date.now() - state.lastAt) / HOUR) * 10) / 10),
    operation: (state.account ?? state.lastReply)?.text ?? null,
    next_steps: listNextSteps(state),
    active_files: [...new Set(files)],
    decisions: noteTexts(state, 'decision'),
    warnings: noteTexts(state, 'blocker'),
  };
  // The briefing has the room that the fields leave in one answer, less what JSON adds to its text.
  const left = (context.outputLimit ?? PAGE) - Buffer.byteLength(JSON.stringify(fields, null, 2));
  const outputLimit = Math.max(LEAST_BRIEFING, Math.floor(left * 0.9));
  return { ...fields, handoff_markdown: renderBriefing({ ...input, outputLimit }) };
}

/** Every project with memory, the latest first. */
export const allContexts = (): CommandContext[] => projects().map(({ path }) => contextAt(path));

/** The session with this id, or else the latest, from the first of `scopes` that has one. */
export function loadAmong(
  contexts: ClientContext[],
  id: string | undefined,
): { context: ClientContext; loaded: Loaded } | undefined {
  for (const context of contexts) {
    const session = id === undefined ? resolveSession(context, 'read') : findSession(context, id, 'read');
    if (session) return { context, loaded: describeSession({ ...context, named: id }, session) };
  }
  return undefined;
}

export const handoffPath = ({ project }: CommandContext, id: string): string =>
  project.memory.pathOf(readSessionFile(project, false)?.name ?? journalName(id));

/** Writes what a save kept as one JSON file, for a client that reads it back, and returns its path. */
export function writeSaved({ project }: CommandContext, { session, saved }: SaveResult): string {
  const name = `sessions/${session}/saved.json`;
  project.memory.write(name, { saved });
  return project.memory.pathOf(name);
}

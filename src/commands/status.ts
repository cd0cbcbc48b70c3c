import { briefingInputFor } from '../briefing/gather.ts';
import { messageOf } from '../errors.ts';
import { putInSessionFile } from '../facts/session-md.ts';
import type { Verdict } from '../handoff/guard.ts';
import { pendingRequest } from '../handoff/request.ts';
import type { SpecSummary } from '../specs/spec.ts';
import { callsToday } from '../store/curator-calls.ts';
import type { CommandContext } from '../work/caller.ts';
import { callerSession, resolveSession } from '../work/resolve.ts';
import { listNextSteps, noteTexts } from '../work/state.ts';
import { measureContext } from './handoff/context.ts';
import { type HistoryEntry, toHistoryEntry } from './history.ts';
import { listSpecs } from './spec/edit.ts';

export interface Status {
  project: string;
  root: string;
  session: HistoryEntry | null;
  next: string[];
  blockers: string[];
  rules: string[];
  /** Those saved for the repository, or for all projects. */
  lastingRules: string[];
  failing: string[];
  specs: SpecSummary[];
  decisions: number;
  running: string[];
  context: Verdict | null;
  rolloverPending: boolean;
  /** Over the last 24 hours and all projects. Null if it is off and has made no call. */
  curator: { calls: number; characters: number } | null;
}

export function status(context: CommandContext): Status {
  const { project } = context;
  const session = resolveSession(context, 'read');
  if (session && !context.named && session.project === project) {
    try {
      putInSessionFile(session);
    } catch (error) {
      project.warn(`SESSION.md still shows other work: ${messageOf(error)}`);
    }
  }
  const { state, rules, decisions, running } = briefingInputFor(context, session);
  const calls = callsToday();
  const characters = calls.reduce((sum, call) => sum + call.characters, 0);
  return {
    project: project.name,
    root: project.root,
    session: session ? toHistoryEntry(state) : null,
    next: listNextSteps(state),
    blockers: noteTexts(state, 'blocker'),
    rules: noteTexts(state, 'rule'),
    lastingRules: rules.map(({ text }) => text),
    failing: state.failures.map(({ command }) => command),
    specs: listSpecs(context, false),
    decisions: decisions.length,
    running: running.map(({ id }) => id),
    context: measureContext(context, callerSession(context, 'read')?.state ?? state) ?? null,
    rolloverPending: pendingRequest(project) !== undefined,
    curator: project.settings.curator || calls.length ? { calls: calls.length, characters } : null,
  };
}

import type { Verdict } from '../handoff/guard.ts';
import { pendingRequest } from '../handoff/request.ts';
import { nextStepsOf, textsOf } from '../session/state.ts';
import type { SpecSummary } from '../specs/spec.ts';
import { inputAbout } from './brief.ts';
import { gaugeOf } from './context.ts';
import { type SessionSummary, summaryOf } from './history.ts';
import type { Scope } from './scope.ts';
import { listSpecs } from './specs.ts';
import { callerSession, sessionToRead } from './subject.ts';

export interface Status {
  project: string;
  root: string;
  session: SessionSummary | null;
  next: string[];
  blockers: string[];
  rules: string[];
  failing: string[];
  specs: SpecSummary[];
  decisions: number;
  running: string[];
  context: Verdict | null;
  rolloverPending: boolean;
}

export function status(scope: Scope): Status {
  const { project } = scope;
  const session = sessionToRead(scope);
  const { state, decisions, running } = inputAbout(scope, session);
  return {
    project: project.name,
    root: project.root,
    session: session ? summaryOf(state) : null,
    next: nextStepsOf(state),
    blockers: textsOf(state, 'blocker'),
    rules: textsOf(state, 'rule'),
    failing: state.failures.map(({ command }) => command),
    specs: listSpecs(scope, false),
    decisions: decisions.length,
    running: running.map(({ id }) => id),
    context: gaugeOf(scope, callerSession(scope, 'read')?.state ?? state) ?? null,
    rolloverPending: pendingRequest(project) !== undefined,
  };
}

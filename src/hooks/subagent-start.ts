import { bareInput } from '../briefing/gather.ts';
import { renderForSubagent } from '../briefing/subagent.ts';
import { activeDecisions } from '../facts/decision.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import type { HookReply } from '../hosts/host.ts';
import { commandName } from '../hosts/host.ts';
import { gatherRules } from '../learning/gather.ts';
import { workState } from '../work/pieces.ts';
import { openMember } from '../work/session-index.ts';
import { branchOf, isRealWork } from '../work/state.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';

/** A subagent sees nothing of its parent's briefing, so it is given the rules. */
export function subagentStart({ call, project, entry, launcher }: HookContext): HookReply {
  const own = saveSession(project, entry);
  // Until a session has edited something, the work that it was briefed with is the best guess at what it is doing.
  const isUndecided = !isRealWork(own.latest) && !own.latest.works.length && !entry.briefedAsFinished;
  const briefed = isUndecided && entry.briefedFrom ? openMember(project, entry.briefedFrom) : undefined;
  const session = briefed && branchOf(briefed.latest) === project.position().branch ? briefed : own;
  const state = workState(project, session, readSessionFile(project, false)?.added);
  const context = renderForSubagent({
    ...bareInput(state, project.settings.budget),
    command: commandName(call.host, launcher),
    measure: call.host.measure,
    ...gatherRules(project, call.host.name),
    decisions: activeDecisions(allDecisions(project)),
  });
  return { context };
}

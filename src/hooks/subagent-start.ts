import { renderForSubagent } from '../briefing/subagent.ts';
import { activeDecisions } from '../decisions/decision.ts';
import { allDecisions } from '../decisions/shared.ts';
import type { HookReply } from '../hosts/host.ts';
import { commandName } from '../hosts/host.ts';
import { bareInput } from '../memory/briefing-input.ts';
import { openAnywhere } from '../memory/open.ts';
import { applyOverrides } from '../memory/overrides.ts';
import { branchOf, isRealWork } from '../session/state.ts';
import { listLastingRules } from '../store/rules.ts';
import { readSessionFile } from '../store/session-file.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';

/** A subagent sees nothing of its parent's briefing, so it is given the rules. */
export function subagentStart({ call, project, entry, launcher }: HookContext): HookReply {
  const own = saveSession(project, entry);
  // Until a session has edited something, the work that it was briefed with is the best guess at what it is doing.
  const isUndecided = !isRealWork(own.latest) && !own.latest.ancestors.length && !entry.briefedAsFinished;
  const briefed = isUndecided && entry.briefedFrom ? openAnywhere(project, entry.briefedFrom) : undefined;
  const { latest } = briefed && branchOf(briefed.latest) === project.position().branch ? briefed : own;
  const state = applyOverrides(project, latest, readSessionFile(project, false)?.added);
  const context = renderForSubagent({
    ...bareInput(state, project.settings.budget),
    command: commandName(call.host, launcher),
    measure: call.host.measure,
    rules: listLastingRules(project),
    decisions: activeDecisions(allDecisions(project)),
  });
  return { context };
}

import { renderForSubagent } from '../briefing/subagent.ts';
import { activeDecisions } from '../decisions/decision.ts';
import { allDecisions } from '../decisions/shared.ts';
import type { HookReply } from '../hosts/host.ts';
import { commandName } from '../hosts/host.ts';
import { bareInput } from '../memory/briefing-input.ts';
import { applyOverrides } from '../memory/overrides.ts';
import { listLastingRules } from '../store/rules.ts';
import { readSessionFile } from '../store/session-file.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';

/** A subagent sees nothing of its parent's briefing, so it is given the rules. */
export function subagentStart({ call, project, entry, launcher }: HookContext): HookReply {
  const state = applyOverrides(project, saveSession(project, entry).latest, readSessionFile(project, false)?.added);
  const context = renderForSubagent({
    ...bareInput(state, project.settings.budget),
    command: commandName(call.host, launcher),
    measure: call.host.measure,
    rules: listLastingRules(project),
    decisions: activeDecisions(allDecisions(project)),
  });
  return { context };
}

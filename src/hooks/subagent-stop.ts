import { digestSummary } from '../briefing/host-summary.ts';
import type { HookReply } from '../hosts/host.ts';
import { keepSummary } from '../store/host-summary.ts';
import type { HookContext } from './context.ts';

/** The host's summariser runs as a subagent. What it wrote lets the briefing give what the summary lacks. */
export function subagentStop({ call, project, entry }: HookContext): HookReply {
  if (call.summary) keepSummary(project, entry.id, digestSummary(project.redact(call.summary)));
  return {};
}

import { messageOf } from '../../errors.ts';
import { formatHookReply, type HookName, type HookReply, parseHookCall } from '../../hosts/payload.ts';
import { isInstalledBefore } from '../../install/standby.ts';
import { redact } from '../../redact/redact.ts';
import { logProblems } from '../../store/error-log.ts';
import { withTimeLimit } from '../../system/time-limit.ts';
import { inline } from '../../text/plain.ts';
import { type Arrival, arrive } from './arrive.ts';

export interface Hook {
  name: HookName;
  run(arrival: Arrival): HookReply;
  /** Milliseconds from the process's start: until logs are no longer read, and until all work is stopped. */
  readFor: number;
  stopAfter: number;
}

/** Answers one hook call with the text to print. It never throws: a failure is logged, and becomes one line. */
export function handleHook(hook: Hook, input: string, flags: string[], launcher: string): string {
  const startedAt = Date.now() - process.uptime() * 1000;
  let reply: HookReply = {};
  let warnings = new Set<string>();
  try {
    withTimeLimit(Math.max(100, Math.round(startedAt + hook.stopAfter - Date.now())), () => {
      const call = parseHookCall(input, flags.includes('codex'));
      if (!call) return;
      const { project, ticket } = arrive(call);
      if (!project.settings.enabled || isInstalledBefore(flags, project.root)) return;
      warnings = project.warnings;
      reply = hook.run({ call, project, ticket, launcher, deadline: startedAt + hook.readFor });
    });
  } catch (error) {
    warnings = new Set([`${hook.name} failed: ${messageOf(error)}`, ...warnings]);
  }
  const [first, ...more] = warnings;
  try {
    if (first) logProblems(hook.name, [...warnings]);
  } catch {
    // The person's line below is then the only record.
  }
  const problem =
    first &&
    `${inline(redact(first), 300)}${more.length ? ` (and ${more.length} more; see \`session-continuity doctor\`)` : ''}`;
  const notice = [reply.notice, problem].filter(Boolean).join('; ');
  return formatHookReply(hook.name, {
    context: reply.context,
    notice: notice ? `session-continuity: ${notice}` : undefined,
  });
}

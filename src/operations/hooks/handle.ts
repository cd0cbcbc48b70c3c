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

/** The text to print. Warnings are logged, and become one line. */
function outputOf(hook: HookName, reply: HookReply, warnings: Set<string>): string {
  const [first, ...more] = warnings;
  try {
    if (first) logProblems(hook, [...warnings]);
  } catch {
    // The person's line below is then the only record.
  }
  const problem =
    first &&
    `${inline(redact(first), 300)}${more.length ? ` (and ${more.length} more; see \`session-continuity doctor\`)` : ''}`;
  const notice = [reply.notice, problem].filter(Boolean).join('; ');
  return formatHookReply(hook, {
    context: reply.context,
    notice: notice ? `session-continuity: ${notice}` : undefined,
  });
}

/** Answers one hook call, also when it fails. `exit` prints and ends the process. */
export function handleHook(
  hook: Hook,
  input: string,
  flags: string[],
  launcher: string,
  exit: (output: string) => never,
): never {
  const startedAt = Date.now() - process.uptime() * 1000;
  let reply: HookReply = {};
  let warnings = new Set<string>();
  const work = (): void => {
    const call = parseHookCall(input, flags.includes('codex'));
    if (!call) return;
    const { project, ticket } = arrive(call);
    if (!project.settings.enabled || isInstalledBefore(flags, project.root)) return;
    warnings = project.warnings;
    reply = hook.run({ call, project, ticket, launcher, deadline: startedAt + hook.readFor });
  };
  try {
    withTimeLimit(Math.max(100, Math.round(startedAt + hook.stopAfter - Date.now())), () => {
      work();
      // Returning would wait for the watchdog's thread.
      exit(outputOf(hook.name, reply, warnings));
    });
  } catch (error) {
    warnings = new Set([`${hook.name} failed: ${messageOf(error)}`, ...warnings]);
  }
  return exit(outputOf(hook.name, reply, warnings));
}

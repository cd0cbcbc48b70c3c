import { messageOf } from '../errors.ts';
import type { HookName, HookReply } from '../hosts/host.ts';
import type { HookCall } from '../hosts/registry.ts';
import { HOSTS, hostInFlags, parseHookCall, sessionsInEnvironment } from '../hosts/registry.ts';
import { SECOND_PART } from '../hosts/setup.ts';
import { isShadowed } from '../install/precedence.ts';
import { SessionId } from '../journal/records.ts';
import { redact } from '../redact/redact.ts';
import { logProblems } from '../store/error-log.ts';
import type { Notice } from '../store/notices.ts';
import { queueNotices } from '../store/notices.ts';
import { type OpenSession, writeOpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { isSwitchedOff } from '../system/enabled.ts';
import { tryParse } from '../system/json.ts';
import { withTimeLimit } from '../system/time-limit.ts';
import { inline } from '../text/plain.ts';
import { locateSession } from './context.ts';
import { secondPart } from './session-start.ts';
import { HOOKS } from './table.ts';

/** What a hook's process is given. */
export interface HookInput {
  stdin: string;
  flags: string[];
  /** The script that runs our command. */
  launcher: string;
  startedAt: number;
}

/** What a run has learned and made so far. It is reported also when the run fails. */
interface Progress {
  call?: HookCall;
  project?: Project;
  reply: HookReply;
  failure?: string;
}

/** Whether a write to the user's folder worked. If not, what the hook prints is the only record. */
function tryWrite(write: () => void): boolean {
  try {
    write();
    return true;
  } catch {
    return false;
  }
}

/**
 * Keeps messages for a later hook, where the person would not see them now. Stop has the flag `async` where a prompt
 * hook follows it, and `async-alone` where none does. Returns whether there is nothing left to print.
 */
function defer(hook: HookName, flags: string[], { call, reply }: Progress, problems: string[]): boolean {
  const hasPromptHook = flags.includes('async');
  if (!hasPromptHook && !flags.includes('async-alone') && hook !== 'SessionEnd') return false;
  const notices = problems.map((text): Notice => ({ kind: 'problem', text }));
  if (reply.notice && hasPromptHook) notices.push({ kind: 'guard', text: reply.notice });
  const id = call?.id ?? tryParse(SessionId, sessionsInEnvironment()[0]?.id) ?? 'unknown';
  // The guard's notice would be stale by the next start. Printed, it reaches the model, which can pass it on.
  return tryWrite(() => queueNotices(id, notices)) && hook === 'Stop' && (hasPromptHook || !reply.notice);
}

/** The text to print. Problems are logged, and become one line. */
function formatOutput(hook: HookName, flags: string[], progress: Progress): string {
  const { call, project, reply, failure } = progress;
  // The first hook meets the same problems, and reports them.
  if (flags.includes(SECOND_PART)) return call && reply.context ? call.host.formatReply(hook, reply) : '';
  const fresh = [...(failure ? [failure] : []), ...(project?.warnings ?? [])].map((text) => inline(redact(text), 600));
  if (fresh.length) tryWrite(() => logProblems(hook, fresh));
  if (defer(hook, flags, progress, fresh)) return '';
  const [first, ...more] = new Set([...fresh, ...(project?.reports ?? [])]);
  const rest = more.length ? ` (and ${more.length} more; see \`session-continuity doctor\`)` : '';
  const notice = [reply.notice, first && inline(first, 300) + rest].filter(Boolean).join('; ');
  const host = call?.host ?? hostInFlags(flags) ?? HOSTS[0];
  return host.formatReply(hook, {
    context: reply.context,
    notice: notice ? `session-continuity: ${notice}` : undefined,
  });
}

/** Throws while the settings forbid saving. The session is noted, with no text, so that a later start catches up on it. */
function requireRedaction(project: Project, entry: OpenSession): void {
  try {
    project.redact('');
  } catch (error) {
    tryWrite(() => writeOpenSession(entry));
    throw error;
  }
}

/**
 * What to print for one hook call, also when it fails. `early` gets that text before the time limit's thread has
 * ended, so that a process can exit without waiting for it.
 */
export function handleHook(
  name: HookName,
  { stdin, flags, launcher, startedAt }: HookInput,
  early?: (output: string) => void,
): string {
  if (isSwitchedOff()) return '';
  const isSecondPart = flags.includes(SECOND_PART);
  const hook = isSecondPart ? { ...HOOKS.SessionStart, run: secondPart } : HOOKS[name];
  const progress: Progress = { reply: {} };
  const work = (): void => {
    const call = parseHookCall(stdin, hostInFlags(flags));
    if (!call) return;
    progress.call = call;
    const { project, entry } = locateSession(call, startedAt, startedAt + hook.readFor, isSecondPart);
    if (!project.settings.enabled || isShadowed(flags, project.root)) return;
    progress.project = project;
    if (!isSecondPart) requireRedaction(project, name === 'SessionEnd' ? { ...entry, ended: call.reason } : entry);
    progress.reply = hook.run({ call, project, entry, launcher, startedAt });
  };
  try {
    let output = '';
    withTimeLimit(Math.max(100, Math.round(startedAt + hook.stopAfter - Date.now())), () => {
      work();
      output = formatOutput(name, flags, progress);
      early?.(output);
    });
    return output;
  } catch (error) {
    progress.failure = `${name} failed: ${messageOf(error)}`;
    return formatOutput(name, flags, progress);
  }
}

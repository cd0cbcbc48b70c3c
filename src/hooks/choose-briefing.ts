import type { BriefingInput } from '../briefing/input.ts';
import { pendingRequest, type Request } from '../handoff/request.ts';
import { alteredFiles, readTargetFile } from '../handoff/target-files.ts';
import type { HookReply } from '../hosts/host.ts';
import { collectBriefingInput } from '../memory/briefing-input.ts';
import { isFinished } from '../memory/drift.ts';
import { findLatestHostWork, listSessions, pickLatestWork, type SessionList } from '../memory/latest.ts';
import { openSession, startFolder } from '../memory/open.ts';
import { applyOverridesToText } from '../memory/overrides.ts';
import { persist } from '../memory/sync.ts';
import { isRealWork } from '../session/state.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import type { Session } from '../store/session.ts';
import type { HookContext } from './context.ts';
import type { Recovery } from './recover-orphans.ts';
import { recoverOrphanedSessions } from './recover-orphans.ts';

/** What a start will say, and what its entry among the open sessions should remember of that. */
export interface StartPlan {
  input?: BriefingInput;
  reply?: HookReply;
  given?: Pick<OpenSession, 'briefedFrom' | 'rollover'>;
}

function inputFrom({ project, entry }: HookContext, session: Session | undefined, others: SessionList): BriefingInput {
  if (session) persist(session);
  return collectBriefingInput(project, { session, others, folder: startFolder(project, entry.cwd) });
}

function rolloverPlan(context: HookContext, request: Request, sessions: SessionList): StartPlan | undefined {
  const { project } = context;
  const given = { rollover: request.generated_at };
  const reply = { notice: 'restored the pending handoff' };
  if (!request.target) {
    const source = openSession(project, request.source_thread_id, 'read');
    return (
      source && {
        input: { ...inputFrom(context, source, sessions), status: 'handed-off' },
        reply,
        given: { ...given, briefedFrom: source.id },
      }
    );
  }
  if (alteredFiles(project, request.target).length) {
    project.warn(
      `the handoff "${request.target}" was altered, so it was not used. Run \`session-continuity target\` again.`,
    );
    return undefined;
  }
  return {
    input: {
      ...inputFrom(context, undefined, sessions),
      handoff: applyOverridesToText(project, readTargetFile(project, request.target, 'handoff.md')),
    },
    reply,
    given,
  };
}

function earlierSession(
  { project, entry }: HookContext,
  { settled, running, taken }: SessionList,
  skipped: string[],
): Session | undefined {
  // A session that hit its limit in one host is waiting to be taken up in the other.
  const stalled = running.filter((summary) => summary.stalled && summary.real && summary.source !== entry.source);
  const free = [...stalled, ...settled.filter(({ id }) => !taken.has(id))];
  const summary = pickLatestWork(project, free, startFolder(project, entry.cwd));
  if (summary) return openSession(project, summary.id, stalled.includes(summary) ? 'read' : 'try');
  return settled.length ? undefined : findLatestHostWork(project, entry.cwd, skipped);
}

/** The session that `/clear` just ended. A second `/clear` follows an empty one, which passes on its own source. */
function clearedSession(project: Project, cleared: Recovery['cleared']): Session | undefined {
  if (!cleared) return undefined;
  const { session, entry } = cleared;
  if (session.latest.turn > 0 || isRealWork(session.latest)) return session;
  return entry.briefedFrom ? openSession(project, entry.briefedFrom, 'try') : undefined;
}

function wantsShortForm({ call, project, entry }: HookContext, { state, activeSpec, git }: BriefingInput): boolean {
  if (entry.headless && !state.headless && state.turn > 0) return true;
  if (call.start !== 'clear') return !activeSpec?.steps.length && isFinished(project, state, git);
  const wasJustSaved = state.savedTurn !== undefined && state.turn - state.savedTurn < 2;
  return project.settings.onClear === 'short' && !wasJustSaved;
}

/** A start with an empty context: a new session, or one after `/clear`. */
export function chooseBriefing(context: HookContext): StartPlan {
  const { call, project, entry } = context;
  const { open, cleared } = recoverOrphanedSessions(context);
  if (entry.headless && !project.settings.unattended) return {};
  const others = listSessions(project, entry.id, open);
  const request = pendingRequest(project);
  const handedOff = request && rolloverPlan(context, request, others);
  if (handedOff) return handedOff;

  const session =
    clearedSession(project, cleared) ?? earlierSession(context, others, [entry.id, ...open.map(({ id }) => id)]);
  const given = { briefedFrom: session?.id };
  if (call.start === 'clear' && project.settings.onClear === 'off') return { given };
  const input = inputFrom(context, session, others);
  return { input: { ...input, form: session && wantsShortForm(context, input) ? 'short' : 'full' }, given };
}

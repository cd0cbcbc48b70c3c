import { collectBriefingInput } from '../briefing/gather.ts';
import type { BriefingInput } from '../briefing/input.ts';
import { putInSessionFile } from '../facts/session-md.ts';
import { pendingRequest, type Request } from '../handoff/request.ts';
import { readHandoff } from '../handoff/take-over.ts';
import { alteredFiles } from '../handoff/target-files.ts';
import type { HookReply } from '../hosts/host.ts';
import { openSession, startFolder } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { isNoProject } from '../store/project.ts';
import {
  findLatestHostWork,
  findWorkElsewhere,
  listSessions,
  pickLatestWork,
  type SessionList,
} from '../work/latest.ts';
import { persist } from '../work/persist.ts';
import { isWorkBranch, pieceOf } from '../work/pieces.ts';
import type { Row } from '../work/session-index.ts';
import { openMember } from '../work/session-index.ts';
import { isUnfinished } from '../work/standing.ts';
import { branchOf, isRealWork, memberId } from '../work/state.ts';
import { hasOpenItems } from '../work/summary.ts';
import type { HookContext } from './context.ts';
import type { Recovery } from './recover-orphans.ts';
import { recoverOrphanedSessions } from './recover-orphans.ts';

/** What a start will say, and what its entry among the open sessions should remember of that. */
export interface StartPlan {
  input?: BriefingInput;
  reply?: HookReply;
  given?: Pick<OpenSession, 'briefedFrom' | 'briefedAsFinished' | 'rollover'>;
}

function inputFrom({ project, entry }: HookContext, session: Session | undefined, others: SessionList): BriefingInput {
  if (session) persist(session);
  return collectBriefingInput(project, {
    session,
    others,
    readerHost: entry.source,
    folder: startFolder(project, entry.cwd),
  });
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
        given: { ...given, briefedFrom: memberId(source.state) },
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
      handoff: readHandoff(project, request.target),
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
  // So is one that rests in another tab, on the branch that names its work.
  const { branch } = project.position();
  const isNamed = (row: Row): boolean => isWorkBranch(project, branch) && branchOf(row) === branch;
  const resting = running.filter((row) => row.real && row.idle && isNamed(row));
  const isBusy = running.some((row) => row.real && isNamed(row));
  const free = settled.filter((row) => !taken.has(row.member) || (isNamed(row) && !isBusy));
  const picked = pickLatestWork(project, [...stalled, ...resting, ...free], startFolder(project, entry.cwd));
  const row = (picked && isNamed(picked) ? undefined : findWorkElsewhere(project)) ?? picked;
  if (row) return openMember(project, row.member, settled.includes(row) ? 'try' : 'read');
  return settled.length ? undefined : findLatestHostWork(project, entry.cwd, skipped);
}

/** The session that `/clear` just ended. A second `/clear` follows an empty one, which passes on its own source. */
function clearedSession(project: Project, cleared: Recovery['cleared']): Session | undefined {
  if (!cleared) return undefined;
  const { session, entry } = cleared;
  if (session.latest.turn > 0 || isRealWork(session.latest)) return session;
  return entry.briefedFrom ? openMember(project, entry.briefedFrom, 'try') : undefined;
}

/** Work without edits lives only in its words, and a spec, a line added by hand or a rebase may still call for the rest. */
function isAllDone(session: Session | undefined, { state, activeSpec, git }: BriefingInput): boolean {
  if (!state.files.length || hasOpenItems(state) || activeSpec?.steps.length || !git?.changes || git.operation)
    return false;
  const piece = session && pieceOf(session);
  return piece !== undefined && !isUnfinished(piece);
}

function wantsShortForm({ call, project, entry }: HookContext, { state }: BriefingInput, isDone: boolean): boolean {
  if (entry.headless && !state.headless && state.turn > 0) return true;
  if (call.start !== 'clear') return isDone || project.settings.onStart === 'short';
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
  const given = { briefedFrom: session && memberId(session.state) };
  if (project.settings[call.start === 'clear' ? 'onClear' : 'onStart'] === 'off') return { given };
  // Sessions in the home folder are about any number of things, so each gets only a line.
  if (isNoProject(project.root) && call.start !== 'clear') {
    if (session) persist(session);
    return { input: inputFrom(context, undefined, session ? listSessions(project, entry.id, open) : others), given };
  }
  const input = inputFrom(context, session, others);
  const isDone = isAllDone(session, input);
  const isShort = session
    ? wantsShortForm(context, input, isDone)
    : call.start !== 'clear' && project.settings.onStart === 'short';
  if (session && !project.isHurried) session.attempt(() => putInSessionFile(session));
  // After a crash, or on the branch that names the work, it is clear that the work is wanted.
  const { branch } = project.position();
  const isNamed = isWorkBranch(project, branch) && branchOf(input.state) === branch;
  const isLong = session && call.start !== 'clear' && (input.status === 'crashed' || isNamed);
  return {
    input: { ...input, form: isShort ? 'short' : isLong ? 'long' : 'standard' },
    given: { ...given, briefedAsFinished: isDone },
  };
}

import { resolve } from 'node:path';
import type { BriefingInput, Standing } from '../briefing/input.ts';
import { renderBriefing } from '../briefing/render.ts';
import { Failure } from '../errors.ts';
import { identifyLog } from '../hosts/registry.ts';
import { Folder } from '../store/folder.ts';
import { ingest, withTail } from '../store/ingest.ts';
import { readLastBriefing } from '../store/last-briefing.ts';
import { Session } from '../store/session.ts';
import { statOf } from '../system/files.ts';
import { catchUp, persist } from './checkpoint.ts';
import { bareInput, gather } from './gather.ts';
import { inherit } from './inheritance.ts';
import { neighboursOf } from './predecessor.ts';
import type { Scope } from './scope.ts';
import {
  briefedFrom,
  callerSession,
  latestSession,
  namedSession,
  newSession,
  patience,
  sessionToRead,
} from './subject.ts';
import { viewOf } from './view.ts';

export interface Briefing {
  session: string | null;
  briefing: string;
}

export function inputAbout(scope: Scope, session: Session | undefined): BriefingInput {
  const { project, caller, command, footer, folder } = scope;
  const caughtUp = session && catchUp(session, patience());
  const subject = caughtUp && {
    state: caughtUp.latest.state,
    unread: caughtUp.unread,
    isOwn: session?.id === caller?.id,
  };
  return { ...gather(project, subject, neighboursOf(project, caller?.id, patience()), folder), command, footer };
}

export function briefingOn(scope: Scope, session: Session | undefined, budget?: number, standing?: Standing): Briefing {
  const input = inputAbout(scope, session);
  return {
    session: session?.id ?? null,
    briefing: renderBriefing({ ...input, budget: budget ?? input.budget, standing: standing ?? input.standing }),
  };
}

export const brief = (scope: Scope, budget?: number): Briefing => briefingOn(scope, sessionToRead(scope), budget);

export function openLog(file: string): NonNullable<ReturnType<typeof identifyLog>> & { log: string } {
  const log = resolve(file);
  if (!statOf(log)) throw new Failure(`${log} does not exist.`);
  const header = identifyLog(log);
  if (!header)
    throw new Failure(
      `${log} is not a Claude Code or Codex log: it has no row that we recognise.${log.endsWith('.zst') ? ' Decompress it first.' : ''}`,
    );
  return { ...header, log };
}

/** The briefing for any host's log, from the log alone. */
export function briefLog({ project, command }: Scope, file: string, budget = project.settings.budget): Briefing {
  const { host, log, id, cwd, headless } = openLog(file);
  // The log may come from another machine, so its session is kept apart from any stored one of the same id.
  const session = new Session(project, id, 'read', new Folder(log));
  session.record([{ type: 'open', at: 0, source: host.name, roots: cwd ? [cwd] : [], folder: '', headless }]);
  const { unread } = ingest(session, { host, log }, patience());
  const { state } = unread ? withTail(session, { host, log }) : session;
  const shown = cwd === project.root ? viewOf(project, state) : state;
  return {
    session: id,
    briefing: renderBriefing({
      ...bareInput(shown, budget),
      standing: 'logged',
      unread,
      command,
      measure: host.measure,
    }),
  };
}

export function lastBriefing({ project }: Scope): Briefing {
  const briefing = readLastBriefing(project);
  if (briefing === undefined) throw new Failure(`No briefing has been injected in ${project.root} yet.`);
  return { session: null, briefing };
}

/** Prints a session's full briefing, and makes the calling session continue it. */
export function resume(scope: Scope, id: string | undefined): Briefing {
  const own = scope.named ? namedSession(scope, scope.named, 'write') : callerSession(scope, 'write');
  const earlier = id
    ? namedSession(scope, id, 'read')
    : (briefedFrom(scope, own) ?? latestSession(scope, 'read') ?? sessionToRead(scope));
  const briefing = briefingOn(scope, earlier);
  const heir = own ?? (scope.caller && newSession(scope, 'cli', scope.caller.id));
  if (heir && earlier) {
    catchUp(heir, patience());
    inherit(heir, earlier.state);
    persist(heir, { askGit: true });
  }
  return briefing;
}

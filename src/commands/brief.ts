import type { SessionStatus } from '../briefing/input.ts';
import { renderBriefing } from '../briefing/render.ts';
import { Failure } from '../errors.ts';
import { bareInput, briefingInputFor } from '../memory/briefing-input.ts';
import type { CommandContext } from '../memory/context.ts';
import { identifyGivenLog } from '../memory/host-logs.ts';
import { inherit } from '../memory/inherit.ts';
import { applyOverrides } from '../memory/overrides.ts';
import {
  briefedFrom,
  callerSession,
  latestSession,
  namedSession,
  newSession,
  resolveSession,
} from '../memory/resolve.ts';
import { persist } from '../memory/sync.ts';
import { Folder } from '../store/folder.ts';
import { ingest } from '../store/ingest.ts';
import { readLastBriefing } from '../store/last-briefing.ts';
import { Session } from '../store/session.ts';

export interface Briefing {
  session: string | null;
  briefing: string;
}

export function briefingOn(
  context: CommandContext,
  session: Session | undefined,
  budget?: number,
  standing?: SessionStatus,
): Briefing {
  const input = briefingInputFor(context, session);
  return {
    session: session?.id ?? null,
    briefing: renderBriefing({ ...input, budget: budget ?? input.budget, status: standing ?? input.status }),
  };
}

export const brief = (context: CommandContext, budget?: number): Briefing =>
  briefingOn(context, resolveSession(context, 'read'), budget);

/** The briefing for any host's log, from the log alone. */
export function briefLog(
  { project, command }: CommandContext,
  file: string,
  budget = project.settings.budget,
): Briefing {
  const { host, log, id, cwd, headless } = identifyGivenLog(file);
  // The log may come from another machine, so its session is kept apart from any stored one of the same id.
  const session = new Session(project, id, 'read', new Folder(log));
  session.record([{ type: 'open', at: 0, source: host.name, roots: cwd ? [cwd] : [], folder: '', headless }]);
  const { unread } = ingest(session, { reader: host.logs, log }, project.deadline);
  const state = session.latest;
  const shown = cwd === project.root ? applyOverrides(project, state) : state;
  return {
    session: id,
    briefing: renderBriefing({
      ...bareInput(shown, budget),
      status: 'logged',
      unread,
      command,
      measure: host.measure,
    }),
  };
}

export function lastBriefing({ project }: CommandContext): Briefing {
  const briefing = readLastBriefing(project);
  if (briefing === undefined) throw new Failure(`No briefing has been injected in ${project.root} yet.`);
  return { session: null, briefing };
}

/** Prints a session's full briefing, and makes the calling session continue it. */
export function resume(context: CommandContext, id: string | undefined): Briefing {
  const own = context.named ? namedSession(context, context.named, 'write') : callerSession(context, 'write');
  const earlier = id
    ? namedSession(context, id, 'read')
    : (briefedFrom(context, own) ?? latestSession(context, 'read') ?? resolveSession(context, 'read'));
  const briefing = briefingOn(context, earlier);
  const heir = own ?? (context.caller && newSession(context, 'cli', context.caller.id));
  if (heir && earlier) {
    inherit(heir, earlier.latest);
    persist(heir, { askGit: true });
  }
  return briefing;
}

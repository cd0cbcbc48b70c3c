import type { Explanation } from '../briefing/explain.ts';
import { explain, renderExplanation } from '../briefing/explain.ts';
import { bareInput, briefingInputFor } from '../briefing/gather.ts';
import { digestSummary } from '../briefing/host-summary.ts';
import type { BriefingInput, SessionStatus } from '../briefing/input.ts';
import { composeBriefing } from '../briefing/render.ts';
import { Failure } from '../errors.ts';
import type { Host } from '../hosts/host.ts';
import { identifyGivenLog } from '../journal/host-logs.ts';
import { ingest } from '../journal/ingest.ts';
import { Session } from '../journal/session.ts';
import { Folder } from '../store/folder.ts';
import { readLastBriefing } from '../store/last-briefing.ts';
import { factLog, openStore } from '../store/store.ts';
import { readExact } from '../system/files.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveSession } from '../work/resolve.ts';
import type { State } from '../work/state.ts';
import { withFacts } from '../work/with-facts.ts';
import { defineCommand } from './define.ts';
import { briefTarget } from './handoff/target.ts';
import type { Values } from './options.ts';
import { excluding, flag, integer, text } from './options.ts';

export interface Briefing {
  session: string | null;
  briefing: string;
  explanation?: Explanation[];
}

export interface BriefOptions {
  budget?: number;
  explain?: boolean;
  /** A file with the host's summary, for the briefing that would follow that compaction. */
  summary?: string;
}

function compose(
  context: CommandContext,
  session: string | null,
  input: BriefingInput,
  options: BriefOptions,
): Briefing {
  const text = options.summary === undefined ? undefined : readExact(options.summary);
  if (options.summary !== undefined && text === undefined) throw new Failure(`${options.summary} does not exist.`);
  const compaction =
    text === undefined ? {} : { afterCompaction: true, summary: digestSummary(context.project.redact(text)) };
  const composed = composeBriefing({
    ...input,
    ...compaction,
    budget: options.budget ?? input.budget,
    outputLimit: options.budget === undefined ? context.outputLimit : undefined,
  });
  return { session, briefing: composed.text, explanation: options.explain ? explain(composed) : undefined };
}

export function briefingOn(context: CommandContext, session: Session | undefined, status?: SessionStatus): Briefing {
  const input = briefingInputFor(context, session);
  return compose(context, session?.id ?? null, { ...input, status: status ?? input.status }, {});
}

export function brief(context: CommandContext, options: BriefOptions = {}): Briefing {
  const session = resolveSession(context, 'read');
  return compose(context, session?.id ?? null, briefingInputFor(context, session), options);
}

interface GivenLog {
  session: Session;
  host: Host;
  /** As it may be shown. */
  state: State;
}

/** Reads any host's log, and stores nothing. */
export function readGivenLog({ project }: CommandContext, file: string): GivenLog {
  const { host, log, id, cwd, headless } = identifyGivenLog(file);
  // The log may come from another machine, so its session is kept apart from any stored one of the same id.
  const session = new Session(project, id, 'read', new Folder(log));
  session.record([{ type: 'open', at: 0, source: host.name, roots: cwd ? [cwd] : [], folder: '', headless }]);
  ingest(session, { reader: host.logs, log }, project.deadline);
  return {
    session,
    host,
    state:
      cwd === project.root
        ? withFacts(session.latest, factLog(project), { members: [], tree: project.tree })
        : session.latest,
  };
}

export function briefGivenLog(
  context: CommandContext,
  { session, host, state }: GivenLog,
  options: BriefOptions,
): Briefing {
  const input = {
    ...bareInput(state, context.project.settings.budget),
    command: context.command,
    measure: host.measure,
  };
  return compose(context, session.id, { ...input, unread: session.unread, status: 'logged' }, options);
}

/** The briefing for any host's log, from the log alone. */
export const briefLog = (context: CommandContext, file: string, options: BriefOptions = {}): Briefing =>
  briefGivenLog(context, readGivenLog(context, file), options);

function lastBriefing({ project }: CommandContext): Briefing {
  const briefing = readLastBriefing(project);
  if (briefing === undefined) throw new Failure(`No briefing has been injected in ${project.root} yet.`);
  return { session: null, briefing };
}

export const BRIEF_OPTIONS = {
  target: excluding(['transcript', 'last'], text("a topic's handoff", '<name>')),
  transcript: excluding(['last'], text("brief from a host's log alone", '<file>')),
  budget: integer('the most characters to use, 500 or more', 500),
  last: flag('exactly what was last injected'),
  explain: excluding(['target', 'last'], flag('also say why each turn is whole, shortened or left out')),
  summary: excluding(['target', 'last'], text("as after a compaction that gave this file's summary", '<file>')),
};

function chooseBrief(
  context: CommandContext,
  { target, transcript, last, ...options }: Values<typeof BRIEF_OPTIONS>,
): Briefing {
  if (last) return lastBriefing(context);
  if (target !== undefined) return { session: null, briefing: briefTarget(context, target, options.budget) };
  return transcript === undefined ? brief(context, options) : briefLog(context, transcript, options);
}

export const briefCommand = defineCommand({
  usage: 'brief',
  aliases: ['h'],
  description: 'Print the full briefing; writes nothing',
  example: 'brief --transcript session.jsonl --budget 5000',
  options: BRIEF_OPTIONS,
  progress: 'Reading',
  tool: {
    name: 'load_session',
    effect: 'reads',
    description:
      'Call at the start of a conversation. Returns a briefing: the goal, rules, decisions, next steps and files of the latest work.',
  },
  run({ context, options }) {
    // An earlier release's files are still taken in first, since some are read only from their new place.
    if (options.transcript === undefined) openStore(context.project);
    context.project.isReadOnly = true;
    const data = chooseBrief(context, options);
    return { data, text: data.briefing + (data.explanation ? `\n\n${renderExplanation(data.explanation)}` : '') };
  },
});

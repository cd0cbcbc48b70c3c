import { applyAnswer } from '../briefing/curator/answer.ts';
import type { Curation } from '../briefing/curator/curation.ts';
import { isCallDue } from '../briefing/curator/due.ts';
import { listUnread } from '../briefing/curator/lines.ts';
import { chooseModel, type Model } from '../briefing/curator/model.ts';
import { buildRequest } from '../briefing/curator/request.ts';
import { bareInput } from '../briefing/gather.ts';
import type { BriefingInput } from '../briefing/input.ts';
import { Failure } from '../errors.ts';
import { openSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import { recordCall, withCuratorLock } from '../store/curator-calls.ts';
import { Project } from '../store/project.ts';
import { memo } from '../text/memo.ts';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { persist } from '../work/persist.ts';
import { workState } from '../work/pieces.ts';
import { resolveSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';
import type { Briefing, BriefOptions } from './brief.ts';
import { BRIEF_OPTIONS, brief, briefGivenLog, readGivenLog } from './brief.ts';
import { defineCommand } from './define.ts';
import { hidden, integer, text } from './options.ts';

export interface CurateOptions extends BriefOptions {
  transcript?: string;
  /** A shell command that stands in for the model. */
  with?: string;
}

export interface Curated extends Briefing {
  /** How many characters were sent; 0 if nothing was new. */
  sent: number;
  /** Why nothing has changed, and whether that is because the call itself failed. */
  problem: string | null;
  failed: boolean;
}

interface Curator extends Model {
  /** Whether it may see the text of this session. */
  maySend(session: string): boolean;
}

function chooseCurator({ project, latest: state }: Session, shell: string | undefined): Curator {
  const model = chooseModel(project, state.source, shell);
  if (!model)
    throw new Failure(
      'Only a Claude Code or Codex session can be curated by its own host. Give --with, or set "curator" to a command.',
    );
  const { host } = model;
  const maySend = memo(200, (id: string) => !host || id === state.id || openIndex(project).find(id)?.source === host);
  return { ...model, maySend };
}

type Outcome = Pick<Curated, 'sent' | 'problem' | 'failed'> & { curation?: Curation };

/** One call. */
async function consult(model: Curator, input: BriefingInput, onCall?: (sent: number) => void): Promise<Outcome> {
  const request = buildRequest(input, model.maySend);
  if (!request) return { sent: 0, problem: null, failed: false };
  const sent = request.text.length;
  onCall?.(sent);
  try {
    const curation = applyAnswer(input.state.curation, request, (await model.ask(request.text)).slice(-100_000));
    return { sent, curation, problem: curation ? null : 'The answer pointed at nothing in the record.', failed: false };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { sent, problem: error.message, failed: true };
  }
}

/** Calls the model for a stored session, notes the call, and journals its picks. Only for the holder of the lock. */
async function curateSession(session: Session, model: Curator, budget?: number): Promise<Outcome> {
  const { project, id } = session;
  const input = bareInput(workState(project, session), budget ?? project.settings.budget);
  const call = { at: Date.now(), session: id, until: listUnread(input).at(-1)?.message.at ?? 0 };
  const outcome = await consult(model, input, (characters) => recordCall({ ...call, characters }));

  const { curation, problem, sent } = outcome;
  if (problem) recordCall({ ...call, characters: sent, problem: inline(project.redact(problem), 300) });
  // Meanwhile the session may have been cleared, or a secret erased from it.
  const now = curation && openSession(new Project(project.root), id, 'write');
  if (curation && now?.isStored && now.state.startedAt === session.state.startedAt) {
    now.record([{ type: 'curation', at: Date.now(), curation }]);
    persist(now);
  }
  return outcome;
}

/** Runs the curator now, and gives the briefing that results. */
export async function curate(context: CommandContext, options: CurateOptions): Promise<Curated> {
  if (options.transcript !== undefined) {
    const logged = readGivenLog(context, options.transcript);
    const input = bareInput(logged.state, options.budget ?? context.project.settings.budget);
    const { curation, ...outcome } = await consult(chooseCurator(logged.session, options.with), input);
    return { ...briefGivenLog(context, { ...logged, state: { ...logged.state, curation } }, options), ...outcome };
  }
  const found = resolveSession(context, 'read');
  const session = found && openSession(found.project, found.id, 'write');
  if (!session?.isStored) throw new Failure(`There is no session to curate in ${context.project.root}.`);
  const model = chooseCurator(session, options.with);
  let outcome: Outcome = {
    sent: 0,
    problem: 'The curator is running already. Try again in two minutes.',
    failed: true,
  };
  await withCuratorLock(async () => {
    outcome = await curateSession(session, model, options.budget);
  });
  const { sent, problem, failed } = outcome;
  return { ...brief({ ...context, named: session.id }, options), sent, problem, failed };
}

/** The run that a hook starts. Another may have come first, so whether it is due is asked again under the lock. */
async function curateIfDue(context: CommandContext, least: number): Promise<void> {
  await withCuratorLock(async () => {
    const session = resolveSession(context, 'write');
    if (session && isCallDue(session, least)) await curateSession(session, chooseCurator(session, undefined));
  });
}

export const curateCommand = defineCommand({
  usage: 'curate',
  description: 'Have a model point at what matters now, and print the briefing',
  example: "curate --with 'ollama run gemma3'",
  options: {
    transcript: text("curate a host's log alone, and write nothing", '<file>'),
    with: text('a shell command that stands in for the model', '<command>'),
    budget: BRIEF_OPTIONS.budget,
    ifDue: hidden(integer('', 1)),
  },
  progress: 'Asking the curator',
  async run({ context, options }) {
    if (options.ifDue) return { data: await curateIfDue(context, options.ifDue), text: '' };
    const { failed, ...data } = await curate(context, options);
    if (data.problem) context.project.warn(`${data.problem} The briefing has no new picks.`);
    return { data, text: data.briefing, failed };
  },
});

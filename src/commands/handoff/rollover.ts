import { Failure, messageOf, UsageError } from '../../errors.ts';
import type { Declared, Verdict } from '../../handoff/guard.ts';
import { REQUEST, type Receipt, type Request, readRequest, writeReceipt, writeRequest } from '../../handoff/request.ts';
import { takeOver } from '../../handoff/take-over.ts';
import { renderBootstrap } from '../../handoff/texts.ts';
import { commandName } from '../../hosts/host.ts';
import { findHost, HOSTS } from '../../hosts/registry.ts';
import type { Session } from '../../journal/session.ts';
import { sha256 } from '../../system/hash.ts';
import { inline } from '../../text/plain.ts';
import { iso } from '../../text/time.ts';
import type { CommandContext } from '../../work/caller.ts';
import { persist } from '../../work/persist.ts';
import { workState } from '../../work/pieces.ts';
import { sessionTitle } from '../../work/requests.ts';
import { newSession, resolveSession } from '../../work/resolve.ts';
import { listNextSteps } from '../../work/state.ts';
import { briefingOn } from '../brief.ts';
import { defineCommand } from '../define.ts';
import { oneOf, TARGET_OPTION, text, texts } from '../options.ts';
import { type SaveInput, save, saveInto, sessionToSave } from '../save.ts';
import { SAVE_OPTIONS, toSaveInput } from '../save-options.ts';
import { contextStatus, SIGNALS, verdictText } from './context.ts';
import { briefTarget, existingTarget, saveToTarget, targetBootstrap } from './target.ts';
import type { Gate } from './validate.ts';
import { type Validation, validate } from './validate.ts';

/** The hosts in which a rollover can create the new session. */
const THREAD_HOSTS = HOSTS.filter(({ createThread }) => createThread).map(({ name }) => name);

function bootstrapOf({ project, command }: CommandContext, session: Session): string {
  const state = workState(project, session);
  const [validateLine, read] = [`${command} validate --session ${session.id}`, `${command} resume ${session.id}`];
  return project.redact(
    renderBootstrap({
      name: project.name,
      root: project.root,
      goal: sessionTitle(state),
      next: listNextSteps(state),
      validate: validateLine,
      read,
    }),
  );
}

/** The prompt that starts a new session. */
export function bootstrap(context: CommandContext, target: string | undefined): string {
  if (target !== undefined) return targetBootstrap(context, target);
  const session = resolveSession(context, 'read');
  if (!session) throw new Failure(`Nothing is saved in ${context.project.root} yet. Run \`${context.command} save\`.`);
  return bootstrapOf(context, session);
}

export interface Rollover {
  status: 'manual_required' | 'created';
  message: string;
  revision: number;
  request: string;
  bootstrap: string;
  gates: Validation['gates'];
  receipt?: Receipt;
  open?: string;
}

/** Throws if one of these gates fails, or any gate when none is named. */
function stopOn({ errors, gates }: Validation, only?: Gate[]): void {
  const reasons = !only || only.some((gate) => gates[`${gate}_status`] === 'failed') ? errors : [];
  if (reasons.length) throw new Failure(`The rollover is blocked.\n${reasons.join('\n')}`);
}

/** Checkpoints, validates and leaves a request for the next fresh session. With a host, it also creates the thread. */
export async function rollover(
  context: CommandContext,
  input: SaveInput,
  options: { target?: string; host?: string },
): Promise<Rollover> {
  const { project } = context;
  const { target } = options;
  const host = findHost(options.host ?? '');
  if (target !== undefined && (input.items.length || input.request || input.reviewFolder))
    saveToTarget(context, target, input);
  const folder = target === undefined ? null : existingTarget(context, target).folder;
  // Saving would paper over an altered snapshot or a secret in SESSION.md, so they are looked for first.
  stopOn(validate(context, target), ['hash', 'redaction']);
  const session = sessionToSave(context, input);
  saveInto(session, input);
  const validation = validate({ ...context, named: session.id }, target);
  stopOn(validation);

  // The handoff is read in the new thread, whose host may spell our command differently.
  const command = host && context.launcher ? commandName(host, context.launcher) : context.command;
  const reader = { ...context, command, caller: undefined };
  const prompt = target === undefined ? bootstrapOf(reader, session) : targetBootstrap(context, target);
  const revision = target === undefined ? session.savedRevision : validation.revision;
  const request: Request = {
    generated_at: iso(Date.now()),
    status: 'ready',
    source_thread_id: session.id,
    target: folder,
    revision,
    prompt,
    prompt_sha256: sha256(prompt),
  };
  writeRequest(project, request);
  const ready = { revision, request: project.memory.pathOf(REQUEST), bootstrap: prompt, gates: validation.gates };
  if (!host?.createThread) return { status: 'manual_required', message: 'manual thread creation required', ...ready };

  const handoff =
    target === undefined ? briefingOn(reader, session, 'handed-off').briefing : briefTarget(reader, target);
  const title = `Handoff: ${inline(target ?? sessionTitle(workState(project, session)), 60)}`;
  const thread = await host.createThread(`${prompt}\n${handoff}`, project.root, title).catch((cause: unknown) => {
    throw new Failure(
      `${messageOf(cause)}\nNo thread was created: manual thread creation required. The next fresh session here still gets the handoff.`,
      { cause },
    );
  });
  const receipt = writeReceipt(project, { thread: thread.id }, host.name);
  const heir = newSession(context, host.name, thread.id);
  takeOver(heir, request);
  persist(heir, { askGit: true });
  return { status: 'created', message: `created thread ${thread.id}`, ...ready, receipt, open: thread.open };
}

export type Guarded = Verdict & { action: 'none' | 'checkpoint' | 'rollover'; rollover?: Rollover };

/** Does what the guard's status calls for. */
async function maybeRollover(
  context: CommandContext,
  input: SaveInput,
  declared: Declared,
  options: { transcript?: string; target?: string },
): Promise<Guarded> {
  const verdict = contextStatus(context, options.transcript, declared);
  if (verdict.status === 'rollover_required')
    return { ...verdict, action: 'rollover', rollover: await rollover(context, input, { target: options.target }) };
  // Notes that came with the call are never dropped.
  if (verdict.status !== 'checkpoint_recommended' && !input.items.length && !input.request)
    return { ...verdict, action: 'none' };
  save(context, input);
  return { ...verdict, action: 'checkpoint' };
}

function recordReceipt(
  context: CommandContext,
  created: { thread?: string; worktree?: string },
  tool: string,
  target?: string,
): Receipt {
  const { project } = context;
  if (target !== undefined && readRequest(project)?.target !== existingTarget(context, target).folder) {
    throw new Failure(`No receipt was written: there is no rollover request for "${inline(target, 80)}".`);
  }
  const clean = (text: string): string => inline(project.redact(text), 200);
  return writeReceipt(
    project,
    { thread: created.thread && clean(created.thread), worktree: created.worktree && clean(created.worktree) },
    clean(tool),
  );
}

const rolloverText = ({ message, bootstrap: prompt, open }: Rollover): string =>
  open
    ? `Rollover: ${message}. Open it with:\n  ${open}`
    : `${prompt}\nThe handoff is ready: ${message}. The next fresh session in this project gets it by itself, or paste the prompt above.`;

export const bootstrapCommand = defineCommand({
  usage: 'bootstrap',
  aliases: ['b'],
  description: 'Print the prompt that starts a new session',
  example: 'bootstrap --target billing',
  options: { target: TARGET_OPTION },
  run({ context, options }) {
    const prompt = bootstrap(context, options.target);
    return { data: { bootstrap: prompt }, text: prompt.trimEnd() };
  },
});

export const maybeRolloverCommand = defineCommand({
  usage: 'maybe-rollover',
  description: 'Checkpoint or roll over, if the context calls for it',
  example: 'maybe-rollover --before-long-loop',
  options: { ...SAVE_OPTIONS, ...SIGNALS, blocker: texts('the work is blocked, and by what', '[text]') },
  async run({ context, options }) {
    const declared = { ...options, blocker: Boolean(options.blocker ?? options.blockedItem) };
    const data = await maybeRollover(context, toSaveInput(options, []), declared, options);
    const done = data.action === 'none' ? 'Nothing to do.' : 'Saved a checkpoint.';
    return { data, text: `${verdictText(data)}\n${data.rollover ? rolloverText(data.rollover) : done}` };
  },
});

export const rolloverCommand = defineCommand({
  usage: 'rollover [request] [goal] [next]',
  description: 'Hand the work to a fresh session',
  example: "rollover --next 'Add the JPY case' --in codex",
  options: { ...SAVE_OPTIONS, in: oneOf('create the new thread in', THREAD_HOSTS, '<host>') },
  progress: 'Rolling over',
  async run({ context, args, options }) {
    const data = await rollover(context, toSaveInput(options, args), { target: options.target, host: options.in });
    return { data, text: rolloverText(data) };
  },
});

export const receiptCommand = defineCommand({
  usage: 'receipt',
  description: 'Record the thread that was created for a rollover',
  example: 'receipt --created-thread-id 019a085e',
  options: {
    createdThreadId: text('the new thread', '<id>'),
    pendingWorktreeId: text('the work tree that is queued for it', '<id>'),
    tool: text('what created it (default: manual)', '<name>'),
    target: text('the topic that the request must be for', '<name>'),
  },
  run({ context, options: { createdThreadId: thread, pendingWorktreeId: worktree, tool = 'manual', target } }) {
    if (!thread && !worktree) throw new UsageError('Give --created-thread-id or --pending-worktree-id.');
    const data = recordReceipt(context, { thread, worktree }, tool, target);
    const created = data.created_thread_id ?? data.pending_worktree_id;
    return { data, text: `Recorded ${created} for revision ${data.continuity_revision}.` };
  },
});

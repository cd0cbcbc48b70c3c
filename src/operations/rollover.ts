import { Failure, messageOf } from '../errors.ts';
import type { Declared, Verdict } from '../handoff/guard.ts';
import { REQUEST, type Receipt, type Request, readRequest, writeReceipt, writeRequest } from '../handoff/request.ts';
import { renderBootstrap } from '../handoff/texts.ts';
import { createClaudeThread } from '../hosts/claude-code/ask.ts';
import { createCodexThread } from '../hosts/codex/app-server.ts';
import { commandIn, type HostName } from '../hosts/host.ts';
import { hostNamed } from '../hosts/registry.ts';
import { titleOf } from '../session/requests.ts';
import { nextStepsOf } from '../session/state.ts';
import type { Session } from '../store/session.ts';
import { sha256 } from '../system/hash.ts';
import { inline } from '../text/plain.ts';
import { iso } from '../text/time.ts';
import { briefingOn } from './brief.ts';
import { persist } from './checkpoint.ts';
import { contextStatus } from './context.ts';
import { type Saving, save, saveInto, sessionToSave } from './save.ts';
import type { Scope } from './scope.ts';
import { newSession, patience, sessionToRead } from './subject.ts';
import { takeOver } from './takeover.ts';
import { briefTarget, existingTarget, saveToTarget, targetText } from './targets.ts';
import { type Validation, validate } from './validate.ts';
import { viewOf } from './view.ts';

const THREAD_MAKERS = { claude: createClaudeThread, codex: createCodexThread };

function bootstrapOf({ project, command }: Scope, session: Session): string {
  const state = viewOf(project, session.state);
  const [validateLine, read] = [`${command} validate --session ${session.id}`, `${command} resume ${session.id}`];
  return project.redact(
    renderBootstrap({
      name: project.name,
      root: project.root,
      goal: titleOf(state),
      next: nextStepsOf(state),
      validate: validateLine,
      read,
    }),
  );
}

/** The prompt that starts a new session. */
export function bootstrap(scope: Scope, target: string | undefined): string {
  if (target !== undefined) return targetText(scope, target, 'bootstrap.md');
  const session = sessionToRead(scope);
  if (!session) throw new Failure(`Nothing is saved in ${scope.project.root} yet. Run \`${scope.command} save\`.`);
  return bootstrapOf(scope, session);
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

function stopOn({ errors }: Validation, gates: RegExp): void {
  const reasons = errors.filter((error) => gates.test(error));
  if (reasons.length) throw new Failure(`The rollover is blocked.\n${reasons.join('\n')}`);
}

/** Checkpoints, validates and leaves a request for the next fresh session. With a host, it also creates the thread. */
export async function rollover(
  scope: Scope,
  saving: Saving,
  options: { target?: string; host?: HostName },
): Promise<Rollover> {
  const { project } = scope;
  const { target, host } = options;
  if (target !== undefined && (saving.items.length || saving.request || saving.reviewFolder))
    saveToTarget(scope, target, saving);
  const folder = target === undefined ? null : existingTarget(scope, target).folder;
  // Saving would paper over an altered snapshot or a secret in SESSION.md, so they are looked for first.
  stopOn(validate(scope, target), /^(?:hash|redaction)/);
  const session = sessionToSave(scope, saving);
  saveInto(session, saving);
  const validation = validate({ ...scope, named: session.id }, target);
  stopOn(validation, /./);

  // The handoff is read in the new thread, whose host may spell our command differently.
  const command = host && scope.launcher ? commandIn(hostNamed(host), scope.launcher) : scope.command;
  const reader = { ...scope, command, caller: undefined };
  const prompt = target === undefined ? bootstrapOf(reader, session) : targetText(scope, target, 'bootstrap.md');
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
  if (!host) return { status: 'manual_required', message: 'manual thread creation required', ...ready };

  const handoff =
    target === undefined ? briefingOn(reader, session, undefined, 'handed-off').briefing : briefTarget(reader, target);
  const title = `Handoff: ${inline(target ?? titleOf(viewOf(project, session.state)), 60)}`;
  const thread = await THREAD_MAKERS[host](`${prompt}\n${handoff}`, project.root, title).catch((cause: unknown) => {
    throw new Failure(
      `${messageOf(cause)}\nNo thread was created: manual thread creation required. The next fresh session here still gets the handoff.`,
      { cause },
    );
  });
  const receipt = writeReceipt(project, { thread: thread.id }, host);
  const heir = newSession(scope, host, thread.id);
  takeOver(heir, request, patience());
  persist(heir, { askGit: true });
  return { status: 'created', message: `created thread ${thread.id}`, ...ready, receipt, open: thread.open };
}

export type Guarded = Verdict & { action: 'none' | 'checkpoint' | 'rollover'; rollover?: Rollover };

/** Does what the guard's status calls for. */
export async function maybeRollover(
  scope: Scope,
  saving: Saving,
  declared: Declared,
  options: { transcript?: string; target?: string },
): Promise<Guarded> {
  const verdict = contextStatus(scope, options.transcript, declared);
  if (verdict.status === 'rollover_required')
    return { ...verdict, action: 'rollover', rollover: await rollover(scope, saving, { target: options.target }) };
  // Notes that came with the call are never dropped.
  if (verdict.status !== 'checkpoint_recommended' && !saving.items.length && !saving.request)
    return { ...verdict, action: 'none' };
  save(scope, saving);
  return { ...verdict, action: 'checkpoint' };
}

export function recordReceipt(
  scope: Scope,
  created: { thread?: string; worktree?: string },
  tool: string,
  target?: string,
): Receipt {
  const { project } = scope;
  if (target !== undefined && readRequest(project)?.target !== existingTarget(scope, target).folder) {
    throw new Failure(`No receipt was written: there is no rollover request for "${inline(target, 80)}".`);
  }
  const clean = (text: string): string => inline(project.redact(text), 200);
  return writeReceipt(
    project,
    { thread: created.thread && clean(created.thread), worktree: created.worktree && clean(created.worktree) },
    clean(tool),
  );
}

import { dirname, join } from 'node:path';
import { isCallDue } from '../briefing/curator/due.ts';
import type { Session } from '../journal/session.ts';
import { isLearningDue } from '../learning/due.ts';
import { isCuratorRunning } from '../store/curator-calls.ts';
import type { HookContext } from './context.ts';

/** Starts a command of ours, and does not wait for it. */
function startCommand({ project, launcher }: HookContext, ...words: string[]): void {
  const args = [join(dirname(launcher), '../dist/sc.cjs'), ...words, '--root', project.root];
  // Loaded on use, since nearly all hooks start nothing.
  const { spawn } = process.getBuiltinModule('node:child_process');
  spawn(process.execPath, args, { cwd: project.root, detached: true, stdio: 'ignore', windowsHide: true }).unref();
}

export function startCurator(context: HookContext, session: Session, least: number): void {
  if (isCallDue(session, least) && !isCuratorRunning())
    startCommand(context, 'curate', '--if-due', String(least), '--session', session.id);
}

export function startLearner(context: HookContext): void {
  const { name } = context.call.host;
  if (isLearningDue(context.project, name)) startCommand(context, 'learn', '--if-due', name);
}

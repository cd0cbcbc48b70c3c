import { dirname, join } from 'node:path';
import { isCallDue } from '../briefing/curator/due.ts';
import type { Session } from '../journal/session.ts';
import { isCuratorRunning } from '../store/curator-calls.ts';
import type { HookContext } from './context.ts';

/** Starts the curator if it is due, and does not wait for it. */
export function startCurator({ project, launcher }: HookContext, session: Session, least: number): void {
  if (!isCallDue(session, least) || isCuratorRunning()) return;
  const program = join(dirname(launcher), '../dist/sc.cjs');
  const args = [program, 'curate', '--if-due', String(least), '--root', project.root, '--session', session.id];
  // Loaded on use, since nearly all hooks start nothing.
  const { spawn } = process.getBuiltinModule('node:child_process');
  spawn(process.execPath, args, { cwd: project.root, detached: true, stdio: 'ignore', windowsHide: true }).unref();
}

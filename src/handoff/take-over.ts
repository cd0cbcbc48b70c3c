import { saveNotes } from '../facts/saving.ts';
import { withoutWithdrawnText } from '../facts/withdrawn.ts';
import type { Item } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import type { Project } from '../store/project.ts';
import { readWithdrawals } from '../store/store.ts';
import { joinWork } from '../work/choose.ts';
import { isRealWork } from '../work/state.ts';
import { findRequestFault, type Request, readRequest, receiptFor, writeReceipt } from './request.ts';
import type { Target } from './target-files.ts';
import { mapTargetText, readTarget } from './target-files.ts';
import { renderHandoff } from './texts.ts';

/** Makes a session continue a rollover: the whole source session, or one topic of it. */
export function takeOver(session: Session, request: Request): void {
  const target = request.target ? readShownTarget(session.project, request.target) : undefined;
  if (!target) joinWork(session, request.source_thread_id, { why: 'evidence' });
  else if (session.state.askedAt === undefined) {
    // A target is a piece of work of its own, so the rest of its source stays out.
    session.record([
      { type: 'join', at: Date.now(), work: `target:${request.target}@${request.source_thread_id}`, why: 'target' },
    ]);
    const items: Item[] = [
      { kind: 'goal', text: target.summary || target.name },
      ...target.next.map((text): Item => ({ kind: 'next', text })),
      ...target.files.map((text): Item => ({ kind: 'file', text })),
      ...target.items,
    ];
    session.attempt(() => saveNotes(session, items, { source: 'target', at: target.at }));
  }
}

/** A topic's handoff, without what has been withdrawn since it was written. */
export function readHandoff(project: Project, folder: string, isWithdrawn = readWithdrawals(project)): string {
  const target = readShownTarget(project, folder, isWithdrawn);
  return target ? project.redact(renderHandoff(target)) : '';
}

function readShownTarget(project: Project, folder: string, isWithdrawn = readWithdrawals(project)): Target | undefined {
  const target = readTarget(project, folder);
  const scrub = (text: string): string =>
    !target || isWithdrawn(text, target) ? '' : withoutWithdrawnText(isWithdrawn, text, target);
  return target && mapTargetText(target, scrub);
}

/** A session that was given a rollover uses it up with its first real work. A scripted run never does. */
export function settleRollover(session: Session, entry: OpenSession): void {
  const { project, state } = session;
  const request = entry.rollover && isRealWork(state) ? readRequest(project) : undefined;
  if (!request || request.generated_at !== entry.rollover) return;
  takeOver(session, request);
  if (state.headless || receiptFor(project, request)?.created_thread_id || findRequestFault(project, request)) return;
  session.attempt(() => writeReceipt(project, { thread: session.id }, 'hook'));
}

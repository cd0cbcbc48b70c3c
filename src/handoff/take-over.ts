import { itemId } from '../facts/ids.ts';
import type { Item, Note } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { inheritById } from '../work/join.ts';
import { isRealWork } from '../work/state.ts';
import { findRequestFault, type Request, readRequest, receiptFor, writeReceipt } from './request.ts';
import { readTarget } from './target-files.ts';

/** Makes a session continue a rollover: the whole source session, or one topic of it. */
export function takeOver(session: Session, request: Request): void {
  const target = request.target ? readTarget(session.project, request.target) : undefined;
  const from = `target:${request.target}`;
  if (!target) inheritById(session, request.source_thread_id);
  else if (!session.state.ancestors.includes(from)) {
    const items: Item[] = [
      { kind: 'goal', text: target.summary || target.name },
      ...target.next.map((text): Item => ({ kind: 'next', text })),
      ...target.items,
    ];
    const notes = items.map(
      ({ kind, text }): Note => ({ kind, text, id: itemId(text), at: target.at, source: 'saved', from }),
    );
    // Naming the source as an ancestor keeps the rest of it from being inherited through a shared file.
    session.record([
      {
        type: 'inherit',
        at: Date.now(),
        from: [request.source_thread_id, from],
        messages: [],
        notes,
        failures: [],
        files: target.files,
      },
    ]);
  }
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

import { lastingLines } from '../journal/checkpoint-block.ts';
import type { Session } from '../journal/session.ts';
import { factLog } from '../store/store.ts';
import { judgeClaims } from './claims.ts';
import { listSaid } from './words.ts';

/** Learns the lasting rules of the summaries that this run has journalled, if their quotes are the person's. */
export function learnFromSummaries(session: Session): void {
  const lines = session.freshBlocks.splice(0).flatMap(lastingLines);
  if (!lines.length) return;
  const claims = lines.map((line) => ({ verb: 'add' as const, ...line }));
  factLog(session.project).add(judgeClaims(session.project, claims, listSaid(session)).entries);
}

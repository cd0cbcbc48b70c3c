import type { Session } from '../journal/session.ts';
import { Folder } from '../store/folder.ts';
import { statusLinesFolder } from '../store/status-lines.ts';
import { inline } from '../text/plain.ts';
import { namesOf } from './names.ts';
import { pieceOf, workState } from './pieces.ts';
import { listNextSteps } from './state.ts';

export interface WorkInBrief {
  work?: string;
  next?: string;
  /** The command of the latest check that still fails. */
  failing?: string;
}

export function describeInBrief(session: Session): WorkInBrief {
  const piece = pieceOf(session);
  const state = workState(session.project, session);
  const [next] = listNextSteps(state);
  const failing = state.failures.at(-1)?.command;
  return { work: piece && namesOf(piece)[0], next: next && inline(next, 200), failing: failing && inline(failing, 40) };
}

export const writeStatusLine = (id: string, brief: WorkInBrief): void =>
  new Folder(statusLinesFolder()).write(`${id}.json`, brief);

/** Only a session that shows a status line has a file, so no other pays for one. */
export function refreshStatusLine(session: Session): void {
  if (new Folder(statusLinesFolder()).has(`${session.id}.json`)) writeStatusLine(session.id, describeInBrief(session));
}

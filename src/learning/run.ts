import type { Model } from '../briefing/curator/model.ts';
import { Failure } from '../errors.ts';
import { type Marks, markRead } from '../facts/learned.ts';
import { recordCall, withCuratorLock } from '../store/curator-calls.ts';
import { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { inline } from '../text/plain.ts';
import { parseClaims } from './answer.ts';
import { batchUntil, firstBatch, listUnread, marksOf, writeRequest } from './batch.ts';
import { judgeClaims } from './claims.ts';
import { readLearnedLines } from './listing.ts';
import type { Said } from './words.ts';

export interface Taken {
  /** Why entries were ignored. */
  faults: string[];
  /** Every entry was, so nothing has changed and the words still wait. */
  isVoid: boolean;
}

const VOID_ANSWER = 'No entry of the answer held, so its words will be offered again.';

/** Stores what an answer teaches about the batch that ends at `until`, together with the mark that it has been read. */
export function takeAnswer(project: Project, until: Marks, answer: string): Taken {
  const claims = parseClaims(answer);
  if (!claims) throw new Failure('The answer is not the JSON object that the request asks for. Nothing has changed.');
  const { entries, faults } = judgeClaims(project, claims, batchUntil(project, until));
  // Otherwise a model that cannot quote would use up the whole history.
  const isVoid = faults.length > 0 && faults.length === claims.length;
  if (!isVoid) factLog(project).add([...entries, markRead(until)]);
  // So that the next start need not.
  readLearnedLines(project);
  return { faults, isVoid };
}

export interface Run {
  /** Asked under the lock, before each call. */
  mayCall?(): boolean;
  onBatch?(done: number, all: number): void;
}

export interface Outcome {
  calls: number;
  /** Characters. */
  sent: number;
  faults: string[];
  problem?: string;
  /** A call failed, which ends the run. */
  failed: boolean;
}

function countBatches(unread: Said[]): number {
  let batches = 0;
  for (let rest = unread; rest.length; batches++) rest = rest.slice(firstBatch(rest).length);
  return batches;
}

/** One call, noted in the ledger. Only for the holder of the lock. */
async function readBatch(root: string, model: Model, until: Marks, outcome: Outcome): Promise<boolean> {
  const project = new Project(root);
  const batch = batchUntil(project, until);
  if (!batch.some(({ text }) => text)) {
    if (batch.length) factLog(project).add([markRead(until)]);
    return true;
  }
  const request = writeRequest(project, batch, model.host);
  const call = { at: Date.now(), session: 'learn', until: 0, characters: request.length };
  recordCall(call);
  outcome.calls++;
  outcome.sent += request.length;
  try {
    const answer = await model.ask(request);
    const { faults, isVoid } = takeAnswer(new Project(root), until, answer);
    outcome.faults.push(...faults);
    if (!isVoid) return true;
    outcome.problem = VOID_ANSWER;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    Object.assign(outcome, { problem: error.message, failed: true });
  }
  recordCall({ ...call, problem: inline(project.redact(outcome.problem ?? ''), 300) });
  return false;
}

/** Has a model read all the unread words that it may see. Each batch is stored as it ends, so a run can stop anywhere. */
export async function learnWith(root: string, model: Model, { mayCall, onBatch }: Run = {}): Promise<Outcome> {
  const outcome: Outcome = { calls: 0, sent: 0, faults: [], failed: false };
  let unread = listUnread(new Project(root), ({ source }) => !model.host || source === model.host);
  for (let done = 0; unread.length && !outcome.failed; done++) {
    onBatch?.(done, done + countBatches(unread));
    const batch = firstBatch(unread);
    const until = marksOf(batch);
    const hadLock = await withCuratorLock(async () => {
      if (mayCall && !mayCall()) unread = [];
      else if (await readBatch(root, model, until, outcome)) unread = unread.slice(batch.length);
      // A session's mark must not pass words that still wait.
      else unread = unread.filter(({ session }) => !Object.hasOwn(until, session));
    });
    if (!hadLock)
      return { ...outcome, problem: 'Another model call of ours is running. Try again in two minutes.', failed: true };
  }
  return outcome;
}

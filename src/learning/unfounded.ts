import { retraction } from '../facts/fact.ts';
import { listTellings, type Telling } from '../facts/learned.ts';
import { type IsWithdrawn, nothingWithdrawn } from '../facts/withdrawals.ts';
import { MASK } from '../redact/redact.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { memo } from '../text/memo.ts';
import { blankCleared } from '../work/removal.ts';
import { openIndex } from '../work/session-index.ts';
import { listSaid } from './words.ts';

/** A test for tellings whose quote their session no longer has. One whose session has expired cannot be tested, and stays. */
export function matchUnfounded(project: Project, isWithdrawn?: IsWithdrawn): (telling: Telling) => boolean {
  const index = openIndex(project);
  const wordsOf = memo(1000, (id: string): string[] => {
    const row = index.find(id);
    const read = row?.size ? unlessBroken(project, () => listSaid(index.sessionOf(row).load(), isWithdrawn)) : [];
    return read.map((messages) => messages.map(({ text }) => text).join('\n'));
  });
  return ({ told }) => wordsOf(told.in).some((words) => !words.includes(told.quote));
}

/** After a pull, drops what one machine learned from words that another has withdrawn. */
export function dropWithdrawnTellings(project: Project): void {
  const log = factLog(project);
  const sessions = new Set(log.retractions('"turns":').flatMap(({ turns = {} }) => Object.keys(turns)));
  const [isUnfounded, wasUnfounded] = [matchUnfounded(project), matchUnfounded(project, nothingWithdrawn)];
  const keys = listTellings(log)
    .filter((each) => sessions.has(each.told.in) && log.stands(each) && isUnfounded(each) && !wasUnfounded(each))
    .map(({ key }) => key);
  if (keys.length) log.add([retraction('reversed', keys)]);
}

/** After an erasure, removes what rested on the erased words. Masking would miss a quote that has only a part of them. */
export function removeErasedTellings(project: Project, isTouched: (session: string) => boolean): void {
  const log = factLog(project);
  const isUnfounded = matchUnfounded(project, nothingWithdrawn);
  const gone = listTellings(log).filter(
    (telling) =>
      `${telling.text}${telling.told.quote}`.includes(MASK) || (isTouched(telling.told.in) && isUnfounded(telling)),
  );
  if (!gone.length) return;
  const clearing = retraction(
    'cleared',
    gone.map(({ key }) => key),
  );
  log.add([clearing]);
  blankCleared(project, clearing);
}

import { findHost } from '../hosts/registry.ts';
import { openSession } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import type { OpenSession } from '../store/open-sessions.ts';
import { persist } from '../work/persist.ts';

/** Where a host rewinds by going on in a shorter copy, the turns that the copy left out are taken back in its parent. */
export function rewindParent(copy: Session, { source, continues, at: madeAt }: OpenSession): void {
  if (!continues || copy.state.works.length || !findHost(source)?.rewindsInACopy) return;
  const parent = openSession(copy.project, continues, 'try');
  if (!parent?.isStored) return;
  const promptsOf = ({ state }: Session): number[] =>
    state.messages.flatMap(({ via, at, from }) => (via === 'prompt' && !from ? [at] : []));
  const copiedUntil = promptsOf(copy).findLast((at) => promptsOf(parent).includes(at)) ?? 0;
  const left = promptsOf(parent).filter((at) => at > copiedUntil);
  // A parent that has gone on since is a conversation of its own.
  if (!left.length || left.some((at) => at > madeAt)) return;
  parent.record([{ type: 'rewind', at: parent.state.lastAt, turns: left.length }]);
  persist(parent);
}

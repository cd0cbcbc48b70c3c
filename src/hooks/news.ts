import { describeCollisions } from '../briefing/gather-standing.ts';
import { collisionLine, mergeLine } from '../briefing/standing.ts';
import type { HookReply } from '../hosts/host.ts';
import { readOpenSession, writeOpenSession } from '../store/open-sessions.ts';
import { bullets } from '../text/plain.ts';
import { findUntold, withTold } from '../work/news.ts';
import { BRIEFING_TITLE } from '../work/own-text.ts';
import type { HookContext } from './context.ts';

/** A reply with what the session has not heard yet of its branch and its files. */
export function withNews({ project, entry: given }: HookContext, reply: HookReply): HookReply {
  // The same hook may have written the entry a moment ago.
  const entry = readOpenSession(project.root, given.id) ?? given;
  const news = findUntold(project, entry);
  if (!news) return reply;
  project.tryInUserFolder(() => writeOpenSession({ ...entry, told: withTold(entry.told, news) }));
  const { piece, merged, collisions } = news;
  const lines = [
    ...(merged ? [mergeLine(piece?.ownBranch ?? '', merged, true)] : []),
    ...describeCollisions(collisions).map((collision) => collisionLine(collision, 8)),
  ];
  const told = merged ? `this branch was merged into ${merged.base}` : 'files of this work were also changed elsewhere';
  return {
    context: `${reply.context ? `${reply.context}\n` : BRIEFING_TITLE}\nWhat git and the other work trees show now:\n${bullets(lines)}`,
    notice: [reply.notice, told].filter(Boolean).join('; '),
  };
}

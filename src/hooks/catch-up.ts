import { renderCatchUp } from '../briefing/catch-up.ts';
import { activeDecisions } from '../facts/decision.ts';
import { listLastingRules } from '../facts/lasting-rules.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { withoutRemoved } from '../facts/shown.ts';
import { commandName } from '../hosts/host.ts';
import { findHost } from '../hosts/registry.ts';
import { persist, sync } from '../journal/catch-up.ts';
import { loadOpenSession, openAnywhere } from '../journal/open.ts';
import type { Session } from '../journal/session.ts';
import { writeOpenSession } from '../store/open-sessions.ts';
import { inherit } from '../work/join.ts';
import type { HookContext } from './context.ts';

/** What the person is told when the agent is given an account of other sessions' work. */
export const CAUGHT_UP = 'caught up with work done in another session';

/** Takes over what these sessions have done on the caller's piece of work. */
export function takeOverFrom(session: Session, ids: string[]): Session[] {
  const carriers = [...new Set(ids)].flatMap((id) => openAnywhere(session.project, id) ?? []);
  const isSamePiece = ({ id, latest }: Session): boolean =>
    [id, ...latest.ancestors].some((other) => other === session.id || session.state.ancestors.includes(other));
  for (const carrier of carriers.filter(isSamePiece)) inherit(session, carrier);
  return carriers.sort((a, b) => a.latest.lastAt - b.latest.lastAt);
}

/** The same, with a short account for the model of what they did after `since`. */
export function catchUp({ call, project, entry, launcher }: HookContext, ids: string[], since: number): string {
  if (!ids.length) return '';
  const session = sync(loadOpenSession(project, entry, 'try'));
  const carriers = takeOverFrom(session, ids);
  persist(session);
  const latest = carriers.at(-1);
  if (!latest) return '';
  // A session that has done nothing yet is now briefed on the later one.
  const briefedFrom = session.isStored ? entry.briefedFrom : latest.id;
  writeOpenSession({ ...entry, briefedFrom, caughtUpAt: Math.max(since, latest.latest.lastAt) });
  const accounts = carriers.slice(-3).map((carrier) => ({
    state: withoutRemoved(carrier.project, carrier.latest),
    hostTitle: findHost(carrier.latest.source)?.title,
  }));
  return renderCatchUp(accounts, since, {
    command: commandName(call.host, launcher),
    rules: listLastingRules(project),
    decisions: activeDecisions(allDecisions(project)),
  });
}

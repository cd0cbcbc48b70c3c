import { renderCatchUp } from '../briefing/catch-up.ts';
import { activeDecisions } from '../facts/decision.ts';
import { listLastingRules } from '../facts/lasting-rules.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { commandName } from '../hosts/host.ts';
import { findHost } from '../hosts/registry.ts';
import { journalName } from '../journal/journal.ts';
import { writeOpenSession } from '../store/open-sessions.ts';
import { workState } from '../work/pieces.ts';
import { openIndex, openMember } from '../work/session-index.ts';
import { memberId } from '../work/state.ts';
import type { HookContext } from './context.ts';

/** What the person is told when the agent is given an account of other sessions' work. */
export const CAUGHT_UP = 'caught up with work done in another session';

/** A short account for the model of what these other sessions did on its piece of work after `since`. */
export function catchUp({ call, project, entry, launcher }: HookContext, members: string[], since: number): string {
  if (!members.length) return '';
  const presentPart = (id: string): string => openIndex(project).sessions.find((row) => row.id === id)?.member ?? id;
  const carriers = [...new Set(members)]
    .flatMap((id) => openMember(project, presentPart(id)) ?? [])
    .sort((a, b) => a.latest.lastAt - b.latest.lastAt);
  const latest = carriers.at(-1);
  if (!latest) return '';
  // A session that has done nothing yet is now briefed on the later one.
  const briefedFrom = project.memory.has(journalName(entry.id)) ? entry.briefedFrom : memberId(latest.state);
  writeOpenSession({ ...entry, briefedFrom, caughtUpAt: Math.max(since, latest.latest.lastAt) });
  const accounts = carriers.slice(-3).map((carrier) => ({
    state: workState(carrier.project, carrier),
    hostTitle: findHost(carrier.latest.source)?.title,
  }));
  return renderCatchUp(accounts, since, {
    command: commandName(call.host, launcher),
    rules: listLastingRules(project),
    decisions: activeDecisions(allDecisions(project)),
  });
}

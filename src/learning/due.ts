import { readMarks } from '../facts/learned.ts';
import { findHost } from '../hosts/registry.ts';
import { callsToday } from '../store/curator-calls.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { openIndex } from '../work/session-index.ts';
import type { Member } from '../work/summary.ts';

// Hooks ask these questions, so the answers come from the index alone.

/** A call is worth its cost once this many sessions wait, or fewer with this much typed in them. */
const ENOUGH = { sessions: 3, characters: 1000 };

export const isWaiting = ({ id, headless, typed, typedAt }: Member, marks: Map<string, number>): boolean =>
  !headless && typed > 0 && typedAt > (marks.get(id) ?? -1);

/** The sessions with words that no model has read, imported ones included. */
export function listWaiting(project: Project): Member[] {
  const marks = readMarks(factLog(project));
  const index = openIndex(project);
  const members = [...index.rows.filter(({ size }) => size), ...index.unlisted()];
  return [
    ...new Map(members.filter((member) => isWaiting(member, marks)).map((member) => [member.id, member])).values(),
  ];
}

export const isEnough = (waiting: Member[]): boolean =>
  waiting.length >= ENOUGH.sessions || waiting.reduce((sum, { typed }) => sum + typed, 0) >= ENOUGH.characters;

export const mayCall = ({ settings }: Project): boolean =>
  settings.learn && callsToday().length < settings.curatorCallsPerDay;

/** Whether a hook of this host should start a run that nobody waits for. */
export function isLearningDue(project: Project, host: string): boolean {
  if (!mayCall(project)) return false;
  const hasCommand = Array.isArray(project.settings.curator);
  if (!hasCommand && !findHost(host)?.askCheaply) return false;
  return isEnough(listWaiting(project).filter(({ source }) => hasCommand || source === host));
}

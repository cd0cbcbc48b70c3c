import { type SaveInput, type SaveResult, saveInto, stateToChange } from '../commands/save.ts';
import { retraction } from '../facts/fact.ts';
import { saysNone } from '../journal/checkpoint-block.ts';
import { openSession } from '../journal/open.ts';
import type { Item, ItemKind } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { factLog } from '../store/store.ts';
import { identify, isAlive } from '../system/processes.ts';
import type { CommandContext } from '../work/caller.ts';
import { chooseWork } from '../work/choose.ts';
import { persist } from '../work/persist.ts';
import { newSession } from '../work/resolve.ts';
import { newestFirst, openIndex } from '../work/session-index.ts';
import { toMember } from '../work/summary.ts';
import type { ClientContext } from './toolbox.ts';

/** What a client without hooks reports of its work. A list that is given replaces the earlier one, even when empty. */
export interface ProgressReport extends Pick<SaveInput, 'account' | 'branch'> {
  goal?: string;
  next?: string[];
  blockers?: string[];
  files?: string[];
  decisions?: string[];
  rules?: string[];
  /** Blockers are added to the earlier ones. */
  addsBlockers?: boolean;
}

function sessionFor(context: ClientContext, { goal, account, next = [], files = [] }: ProgressReport): Session {
  const { project, caller, open } = context;
  const id = caller?.id ?? open.get(project.root)?.id;
  const existing = id === undefined ? undefined : openSession(project, id, 'write');
  const session = existing ?? newSession(context, 'mcp', undefined, identify(process.pid));
  if (!caller) chooseWork(session, { report: [goal, account, ...next, ...files].join('\n') });
  return session;
}

function record(
  session: Session,
  { goal, next, blockers, files, decisions, rules, addsBlockers, ...rest }: ProgressReport,
): SaveResult {
  const { notes } = stateToChange(session);
  const earlier =
    addsBlockers && blockers?.length ? notes.filter(({ kind }) => kind === 'blocker').map(({ text }) => text) : [];
  const lists: [ItemKind, string[] | undefined][] = [
    ['goal', goal ? [goal] : undefined],
    ['next', next],
    ['blocker', blockers && [...earlier, ...blockers.filter((text) => !saysNone(text))]],
    ['file', files],
    ['decision', decisions],
    ['rule', rules],
  ];
  const items = lists.flatMap(([kind, texts = []]) => texts.map((text): Item => ({ kind, text })));
  const replaced = lists
    .filter(([kind, texts]) => texts && kind !== 'decision' && kind !== 'rule' && !(kind === 'blocker' && addsBlockers))
    .map(([kind]) => kind);
  const dropped = notes.filter(
    ({ kind, source, text }) =>
      replaced.includes(kind) && source !== 'hand' && !items.some((item) => item.text === text),
  );
  return saveInto(session, { ...rest, items, dropped });
}

/** Records progress, and leaves the session open: if the client now dies, that is a crash. */
export function checkpointProgress(context: ClientContext, progress: ProgressReport): SaveResult & { number: number } {
  const session = sessionFor(context, progress);
  const saved = record(session, progress);
  const number = (context.open.get(context.project.root)?.checkpoints ?? 0) + 1;
  context.open.set(context.project.root, { id: session.id, checkpoints: number });
  return { ...saved, number };
}

/** Records progress, and closes the client's session. Its next save begins another, which continues this one. */
export function saveProgress(context: ClientContext, progress: ProgressReport): SaveResult {
  const session = sessionFor(context, progress);
  const saved = record(session, progress);
  if (session.state.source === 'mcp') {
    session.record([{ type: 'end', at: Date.now(), reason: 'saved' }]);
    persist(session);
  }
  context.open.delete(context.project.root);
  return saved;
}

/** A crash that this many sessions have followed is old news. */
const MOST_RECENT = 12;

/** The latest real work that ended without closing, and has not been reported yet. */
export function findCrash({ project }: CommandContext): Session | undefined {
  const reported = factLog(project).retractions('"reason":"recovered"');
  const recent = openIndex(project)
    .sessions.filter(({ place }) => place.root === project.root)
    .slice(0, MOST_RECENT);
  const ids = [...recent, ...listOpenSessions(project.root)]
    .filter(({ source, ended, process: host }) => source !== 'cli' && !ended && !isAlive(host))
    .map(({ id }) => id);
  const sessions = [...new Set(ids)].flatMap((id) => openSession(project, id, 'read') ?? []);
  const crashes = sessions
    .map((session) => ({ ...toMember(session.latest), session }))
    .filter(
      ({ id, real, ended, lastAt, session }) =>
        real &&
        !ended &&
        session.state.turn + session.savedRevision > 0 &&
        !reported.some(({ of, at }) => of.includes(id) && at >= lastAt),
    );
  return newestFirst(crashes)[0]?.session;
}

export const noteRecovered = ({ project, id, state }: Session): void =>
  factLog(project).add([retraction('recovered', [id], { at: Math.max(Date.now(), state.lastAt) })]);

export const openSessionId = ({ project, open }: ClientContext): string | undefined => open.get(project.root)?.id;

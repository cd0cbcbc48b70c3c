import { type SaveInput, type SaveResult, saveInto } from '../commands/save.ts';
import { overrideLog } from '../facts/overrides.ts';
import { persist } from '../journal/catch-up.ts';
import { saysNone } from '../journal/checkpoint-block.ts';
import { openSession } from '../journal/open.ts';
import type { Item, ItemKind } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { newestFirst, recentSummaries } from '../store/session-index.ts';
import { identify, isAlive } from '../system/processes.ts';
import { coverage } from '../text/overlap.ts';
import { contentWords } from '../text/words.ts';
import type { CommandContext } from '../work/caller.ts';
import { inherit } from '../work/join.ts';
import { latestSession, newSession } from '../work/resolve.ts';
import type { State } from '../work/state.ts';
import { summarizeSession } from '../work/summary.ts';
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

/** Whether a client's report is about an earlier session's work. One that says almost nothing is taken to be. */
function isAbout({ goal, account, next = [], files = [] }: ProgressReport, earlier: State): boolean {
  const report = [goal, account, ...next, ...files].join('\n');
  const known = [...earlier.messages, ...earlier.notes].map(({ text }) => text);
  const work = [...known, ...earlier.files.map(({ path }) => path)].join('\n');
  return earlier.source === 'mcp' || contentWords(report).length < 3 || coverage(report, work) >= 0.15;
}

function sessionFor(context: ClientContext, progress: ProgressReport): Session {
  const { project, caller, open } = context;
  const id = caller?.id ?? open.get(project.root)?.id;
  const existing = id === undefined ? undefined : openSession(project, id, 'write');
  const session = existing ?? newSession(context, 'mcp', undefined, identify(process.pid));
  if (!caller) {
    // Another client may have saved since this one last did.
    const earlier = latestSession(context, 'read');
    if (earlier && earlier.latest.lastAt > session.state.lastAt && isAbout(progress, earlier.latest))
      inherit(session, earlier);
  }
  return session;
}

function record(
  session: Session,
  { goal, next, blockers, files, decisions, rules, addsBlockers, ...rest }: ProgressReport,
): SaveResult {
  const { notes } = session.state;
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
  const dropped = notes
    .filter((note) => replaced.includes(note.kind) && !items.some(({ text }) => text === note.text))
    .map(({ id }) => id);
  if (dropped.length) session.record([{ type: 'save', at: Date.now(), items: [], done: dropped }]);
  return saveInto(session, { ...rest, items });
}

/** Records progress, and leaves the session open: if the client now dies, that is a crash. */
export function checkpointProgress(context: ClientContext, progress: ProgressReport): SaveResult & { number: number } {
  const session = sessionFor(context, progress);
  const saved = record(session, progress);
  const number = (context.open.get(context.project.root)?.checkpoints ?? 0) + 1;
  context.open.set(context.project.root, { id: session.id, checkpoints: number });
  return { ...saved, number };
}

/** Records progress, and closes the client's session. Its next save begins another, which inherits from this one. */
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

/** The latest real work that ended without closing, and has not been reported yet. */
export function findCrash({ project }: CommandContext): Session | undefined {
  const reported = overrideLog(project)
    .read()
    .filter((override) => override.type === 'recovered');
  const ids = [...recentSummaries(project), ...listOpenSessions(project.root)]
    .filter(({ source, ended, process: host }) => source !== 'cli' && !ended && !isAlive(host))
    .map(({ id }) => id);
  const sessions = [...new Set(ids)].flatMap((id) => openSession(project, id, 'read') ?? []);
  const crashes = sessions
    .map((session) => ({ ...summarizeSession(session.latest), session }))
    .filter(
      ({ id, real, ended, lastAt, session }) =>
        real &&
        !ended &&
        session.state.turn + session.savedRevision > 0 &&
        !reported.some((override) => override.session === id && override.at >= lastAt),
    );
  return newestFirst(crashes)[0]?.session;
}

export const noteRecovered = ({ project, id, state }: Session): void =>
  overrideLog(project).add({ type: 'recovered', at: Math.max(Date.now(), state.lastAt), session: id });

export const openSessionId = ({ project, open }: ClientContext): string | undefined => open.get(project.root)?.id;

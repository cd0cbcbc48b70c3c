import { saysNone } from '../session/block.ts';
import { cardOf } from '../session/card.ts';
import type { Item, ItemKind } from '../session/records.ts';
import type { State } from '../session/state.ts';
import { newestFirst, recentCards } from '../store/cards.ts';
import { marksOf } from '../store/marks.ts';
import type { Session } from '../store/session.ts';
import { ticketsFor } from '../store/tickets.ts';
import { identify, isAlive } from '../system/processes.ts';
import { coverage, wordsOf } from '../text/words.ts';
import { catchUp, persist } from './checkpoint.ts';
import { inheritAgain, openById } from './inheritance.ts';
import { type Saved, type Saving, saveInto } from './save.ts';
import type { Scope } from './scope.ts';
import { latestSession, newSession, patience } from './subject.ts';

/** What a client without hooks reports of its work. A list that is given replaces the earlier one, even when empty. */
export interface Progress extends Pick<Saving, 'account' | 'branch'> {
  goal?: string;
  next?: string[];
  blockers?: string[];
  files?: string[];
  decisions?: string[];
  /** Blockers are added to the earlier ones. */
  addsBlockers?: boolean;
}

/** This server's open session in each project, and how many checkpoints it has had. */
const open = new Map<string, { id: string; checkpoints: number }>();

/** Whether a client's report is about an earlier session's work. One that says almost nothing is taken to be. */
function isAbout({ goal, account, next = [], files = [] }: Progress, earlier: State): boolean {
  const report = [goal, account, ...next, ...files].join('\n');
  const known = [...earlier.messages, ...earlier.notes].map(({ text }) => text);
  const work = [...known, ...earlier.files.map(({ path }) => path)].join('\n');
  return earlier.source === 'mcp' || wordsOf(report).length < 3 || coverage(report, work) >= 0.15;
}

function sessionFor(scope: Scope, progress: Progress): Session {
  const { project, caller } = scope;
  const id = caller?.id ?? open.get(project.root)?.id;
  const existing = id === undefined ? undefined : openById(project, id, 'write');
  const session = existing ?? newSession(scope, 'mcp', undefined, identify(process.pid));
  if (caller) catchUp(session, patience());
  else {
    // Another client may have saved since this one last did.
    const latest = latestSession(scope, 'read');
    const earlier = latest && catchUp(latest, patience()).latest.state;
    if (earlier && earlier.lastAt > session.state.lastAt && isAbout(progress, earlier)) inheritAgain(session, earlier);
  }
  return session;
}

function record(session: Session, { goal, next, blockers, files, decisions, addsBlockers, ...rest }: Progress): Saved {
  const { notes } = session.state;
  const earlier =
    addsBlockers && blockers?.length ? notes.filter(({ kind }) => kind === 'blocker').map(({ text }) => text) : [];
  const lists: [ItemKind, string[] | undefined][] = [
    ['goal', goal ? [goal] : undefined],
    ['next', next],
    ['blocker', blockers && [...earlier, ...blockers.filter((text) => !saysNone(text))]],
    ['file', files],
    ['decision', decisions],
  ];
  const items = lists.flatMap(([kind, texts = []]) => texts.map((text): Item => ({ kind, text })));
  const replaced = lists
    .filter(([kind, texts]) => texts && kind !== 'decision' && !(kind === 'blocker' && addsBlockers))
    .map(([kind]) => kind);
  const dropped = notes
    .filter((note) => replaced.includes(note.kind) && !items.some(({ text }) => text === note.text))
    .map(({ id }) => id);
  if (dropped.length) session.record([{ type: 'save', at: Date.now(), items: [], done: dropped }]);
  return saveInto(session, { ...rest, items });
}

/** Records progress, and leaves the session open: if the client now dies, that is a crash. */
export function checkpointProgress(scope: Scope, progress: Progress): Saved & { number: number } {
  const session = sessionFor(scope, progress);
  const saved = record(session, progress);
  const number = (open.get(scope.project.root)?.checkpoints ?? 0) + 1;
  open.set(scope.project.root, { id: session.id, checkpoints: number });
  return { ...saved, number };
}

/** Records progress, and closes the client's session. Its next save begins another, which inherits from this one. */
export function saveProgress(scope: Scope, progress: Progress): Saved {
  const session = sessionFor(scope, progress);
  const saved = record(session, progress);
  if (session.state.source === 'mcp') {
    session.record([{ type: 'end', at: Date.now(), reason: 'saved' }]);
    persist(session);
  }
  open.delete(scope.project.root);
  return saved;
}

/** The latest real work that ended without closing, and has not been reported yet. */
export function findCrash({ project }: Scope): Session | undefined {
  const reported = marksOf(project)
    .read()
    .filter((mark) => mark.type === 'recovered');
  const ids = [...recentCards(project), ...ticketsFor(project.root)]
    .filter(({ source, ended, process: host }) => source !== 'cli' && !ended && !isAlive(host))
    .map(({ id }) => id);
  const sessions = [...new Set(ids)]
    .flatMap((id) => openById(project, id, 'read') ?? [])
    .map((session) => catchUp(session, patience()).latest);
  const crashes = sessions
    .map((session) => ({ ...cardOf(session.state), session }))
    .filter(
      ({ id, real, ended, lastAt, session }) =>
        real &&
        !ended &&
        session.state.turn + session.savedRevision > 0 &&
        !reported.some((mark) => mark.session === id && mark.at >= lastAt),
    );
  return newestFirst(crashes)[0]?.session;
}

export const noteRecovered = ({ project, id, state }: Session): void =>
  marksOf(project).add({ type: 'recovered', at: Math.max(Date.now(), state.lastAt), session: id });

export const openSessionId = ({ project }: Scope): string | undefined => open.get(project.root)?.id;

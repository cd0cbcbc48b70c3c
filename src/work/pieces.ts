import type { Entry } from '../facts/fact.ts';
import { keyFrom } from '../facts/fact.ts';
import type { HandEdit } from '../facts/hand-edits.ts';
import { entriesByHand } from '../facts/hand-notes.ts';
import type { Session } from '../journal/session.ts';
import type { Project } from '../store/project.ts';
import { factLog, openStore } from '../store/store.ts';
import { tryCaching } from '../system/files.ts';
import { shortHash } from '../text/words.ts';
import { bounded, combine } from './combine.ts';
import type { Row } from './session-index.ts';
import { openIndex, type SessionIndex } from './session-index.ts';
import type { State } from './state.ts';
import { branchOf, emptyState, memberId } from './state.ts';
import { readStateCache, writeStateCache } from './state-cache.ts';
import { summarizeWork, type WorkSummary } from './summary.ts';
import { withFacts } from './with-facts.ts';

/** The newest members of a piece are still changing, so its cache leaves this many out. */
const UNCACHED = 3;

interface PieceCache {
  /** Of the members that it was made from, the oldest first. */
  stamps: string[];
  withdrawals: number;
  state: State;
}

const stampOf = ({ member, size, lastAt }: Row): string => shortHash(`${member} ${size} ${lastAt}`, 7);

/** A piece of work: the sessions that have joined one another. */
export class Piece {
  private summarized: WorkSummary | undefined;

  constructor(
    /** The work tree that this run is about. */
    readonly origin: Project,
    readonly id: string,
    /** The latest first. */
    readonly members: [Row, ...Row[]],
  ) {}

  /** The member that says how the work stands: the latest with real work. */
  get head(): Row {
    return this.members.find(({ real }) => real) ?? this.members[0];
  }

  /** Work can go on from one work tree to another, and then lies where its head does. */
  get project(): Project {
    return openIndex(this.origin).treeOf(this.head);
  }

  get branch(): string | undefined {
    return branchOf(this.head);
  }

  /** The branch that it has to itself. A session on a default branch may still have committed to another. */
  get ownBranch(): string | undefined {
    if (isWorkBranch(this.origin, this.branch)) return this.branch;
    const { commitBranch } = this.summary;
    return isWorkBranch(this.origin, commitBranch) ? commitBranch : undefined;
  }

  get lastAt(): number {
    return this.members[0].lastAt;
  }

  /** The ids of its sessions, the oldest first. */
  get sessions(): string[] {
    return [...new Set(this.members.toSorted((a, b) => a.startedAt - b.startedAt).map(({ id }) => id))];
  }

  has(member: string | undefined): boolean {
    return this.members.some((row) => row.member === member);
  }

  /** The piece as it was when that member was last active. */
  upTo({ lastAt }: State): Piece {
    const [first = this.members[0], ...rest] = this.members.filter(({ startedAt }) => startedAt <= lastAt);
    return new Piece(this.origin, this.id, [first, ...rest]);
  }

  get summary(): WorkSummary {
    this.summarized ??= openIndex(this.origin).file.get(`work ${keyFrom(this.id)}`, this.stamp());
    return this.summarized ?? this.summarize(this.state);
  }

  /** As its head sees it. This loads sessions, which the summary spares most readers. */
  get state(): State {
    return this.stateOf(openIndex(this.origin).load(this.head).latest);
  }

  /** Keeps the summary of the head's whole state. Lines added by hand belong to no one piece. */
  summarize(state: State): WorkSummary {
    this.summarized = summarizeWork({ ...state, notes: state.notes.filter(({ source }) => source !== 'hand') });
    openIndex(this.origin).file.set(`work ${keyFrom(this.id)}`, this.stamp(), this.summarized);
    return this.summarized;
  }

  /** One member's state, with what the others add and with the facts that stand. */
  stateOf(own: State, unsaved: Entry[] = []): State {
    const index = openIndex(this.origin);
    const isOwn = ({ member }: Row): boolean => member === memberId(own);
    const oldestFirst = this.members.toReversed();
    const recent = oldestFirst.slice(-UNCACHED).filter((row) => !isOwn(row));
    const others = recent.reduce<State | undefined>(
      (earlier, row) => (earlier ? combine(earlier, index.load(row).latest) : index.load(row).latest),
      this.combineOlder(oldestFirst.slice(0, -UNCACHED)),
    );
    const tree = index.treeOf(this.members.find(isOwn) ?? this.head).tree;
    return withFacts(others ? combine(others, own) : own, factLog(this.origin), {
      members: this.members,
      tree,
      unsaved,
    });
  }

  private stamp(): string {
    const log = factLog(this.origin);
    const members = this.members.map((row) => `${stampOf(row)}${log.sessions.get(row.member)?.length}`);
    return `${keyFrom(members.join())} ${log.retractionStamp}\t`;
  }

  /** These members' states combined, from the piece's cache as far as that reaches. */
  private combineOlder(rows: Row[]): State | undefined {
    if (!rows.length) return undefined;
    const { folder, facts } = openStore(this.origin);
    const name = `work/${keyFrom(this.id)}.json`;
    const now = { stamps: rows.map(stampOf), withdrawals: facts.withdrawalStamp };
    const cache = readStateCache<PieceCache>(folder, name);
    const isUsable =
      typeof cache !== 'string' &&
      cache.withdrawals === now.withdrawals &&
      cache.stamps.every((stamp, i) => stamp === now.stamps[i]);
    let state = isUsable ? cache.state : undefined;
    const missing = rows.slice(isUsable ? cache.stamps.length : 0);
    for (const row of missing) {
      const next = openIndex(this.origin).load(row).latest;
      state = state ? bounded(combine(state, next)) : next;
    }
    const fresh = state && missing.length && !this.origin.isReadOnly ? { ...now, state } : undefined;
    if (fresh) tryCaching(() => writeStateCache(folder, name, fresh));
    return state;
  }
}

/** Whether a branch names a piece of work. The default branch does not. */
export const isWorkBranch = ({ git }: Project, branch: string | undefined): branch is string =>
  branch !== undefined && !git.isDefaultBranch(branch);

/**
 * Members are one piece if one has joined the other. Those that have joined nothing and share a branch are one too,
 * until that piece is closed: they began on two machines, or under a release that did not link them.
 */
function groupIntoPieces(project: Project, rows: Row[]): Piece[] {
  const parents = new Map<string, string>();
  const rootOf = (id: string): string => {
    let root = id;
    for (let parent = parents.get(root); parent !== undefined; parent = parents.get(root)) root = parent;
    if (root !== id) parents.set(id, root);
    return root;
  };
  const closings = factLog(project).retractions('"reason":"closed"');
  const closedAt = new Map(closings.flatMap(({ of, at }) => of.map((member) => [member, at] as const)));
  const firstOnBranch = new Map<string, string>();
  for (const row of rows.toSorted((a, b) => a.startedAt - b.startedAt)) {
    const branch =
      row.askedAt === undefined && isWorkBranch(project, branchOf(row))
        ? `${branchOf(row)} ${closedAt.get(row.member)}`
        : undefined;
    const works = row.works.length || !branch ? row.works : [firstOnBranch.get(branch) ?? row.member];
    if (branch && !firstOnBranch.has(branch)) firstOnBranch.set(branch, row.member);
    for (const work of works) if (rootOf(work) !== rootOf(row.member)) parents.set(rootOf(row.member), rootOf(work));
  }
  const groups = new Map<string, [Row, ...Row[]]>();
  for (const row of rows) if (!groups.get(rootOf(row.member))?.push(row)) groups.set(rootOf(row.member), [row]);
  return [...groups].map(([id, members]) => new Piece(project, id, members));
}

const grouped = new WeakMap<SessionIndex, { revision: string; pieces: Piece[] }>();

/** The repository's pieces of work, the latest first, with those that have no real work. Imported sessions are in none. */
export function listPieces({ origin }: Project): Piece[] {
  const index = openIndex(origin);
  const revision = `${index.revision} ${factLog(origin).revision}`;
  const known = grouped.get(index);
  if (known?.revision === revision) return known.pieces;
  const pieces = groupIntoPieces(
    origin,
    index.rows.filter(({ place }) => place.kind !== 'imported'),
  );
  grouped.set(index, { revision, pieces });
  return pieces;
}

export const findPiece = (project: Project, member: string | undefined): Piece | undefined =>
  listPieces(project).find((piece) => piece.has(member));

/** The piece that a session is in as it stands now. An imported one is in none. */
export function pieceOf(session: Session): Piece | undefined {
  openIndex(session.project).note(session);
  return findPiece(session.project, memberId(session.latest));
}

/** A session's state as it is shown: with the rest of its piece of work, and with the facts that stand. */
export function workState(
  project: Project,
  session: Session | undefined,
  byHand: HandEdit[] = [],
  isNamed = false,
): State {
  const unsaved = entriesByHand(project, byHand);
  const state = session?.latest ?? emptyState('');
  const whole = session && pieceOf(session);
  // Whoever names a session that has ended asks how things stood then.
  const piece = isNamed && state.ended ? whole?.upTo(state) : whole;
  if (!piece) return withFacts(state, factLog(project), { members: [], tree: project.tree, unsaved });
  const shown = piece.stateOf(state, unsaved);
  // Whoever shows the work goes on to need its summary, which would otherwise load the sessions again.
  if (piece === whole && piece.head.member === memberId(state) && !unsaved.length) piece.summarize(shown);
  return shown;
}

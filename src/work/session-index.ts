import { isFact } from '../facts/fact.ts';
import { isSameRepository } from '../git/repository.ts';
import { sync } from '../journal/catch-up.ts';
import { journalName } from '../journal/journal.ts';
import { openSession } from '../journal/open.ts';
import { SessionId } from '../journal/records.ts';
import type { Access } from '../journal/session.ts';
import { Session } from '../journal/session.ts';
import { IndexFile } from '../store/index-file.ts';
import type { Place } from '../store/places.ts';
import { importedFolder, isOwnSession, listPlaces } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { factLog, openStore } from '../store/store.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { ifAllowed, tryLstat } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { shortHash } from '../text/words.ts';
import { memberId, SET_ASIDE, splitMemberId } from './state.ts';
import { FOLD } from './state-cache.ts';
import { Member, toMember } from './summary.ts';

/** A member of a piece of work, and where it is stored. */
export interface Row extends Member {
  member: string;
  place: Place;
  /** Of its journal. It is 0 for a session that has none, and is known from its host's log or from what it saved. */
  size: number;
}

interface Stored {
  size: number;
  members: Member[];
}

/** Whoever writes a journal updates its row, so a hook looks at the sizes of only this many, the newest. */
const CHECKED_IN_HOOKS = 4;
/** A hook that finds rows missing makes the newest for this long, and later hooks go on. */
const REBUILD_TIME = 1200;

const placeStamp = ({ kind, root = '' }: Place): string => `${kind}${shortHash(root, 7)} `;

/** Every session of the repository. It is a cache of the journals and the facts, and is rebuilt wherever it differs. */
export class SessionIndex {
  readonly file: IndexFile;
  private readonly places: Place[];
  private readonly byId = new Map<string, Row[]>();
  /** Sessions that this run has open, which may be ahead of their journals. */
  readonly held = new Map<string, Session>();
  /** Rises whenever a row changes. */
  revision = 0;

  constructor(private readonly project: Project) {
    this.file = new IndexFile(openStore(project).folder, FOLD);
    // No hook takes an imported session for current work.
    this.places = listPlaces(project).filter(({ kind }) => kind !== 'imported' || !project.isInHook);
    const found = new Map<string, Place>();
    for (const place of this.places)
      for (const id of ifAllowed(() => place.folder.list('sessions')) ?? []) if (!found.has(id)) found.set(id, place);
    this.readJournals(found);
    this.readFacts();
    for (const key of project.isInHook ? [] : this.file.keys())
      if (!key.includes(' ') && !this.byId.has(key) && !factLog(project).sessions.has(key)) this.file.delete(key);
  }

  /** The newest first. */
  get rows(): Row[] {
    return newestFirst([...this.byId.values()].flat());
  }

  /** The rows of sessions' present parts, which is one for each session. */
  get sessions(): Row[] {
    return newestFirst([...this.byId.values()].flatMap((rows) => rows.slice(-1)));
  }

  /** The imported sessions that a hook leaves out, as a command last indexed them. */
  unlisted(): Member[] {
    const ids = importedFolder(this.project)
      .list('sessions')
      .filter((id) => !this.byId.has(id));
    return ids.flatMap((id) => this.file.get<Stored>(id, 'imported')?.members ?? []);
  }

  find(member: string): Row | undefined {
    const { id, part } = splitMemberId(member);
    return this.byId.get(id)?.[part];
  }

  /** The work tree that a session lies in, or this one if it has none. */
  treeOf({ place }: Pick<Row, 'place'>): Project {
    return place.root ? this.project.sibling(place.root) : this.project;
  }

  /** A row's session, not loaded. */
  sessionOf({ id, place }: Pick<Row, 'id' | 'place'>, access: Access = 'read'): Session {
    const tree = this.treeOf({ place });
    return new Session(tree, id, access, place.root ? tree.memory : place.folder);
  }

  /** A row's session as its journal has it, for reading. */
  load(row: Row): Session {
    const session =
      this.held.get(row.id) ??
      (row.size ? undefined : openSession(this.treeOf(row), row.id, 'read')) ??
      this.sessionOf(row).load();
    if (!this.held.has(row.id)) session.flush();
    return session.partOf(row.part);
  }

  /** Makes the index agree with a session that this run has open. */
  note(session: Session): void {
    const { id, project, folder, latest } = session;
    if (latest.ended === SET_ASIDE && latest.part < (this.byId.get(id)?.length ?? 0) - 1) return;
    const place = this.places.find((each) =>
      each.root ? each.root === project.root && folder === project.memory : each.folder.path === folder.path,
    );
    if (!place) return;
    this.held.set(id, session);
    this.put(session, place, session.isWritten ? `${session.journalBytes} ` : undefined);
  }

  save(): void {
    if (!this.project.isReadOnly) this.file.save();
  }

  /** Without a `stamp` the rows hold only for this run. */
  private put(session: Session, place: Place, stamp: string | undefined): void {
    const log = factLog(this.project);
    const { id, latest, journalBytes: size } = session;
    const members = Array.from({ length: latest.part + 1 }, (_, part): Member => {
      const known = this.byId.get(id)?.[part];
      if (part < latest.part && known?.ended === SET_ASIDE) return Member.parse(known);
      const member = toMember(session.partOf(part).latest);
      // A journal that was made again from the host's log has neither its saves nor its link.
      const facts = member.real && member.works.length ? [] : log.ofSessions([memberId(member)]).filter(isFact);
      const work = member.works.length || member.askedAt ? undefined : facts.at(-1)?.work;
      return {
        ...member,
        real: member.real || facts.length > 0,
        works: work && !session.state.hasLeft ? [work] : member.works,
      };
    });
    if (stamp !== undefined) this.file.set(id, placeStamp(place) + stamp, { size, members });
    this.setRows(id, place, { size, members });
  }

  private setRows(id: string, place: Place, { size, members }: Stored): void {
    this.byId.set(
      id,
      members.map((member) => ({ ...member, member: memberId(member), place, size })),
    );
    this.revision++;
  }

  private readJournals(found: Map<string, Place>): void {
    const { project } = this;
    const statOf = (id: string, { folder }: Place) =>
      ifAllowed(
        () => tryLstat(folder.pathOf(journalName(id))),
        () => isOwnSession(project, id),
      );
    const stale: [string, Place][] = [];
    for (const [id, place] of found) {
      const stored = this.file.get<Stored>(id, placeStamp(place));
      if (stored?.size) this.setRows(id, place, stored);
      else if (tryParse(SessionId, id)) stale.push([id, place]);
    }
    for (const { id, place, size } of this.sessions.slice(0, project.isInHook ? CHECKED_IN_HOOKS : undefined)) {
      if (statOf(id, place)?.size === size) continue;
      this.byId.delete(id);
      stale.push([id, place]);
    }
    const deadline = project.isInHook
      ? Math.min(project.deadline, Date.now() + REBUILD_TIME)
      : Number.POSITIVE_INFINITY;
    const dated = stale.map(([id, place]) => ({ id, place, lastAt: statOf(id, place)?.mtimeMs ?? -1 }));
    for (const [i, { id, place, lastAt }] of newestFirst(dated).entries()) {
      if (lastAt < 0 || (i && Date.now() > deadline)) break;
      const tree = this.treeOf({ place });
      if (place.root && !(isOwnSession(tree, id) && (tree === project || isSameRepository(tree.root, project.root))))
        continue;
      unlessBroken(project, () => {
        const session = this.sessionOf({ id, place }).load();
        session.flush();
        if (session.isStored) this.put(session, place, `${session.journalBytes} `);
        // A journal that was emptied may still have its host's log.
        const rebuilt = place.root && !session.isStored && openSession(tree, id, 'read');
        if (rebuilt) this.put(rebuilt, place, undefined);
      });
    }
  }

  /** What was saved outlives a journal, so a session that has lost its own still gets a row. */
  private readFacts(): void {
    const log = factLog(this.project);
    const [here] = this.places;
    for (const [id, lines] of log.sessions) {
      if (!here || this.byId.has(id) || !tryParse(SessionId, id)) continue;
      const last = log.ofSessions([id]).findLast((entry) => isFact(entry) && log.stands(entry));
      if (!last) continue;
      const isItsTree = (place: Place): boolean => Boolean(place.root) && this.treeOf({ place }).tree === last.tree;
      const place = this.places.find(isItsTree) ?? here;
      const stamp = `facts ${lines.length} `;
      const stored = this.file.get<Stored>(id, placeStamp(place) + stamp);
      const session =
        stored || Date.now() > this.project.deadline ? undefined : openSession(this.treeOf({ place }), id, 'read');
      if (stored) this.setRows(id, place, stored);
      else if (session && !session.isStored) this.put(session, place, stamp);
    }
  }
}

export const newestFirst = <T extends { lastAt: number }>(list: T[]): T[] => list.sort((a, b) => b.lastAt - a.lastAt);

const opened = new WeakMap<Project, SessionIndex>();

export function openIndex({ origin }: Project): SessionIndex {
  const index = opened.get(origin) ?? new SessionIndex(origin);
  opened.set(origin, index);
  return index;
}

/** After journals were added, moved or removed behind the index's back. */
export const closeIndex = ({ origin }: Project): void => void opened.delete(origin);

/** A session or one of its parts, wherever in the repository it is, synced with its log. Only this work tree's can be written. */
export function openMember(project: Project, member: string, access: Access = 'read'): Session | undefined {
  const { id, part } = splitMemberId(member);
  const index = openIndex(project);
  // A hook has just read its log. Where nothing is written, only the open session has what that added.
  const held = (project.isInHook || project.origin.isReadOnly) && index.held.get(id);
  if (held) return held.partOf(part);
  const row = index.find(member) ?? index.find(id);
  if (!row || row.place.root === project.root) return openSession(project, id, access)?.partOf(part);
  return (row.size ? sync(index.sessionOf(row).load()) : openSession(index.treeOf(row), id, 'read'))?.partOf(part);
}

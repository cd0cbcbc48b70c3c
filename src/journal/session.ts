import { messageOf } from '../errors.ts';
import { isFact } from '../facts/fact.ts';
import type { IsWithdrawn } from '../facts/withdrawals.ts';
import { withoutWithdrawn } from '../facts/withdrawn.ts';
import type { Folder } from '../store/folder.ts';
import { encode } from '../store/format.ts';
import { factsIn, isOldEvent, upgradeEvent } from '../store/migrations/events.ts';
import { adoptOld } from '../store/migrations/records.ts';
import { sourcesIn } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { factLog, readWithdrawals } from '../store/store.ts';
import { tryCaching, tryStat } from '../system/files.ts';
import { apply } from '../work/fold.ts';
import { earlierPart } from '../work/join.ts';
import { emptyState, memberId, type State } from '../work/state.ts';
import { readStateCache, stateCacheName, writeStateCache } from '../work/state-cache.ts';
import type { Cursor } from './cursor.ts';
import type { SessionEvent } from './events.ts';
import { accept, type Batch, journalName, readJournal } from './journal.ts';
import type { Item } from './records.ts';
import { isRewind, withoutRewound } from './rewind.ts';
import { sanitizeEvent } from './sanitize.ts';

/** `try` is for hooks: when the disk refuses, they warn and go on in memory. `read` never writes. */
export type Access = 'write' | 'try' | 'read';

// A session reaches the disk with the first of these, so opening and closing a client creates nothing.
const SUBSTANCE = new Set(['person', 'reply', 'call', 'edit', 'tasks', 'save', 'join']);

export interface SessionCache {
  revision: number;
  /** The revision of the last deliberate save. */
  savedRevision: number;
  journalBytes: number;
  /** The stamp of the withdrawals that the state is without. */
  withdrawals: number;
  cursors: Cursor[];
  state: State;
}

/** One session's journal and its fold. */
export class Session {
  state: State;
  revision = 0;
  savedRevision = 0;
  cursors = new Map<string, Cursor>();
  /** How many of the rows that this run has read had a form that we do not know. */
  unknownRows = 0;
  /** How much of the host's log a deadline left unread, and then a copy that has skipped ahead to the log's end. */
  unread = 0;
  tail: Session | undefined;
  journalBytes = 0;
  /** The blocks of the summaries that this run has journalled, until their lasting rules are taken. */
  readonly freshBlocks: string[] = [];
  private withdrawals = 0;
  /** Batches that are in the state and not on disk. */
  private unwritten: Batch[] = [];
  private isCacheStale = false;
  private readonly journal: string;

  constructor(
    readonly project: Project,
    readonly id: string,
    private access: Access,
    readonly folder: Folder = project.memory,
  ) {
    if (project.origin.isReadOnly) this.access = 'read';
    this.state = emptyState(id);
    this.journal = folder.pathOf(journalName(id));
  }

  /** The state as of the log's end, even if its middle is not read yet. */
  get latest(): State {
    return (this.tail ?? this).state;
  }

  get isStored(): boolean {
    return this.journalBytes > 0;
  }

  /** Whether its state is just what its journal holds. */
  get isWritten(): boolean {
    return this.isStored && !this.unwritten.length && !this.tail;
  }

  get canWrite(): boolean {
    return this.access !== 'read';
  }

  /** Loads the cached state and what the journal has gained since. A cache that fails its own check is never used. */
  load(): this {
    this.withdrawals = factLog(this.project).withdrawalStamp;
    const size = this.folder.stat(journalName(this.id))?.size;
    if (size === undefined) return this;
    const cache = readStateCache<SessionCache>(this.folder, stateCacheName(this.id));
    const isUsable = typeof cache !== 'string' && cache.state.id === this.id && cache.withdrawals === this.withdrawals;
    if (!isUsable || cache.journalBytes > size) return this.refold();
    const { cursors, ...rest } = cache;
    Object.assign(this, rest, { cursors: new Map(cursors.map((cursor) => [cursor.log, cursor])) });
    if (size > this.journalBytes) this.readOn();
    return this;
  }

  /** Every event as it is stored, rewound and withdrawn ones included. */
  *storedEvents(): Generator<SessionEvent> {
    const cursors = new Map<string, Cursor>();
    for (const batch of this.batches()) if (accept(cursors, batch)) yield* this.upgraded(batch);
  }

  /** The events that stand: none that was rewound, and none with withdrawn text. Whatever shows a session reads these. */
  *events(isWithdrawn = readWithdrawals(this.project)): Generator<SessionEvent> {
    let turn = 0;
    for (const event of withoutRewound(() => this.storedEvents())) {
      if (event.type === 'person' && event.via === 'prompt') turn++;

      const shown = withoutWithdrawn(event, isWithdrawn, { session: this.id, turn });
      yield shown.type === 'save' && !shown.byModel ? { ...shown, items: this.savedAt(shown.at) } : shown;
    }
  }

  /** Rebuilds the state from the journal's first `until` bytes. With `part`, it stops where that part was set aside. */
  refold(until?: number, part?: number): this {
    Object.assign(this, {
      state: emptyState(this.id),
      revision: 0,
      savedRevision: 0,
      withdrawals: factLog(this.project).withdrawalStamp,
      cursors: new Map(),
      isCacheStale: part === undefined,
    });
    if (!this.unwritten.length) this.journalBytes = 0;
    for (const { batch, end } of readJournal(this.journal, 0, this.unwritten.length ? this.journalBytes : until)) {
      this.journalBytes = end;
      if (batch) this.count(batch);
    }
    for (const batch of this.unwritten) this.count(batch);
    const isWithdrawn = readWithdrawals(this.project);
    for (const event of withoutRewound(() => this.storedEvents())) {
      if (event.type === 'join' && event.leaves === 'earlier turns' && this.state.part === part) {
        this.state = earlierPart(this.state);
        break;
      }
      this.apply(event, isWithdrawn);
    }
    return this;
  }

  /** One of its parts: itself, or for reading an earlier one. */
  partOf(part: number): Session {
    return part < this.state.part ? this.copy('read').refold(undefined, part) : this;
  }

  /** Redacts and journals events. */
  record(events: SessionEvent[]): void {
    const batch = { events: events.map((event) => sanitizeEvent(event, this.project.redact)) };
    this.commit(batch);
    this.tail?.commit(batch);
  }

  /** Journals events that are sanitized already. False if another process may have journalled that stretch of the log. */
  commit(batch: Batch): boolean {
    const isWorthStoring = this.isStored || batch.events.some((event) => SUBSTANCE.has(event.type));
    const lines = (): string[] => [...this.unwritten, batch].map(encode);
    const isDurable = batch.events.some((event) => event.type === 'save');
    const written = isWorthStoring
      ? this.attempt(() => this.folder.append(journalName(this.id), lines(), isDurable))
      : undefined;
    if (written === undefined) {
      this.unwritten.push(batch);
      this.fold(batch);
      return true;
    }
    for (const event of batch.events) if (event.type === 'summary') this.freshBlocks.push(event.text);
    const hadUnwritten = this.unwritten.splice(0).length > 0;
    const wasAlone = this.sizeOnDisk() === this.journalBytes + written;
    if (wasAlone) {
      this.journalBytes += written;
      this.fold(batch);
    } else if (hadUnwritten) this.refold();
    else this.readOn();
    return wasAlone;
  }

  /** Folds in what other processes have journalled meanwhile, and says whether there was any. */
  refresh(): boolean {
    const before = this.journalBytes;
    if (this.isStored && !this.unwritten.length && this.sizeOnDisk() > before) this.readOn();
    return this.journalBytes > before;
  }

  /** Runs a write. For a hook, a failure becomes a warning and ends all further writing. */
  attempt<T>(write: () => T): T | undefined {
    if (this.access === 'read') return undefined;
    try {
      return write();
    } catch (error) {
      if (this.access === 'write') throw error;
      this.access = 'read';
      this.project.warn(`could not save to ${this.folder.path}: ${messageOf(error)}`);
      return undefined;
    }
  }

  /** The same session, not loaded. Loading that leaves this one small, in a list of thousands. */
  copy(access = this.access): Session {
    return new Session(this.project, this.id, access, this.folder);
  }

  /** A copy that can read further without storing anything. */
  scratchCopy(): Session {
    const copy = new Session(this.project, this.id, 'read', this.folder);
    const { revision, savedRevision, journalBytes } = this;
    return Object.assign(copy, {
      revision,
      savedRevision,
      journalBytes,
      state: structuredClone(this.state),
      cursors: new Map(this.cursors),
      unwritten: [...this.unwritten],
    });
  }

  toCache(): SessionCache {
    const { revision, savedRevision, journalBytes, withdrawals, state } = this;
    return { revision, savedRevision, journalBytes, withdrawals, cursors: [...this.cursors.values()], state };
  }

  /** Caches the state if the cache is out of date, and says whether it was. */
  flush(): boolean {
    if (!this.isStored || !this.isCacheStale) return false;
    const write = (): void => writeStateCache(this.folder, stateCacheName(this.id), this.toCache());
    if (this.canWrite) this.attempt(() => this.project.tryDerived(write));
    else if (this.isWritten && !this.project.origin.isReadOnly) tryCaching(write);
    this.isCacheStale = false;
    return true;
  }

  /** The notes of one save, which lie in the log of facts. */
  private savedAt(at: number): Item[] {
    const log = factLog(this.project);
    const parts = Array.from({ length: this.state.part + 1 }, (_, part) => memberId({ id: this.id, part }));
    return log
      .ofSessions(parts)
      .flatMap((entry) =>
        isFact(entry) && entry.at === at && !log.hides(entry) ? [{ kind: entry.kind, text: entry.text }] : [],
      );
  }

  private sizeOnDisk(): number {
    return tryStat(this.journal)?.size ?? 0;
  }

  private *batches(): Generator<Batch> {
    for (const { batch } of readJournal(this.journal, 0, this.journalBytes)) if (batch) yield batch;
    yield* this.unwritten;
  }

  private upgraded({ events }: Batch): SessionEvent[] {
    return events.flatMap((event) =>
      isOldEvent(event) ? upgradeEvent(event, this.id, sourcesIn(this.project)) : event,
    );
  }

  private apply(event: SessionEvent, isWithdrawn: IsWithdrawn): void {
    const { state, project } = this;
    if (event.type === 'save' || event.type === 'copy') adoptOld(factLog(project), factsIn(event, state, project.tree));
    const turn = state.turn + Number(event.type === 'person' && event.via === 'prompt');
    apply(state, withoutWithdrawn(event, isWithdrawn, { session: this.id, turn }));
  }

  private count(batch: Batch): boolean {
    if (!accept(this.cursors, batch)) return false;
    this.revision++;
    if (batch.events.some((event) => event.type === 'save')) this.savedRevision = this.revision;
    return true;
  }

  private fold(batch: Batch): void {
    this.isCacheStale = true;
    if (!this.count(batch)) return;
    const isWithdrawn = readWithdrawals(this.project);
    for (const event of this.upgraded(batch)) {
      if (isRewind(this.state, event)) {
        this.refold(this.journalBytes);
        return;
      }
      this.apply(event, isWithdrawn);
    }
  }

  private readOn(): void {
    for (const { batch, end } of readJournal(this.journal, this.journalBytes)) {
      this.journalBytes = end;
      if (batch) this.fold(batch);
    }
  }
}

import { messageOf } from '../errors.ts';
import { admit } from '../session/admit.ts';
import type { SessionEvent } from '../session/events.ts';
import { apply } from '../session/fold.ts';
import { isRewind, withoutRewound } from '../session/rewind.ts';
import { emptyState, type State } from '../session/state.ts';
import { statOf } from '../system/files.ts';
import type { Folder } from './folder.ts';
import { decode, encode } from './format.ts';
import { accept, Batch, type Cursor, journalName, readJournal } from './journal.ts';
import type { Project } from './project.ts';
import { readSnapshot, type Snapshot, writeSnapshot } from './snapshot.ts';

/** `try` is for hooks: when the disk refuses, they warn and go on in memory. `read` never writes. */
export type Access = 'write' | 'try' | 'read';

// A session reaches the disk with the first of these, so opening and closing a client creates nothing.
const SUBSTANCE = new Set(['person', 'reply', 'call', 'edit', 'tasks', 'save', 'inherit']);

/** One session's journal and its fold. */
export class Session {
  state: State;
  revision = 0;
  savedRevision = 0;
  cursors = new Map<string, Cursor>();
  private journalBytes = 0;
  /** Batches that are in the state and not on disk. */
  private unwritten: string[] = [];
  private isSnapshotStale = false;
  private readonly journal: string;

  constructor(
    readonly project: Project,
    readonly id: string,
    private access: Access,
    readonly folder: Folder = project.memory,
  ) {
    this.state = emptyState(id);
    this.journal = folder.pathOf(journalName(id));
  }

  get isStored(): boolean {
    return this.journalBytes > 0;
  }

  get canWrite(): boolean {
    return this.access !== 'read';
  }

  /** Loads the snapshot and what the journal has gained since. A snapshot that fails its own check is never used. */
  load(): this {
    if (!this.folder.has(journalName(this.id))) return this;
    const snapshot = readSnapshot(this.folder, this.id);
    const size = this.sizeOnDisk();
    if (typeof snapshot === 'string' || snapshot.journalBytes > size) return this.refold();
    const { cursors, ...rest } = snapshot;
    Object.assign(this, rest, { cursors: new Map(cursors.map((cursor) => [cursor.log, cursor])) });
    if (size > this.journalBytes) this.readOn();
    return this;
  }

  /** Every event that counts, rewound ones included. */
  *events(): Generator<SessionEvent> {
    const cursors = new Map<string, Cursor>();
    for (const batch of this.batches()) if (accept(cursors, batch)) yield* batch.events;
  }

  /** Rebuilds the state from the journal's first `until` bytes. */
  refold(until?: number): this {
    Object.assign(this, {
      state: emptyState(this.id),
      revision: 0,
      savedRevision: 0,
      cursors: new Map(),
      isSnapshotStale: true,
    });
    if (!this.unwritten.length) {
      this.journalBytes = 0;
      for (const { end } of readJournal(this.journal, 0, until)) this.journalBytes = end;
    }
    for (const batch of this.batches()) this.count(batch);
    for (const event of withoutRewound(() => this.events())) apply(this.state, event);
    return this;
  }

  /** Redacts and journals events. With a cursor they are skipped if another process has journalled the same bytes. */
  record(events: SessionEvent[], cursor?: Cursor): void {
    this.commit({ cursor, events: events.map((event) => admit(event, this.project.redact)) });
  }

  /** Journals events that `admit` has seen already. */
  commit(batch: Batch): void {
    const line = encode(batch);
    const isWorthStoring = this.isStored || batch.events.some((event) => SUBSTANCE.has(event.type));
    const lines = [...this.unwritten, line];
    const isDurable = batch.events.some((event) => event.type === 'save');
    const written = isWorthStoring
      ? this.attempt(() => this.folder.append(journalName(this.id), lines, isDurable))
      : undefined;
    if (written === undefined) {
      this.unwritten.push(line);
      this.fold(batch);
      return;
    }
    const hadUnwritten = this.unwritten.splice(0).length > 0;
    if (this.sizeOnDisk() === this.journalBytes + written) {
      this.journalBytes += written;
      this.fold(batch);
    } else if (hadUnwritten) this.refold();
    else this.readOn();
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

  snapshot(): Snapshot {
    const { revision, savedRevision, journalBytes, state } = this;
    return { revision, savedRevision, journalBytes, cursors: [...this.cursors.values()], state };
  }

  /** Stores the snapshot if it is out of date, and says whether it was. */
  flush(): boolean {
    if (!this.isStored || !this.isSnapshotStale) return false;
    this.attempt(() => writeSnapshot(this.folder, this.snapshot()));
    this.isSnapshotStale = false;
    return true;
  }

  private sizeOnDisk(): number {
    return statOf(this.journal)?.size ?? 0;
  }

  private *batches(): Generator<Batch> {
    for (const { batch } of readJournal(this.journal, 0, this.journalBytes)) if (batch) yield batch;
    for (const line of this.unwritten) yield decode(Batch, line, this.journal) ?? { events: [] };
  }

  private count(batch: Batch): boolean {
    if (!accept(this.cursors, batch)) return false;
    this.revision++;
    if (batch.events.some((event) => event.type === 'save')) this.savedRevision = this.revision;
    return true;
  }

  private fold(batch: Batch): void {
    this.isSnapshotStale = true;
    if (!this.count(batch)) return;
    for (const event of batch.events) {
      if (isRewind(this.state, event)) {
        this.refold(this.journalBytes);
        return;
      }
      apply(this.state, event);
    }
  }

  private readOn(): void {
    for (const { batch, end } of readJournal(this.journal, this.journalBytes)) {
      this.journalBytes = end;
      if (batch) this.fold(batch);
    }
  }
}

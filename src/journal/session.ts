import { messageOf } from '../errors.ts';
import type { Folder } from '../store/folder.ts';
import { decode, encode } from '../store/format.ts';
import type { Project } from '../store/project.ts';
import { tryStat } from '../system/files.ts';
import { apply } from '../work/fold.ts';
import { emptyState, type State } from '../work/state.ts';
import { readSnapshot, type Snapshot, writeSnapshot } from '../work/state-cache.ts';
import type { Cursor } from './cursor.ts';
import type { SessionEvent } from './events.ts';
import { accept, Batch, journalName, readJournal } from './journal.ts';
import { isRewind, withoutRewound } from './rewind.ts';
import { sanitizeEvent } from './sanitize.ts';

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
  /** How much of the host's log a deadline left unread, and then a copy that has skipped ahead to the log's end. */
  unread = 0;
  tail: Session | undefined;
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

  /** The state as of the log's end, even if its middle is not read yet. */
  get latest(): State {
    return (this.tail ?? this).state;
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

  /** Redacts and journals events. */
  record(events: SessionEvent[]): void {
    const batch = { events: events.map((event) => sanitizeEvent(event, this.project.redact)) };
    this.commit(batch);
    this.tail?.commit(batch);
  }

  /** Journals events that are sanitized already. False if another process may have journalled that stretch of the log. */
  commit(batch: Batch): boolean {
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
      return true;
    }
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

  snapshot(): Snapshot {
    const { revision, savedRevision, journalBytes, state } = this;
    return { revision, savedRevision, journalBytes, cursors: [...this.cursors.values()], state };
  }

  /** Stores the snapshot if it is out of date, and says whether it was. */
  flush(): boolean {
    if (!this.isStored || !this.isSnapshotStale) return false;
    this.attempt(() => this.project.tryDerived(() => writeSnapshot(this.folder, this.snapshot())));
    this.isSnapshotStale = false;
    return true;
  }

  private sizeOnDisk(): number {
    return tryStat(this.journal)?.size ?? 0;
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

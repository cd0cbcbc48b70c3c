import type * as z from 'zod/mini';
import { hasCode } from '../errors.ts';
import type { Folder } from '../store/folder.ts';
import { decode, encode } from '../store/format.ts';
import type { Project } from '../store/project.ts';

/** What was last read of a log. A hook asks several times, and gets the same list while the files stay the same. */
export type LogCache<T> = Map<string, { texts: string; records: T[] }>;

const linesOf = (text = ''): Set<string> =>
  new Set(text.split(/\r|\0/.test(text) ? /[\n\r\0]+/ : '\n').filter(Boolean));

/**
 * An append-only file kept twice: in the project, which a sandboxed command can write, and in the user's folder,
 * which `git clean` and `git worktree remove` cannot reach. Its content is the union of the two.
 */
export class MirroredLog<T extends object> {
  constructor(
    private readonly project: Project,
    private readonly name: string,
    private readonly copy: Folder,
    private readonly schema: z.ZodMiniType<T>,
    private readonly cache: LogCache<T> = new Map(),
  ) {}

  private load(): { copied: string[]; uncopied: string[]; isRefused: boolean } {
    const [copy, own] = [this.copy.readText(this.name), this.project.memory.readText(this.name)];
    const copied = linesOf(copy);
    const uncopied = own === copy ? [] : [...linesOf(own)].filter((line) => !copied.has(line));
    // Only lines that are new to us need git's word that they did not come with a clone.
    const isRefused = uncopied.length > 0 && this.project.isTracked(this.name);
    return { copied: [...copied], uncopied: isRefused ? [] : uncopied, isRefused };
  }

  private parse(lines: string[], folder: Folder): T[] {
    const file = folder.pathOf(this.name);
    return lines.map((line) => decode(this.schema, line, file)).filter((record) => record !== undefined);
  }

  private isOursInProject(): boolean {
    return (
      !this.project.memory.hasLink(this.name) &&
      !(this.project.memory.has(this.name) && this.project.isTracked(this.name))
    );
  }

  /** Both files as they are. Nothing in this is checked, so it can only show what the log does not hold. */
  rawText(): string {
    return `${this.copy.readText(this.name) ?? ''}\0${this.project.memory.readText(this.name) ?? ''}`;
  }

  read(): T[] {
    const texts = this.rawText();
    const known = this.cache.get(this.project.root);
    if (known?.texts === texts) return known.records;
    const { copied, uncopied, isRefused } = this.load();
    const records = [...this.parse(copied, this.copy), ...this.parse(uncopied, this.project.memory)];
    if (!isRefused) this.cache.set(this.project.root, { texts, records });
    return records;
  }

  /** Copies to the user's folder what only the project has, except what a filter made from the copy refuses. */
  sync(filterFrom: (copied: T[]) => (record: T) => boolean = () => () => true): void {
    const own = this.project.memory.readText(this.name);
    if (own === undefined || own === this.copy.readText(this.name)) return;
    const { copied, uncopied } = this.load();
    if (!uncopied.length) return;
    const keep = filterFrom(this.parse(copied, this.copy));
    const lines = uncopied.filter((line) => this.parse([line], this.project.memory).some(keep));
    if (lines.length) this.project.tryInUserFolder(() => this.copy.append(this.name, lines, true));
  }

  add(record: T): void {
    const lines = [encode(record)];
    if (!this.isOursInProject()) this.copy.append(this.name, lines, true);
    else {
      this.project.memory.append(this.name, lines, true);
      this.project.tryInUserFolder(() => this.copy.append(this.name, lines, true));
    }
  }

  /** Erases both copies, and leaves `records` in the user's folder, or in the project if that disk is full. */
  replace(records: T[]): void {
    const text = records.map((record) => `${encode(record)}\n`).join('');
    try {
      this.copy.writeText(this.name, text);
    } catch (error) {
      if (!hasCode(error, 'ENOSPC', 'EDQUOT') || !this.isOursInProject()) throw error;
      this.project.memory.writeText(this.name, text);
      this.copy.remove(this.name);
      return;
    }
    if (this.isOursInProject()) this.project.memory.remove(this.name);
  }
}

import type { Folder } from '../store/folder.ts';
import { decode, encode } from '../store/format.ts';
import { removeAllOutputs, removeOutputs } from '../store/outputs.ts';
import type { Project } from '../store/project.ts';
import { tryCaching } from '../system/files.ts';
import type { Entry } from './fact.ts';
import { Fact, isFact, isRetraction, KEY_LENGTH, Retraction } from './fact.ts';

export const FACTS = 'facts.jsonl';

const NAMES = new RegExp(`(?<=")[0-9a-z]{${KEY_LENGTH}}(?=")`, 'g');
const isRetractionLine = (line: string): boolean => line.includes('"reason":"');

const isTellingLine = (line: string): boolean => line.includes('"told":{');

const WITHDRAWS = /"reason":"(?:forgotten|cleared|undone)"/;

export const decodeEntry = (line: string, file: string): Entry | undefined =>
  isRetractionLine(line) ? decode(Retraction, line, file) : decode(Fact, line, file);

function linesOf(text = ''): { tellings: string[]; others: string[] } {
  const [tellings, others]: [string[], string[]] = [[], []];
  for (const line of text.replace(/[\r\0]/g, '\n').split('\n'))
    if (line.startsWith('{')) (isTellingLine(line) ? tellings : others).push(line);
  return { tellings, others };
}

/** What is worked out from the lines when it is first needed. */
interface Lookups {
  /** The lines of the two copies. Learned rules may far outnumber the rest, and Stop has no use for them. */
  copies?: Record<'copy' | 'own', { tellings: string[]; others: string[] }>;
  lines?: string[];
  tellings?: string[];
  retractions?: string[];
  names?: Set<string>;
  sessions?: Map<string, string[]>;
  undone?: Set<string>;
  withdrawals?: number;
  unbound?: number;
}

/**
 * An append-only log of facts and retractions. A repository's is kept twice: in the project, which a sandboxed command
 * can write, and in the user's folder, which `git clean` cannot reach. Its content is the union of the two.
 * The log grows for years and every hook reads it, so a line is parsed only once a search of the text has picked it.
 */
export class FactLog {
  private known: Lookups = {};
  private readonly parsed = new Map<string, Entry | undefined>();
  /** Lines that could not be written. */
  private readonly unwritten: string[] = [];
  /** Rises whenever the content may have changed. */
  revision = 0;

  constructor(
    private readonly folder: Folder,
    private readonly project?: Project,
  ) {}

  reload(): void {
    this.known = {};
    this.revision++;
  }

  /** The lines of one sort that the user's folder has, and those that only the project has. */
  private read(sort: 'tellings' | 'others'): [string[], string[]] {
    if (!this.known.copies) {
      const [copy, own] = [this.folder.readText(FACTS), this.project?.memory.readText(FACTS)];
      this.known.copies = { copy: linesOf(copy), own: linesOf(own === copy ? '' : own) };
    }
    const [copy, own] = [this.known.copies.copy[sort], this.known.copies.own[sort]];
    // Lines are copied in order, which mostly spares hashing them.
    let next = 0;
    for (const line of own.length ? copy : []) if (line === own[next]) next++;
    const copied = new Set(next < own.length ? copy : []);
    const extra = own.slice(next).filter((line) => !copied.has(line));
    // Only lines that are new to us need git's word that they did not come with a clone.
    return [copy, extra.length && this.project?.isTracked(FACTS) ? [] : extra];
  }

  /** All but the tellings. */
  private get lines(): string[] {
    this.known.lines ??= [...new Set([...this.read('others').flat(), ...this.unwritten])];
    return this.known.lines;
  }

  private get tellingLines(): string[] {
    this.known.tellings ??= this.read('tellings').flat();
    return this.known.tellings;
  }

  private parse(lines: string[]): Entry[] {
    const entries = new Map<string, Entry>();
    for (const line of lines) {
      if (!this.parsed.has(line)) this.parsed.set(line, decodeEntry(line, this.folder.pathOf(FACTS)));
      const entry = this.parsed.get(line);
      if (entry && !entries.has(entry.key)) entries.set(entry.key, entry);
    }
    return [...entries.values()];
  }

  private get retractionLines(): string[] {
    this.known.retractions ??= this.lines.filter(isRetractionLine);
    return this.known.retractions;
  }

  private parseRetractions(needle: string): Retraction[] {
    return this.parse(this.retractionLines.filter((line) => line.includes(needle))).filter(isRetraction);
  }

  all(): Entry[] {
    return this.parse([...this.lines, ...this.tellingLines]);
  }

  /** The saved facts whose lines have this JSON, retracted ones included. */
  facts(needle: string): Fact[] {
    return this.parse(this.lines.filter((line) => line.includes(needle))).filter(isFact);
  }

  /** The facts behind learned rules, retracted ones included. */
  tellings(): Fact[] {
    return this.parse(this.tellingLines).filter(isFact);
  }

  /** Changes with every telling that is added. It is 0 while there is none. */
  get tellingStamp(): number {
    return this.tellingLines.reduce((size, line) => size + line.length, 0);
  }

  /** The same for the retractions that have not been undone. */
  retractions(needle: string): Retraction[] {
    this.known.undone ??= new Set(this.parseRetractions('"reason":"undone"').flatMap(({ of }) => of));
    return this.parseRetractions(needle).filter(({ key }) => !this.known.undone?.has(key));
  }

  /** The standing retractions that name this key or hash. */
  naming(name: string): Retraction[] {
    this.known.names ??= new Set(this.retractionLines.join('').match(NAMES));
    return this.known.names.has(name) ? this.retractions(`"${name}"`) : [];
  }

  stands({ key }: Fact): boolean {
    return !this.naming(key).length;
  }

  /** Whether a fact may no longer be shown even as history. One that is merely done may. */
  hides({ key }: Fact): boolean {
    return this.naming(key).some(({ reason }) => reason !== 'done');
  }

  /** The lines that belong to each session. */
  get sessions(): Map<string, string[]> {
    if (this.known.sessions) return this.known.sessions;
    const sessions = new Map<string, string[]>();
    for (const line of this.lines) {
      const id = /"session":"([^"]+)"/.exec(line)?.[1];
      if (id && !sessions.get(id)?.push(line)) sessions.set(id, [line]);
    }
    this.known.sessions = sessions;
    return sessions;
  }

  ofSessions(ids: string[]): Entry[] {
    return this.parse(ids.flatMap((id) => this.sessions.get(id) ?? []));
  }

  /** Changes whenever other text is withdrawn, so that a cache of text knows when it is out of date. It is 0 while none is. */
  get withdrawalStamp(): number {
    this.known.withdrawals ??= this.retractionLines
      .filter((line) => line.includes('"reason":"forgotten"') || line.includes('"reason":"undone"'))
      .reduce((size, line) => size + line.length, 0);
    return this.known.withdrawals;
  }

  /** Changes with every retraction that is not bound to one session. */
  get retractionStamp(): number {
    this.known.unbound ??= this.retractionLines.filter((line) => !/"session":|"reason":"read"/.test(line)).length;
    return this.known.unbound;
  }

  /** Every change passes here, also one that is pulled or that a sandboxed command made. A withdrawal outdates the outputs. */
  private appendInUserFolder(lines: string[]): void {
    this.folder.append(FACTS, lines, true);
    if (!lines.some((line) => WITHDRAWS.test(line))) return;
    if (this.project) removeOutputs(this.project, this.folder);
    else removeAllOutputs();
  }

  add(entries: Entry[]): void {
    if (!entries.length) return;
    const lines = entries.map(encode);
    const { project } = this;
    const isInProject =
      project && !project.memory.hasLink(FACTS) && !(project.memory.has(FACTS) && project.isTracked(FACTS));
    if (isInProject) {
      project.memory.append(FACTS, lines, true);
      project.tryInUserFolder(() => this.appendInUserFolder(lines));
    } else this.appendInUserFolder(lines);
    this.reload();
  }

  /** The entries whose keys the log does not have. */
  lacks<T extends Entry>(entries: T[]): T[] {
    const wanted = new Set(entries.map(({ key }) => key));
    const mayHave = wanted.size
      ? [...this.lines, ...this.tellingLines].filter((line) => wanted.has(/"key":"([^"]+)"/.exec(line)?.[1] ?? ''))
      : [];
    // A line that a crash has cut short has its key too.
    const keys = new Set(this.parse(mayHave).map(({ key }) => key));
    return entries.filter(({ key }) => !keys.has(key));
  }

  /** Adds what was stored elsewhere until now. Where nothing can be written it counts for this run, and false comes back. */
  adopt(entries: Entry[]): boolean {
    const fresh = this.lacks(entries);
    if (!this.project?.isReadOnly && tryCaching(() => this.add(fresh))) return true;
    this.unwritten.push(...fresh.map(encode));
    if (fresh.length) this.reload();
    return false;
  }

  /** Copies to the user's folder what a sandboxed command could write only into the project. */
  mirror(): void {
    const isCleared = ({ key }: Entry): boolean => this.naming(key).some(({ reason }) => reason === 'cleared');
    const uncopied = [...this.read('others')[1], ...this.read('tellings')[1]];
    const lines = uncopied.filter((line) => !this.parse([line]).every(isCleared));
    if (lines.length && this.project?.tryInUserFolder(() => this.appendInUserFolder(lines)))
      this.known.copies = undefined;
  }
}

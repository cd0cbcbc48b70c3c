import { join } from 'node:path';
import { EncodingError } from '../errors.ts';
import { FORMAT, refuseNewer } from '../store/format.ts';
import { MEMORY, type Project } from '../store/project.ts';
import { decodeExact, readBytes, replaceFile, tryLstat } from '../system/files.ts';
import { plain } from '../text/plain.ts';
import { shortHash } from '../text/words.ts';
import { type HandEdit, handEditsIn, hashOf, withPlainLayout } from './hand-edits.ts';

const USUAL = 'SESSION.md';
const LOCAL = 'SESSION.local.md';
/** In the user's folder: which of the two names is ours here. It spares Stop asking git. */
const CHOICE = 'session-file';
const MOST_ADDED = 100;
const SEAL = /^ ?<!--\s+session-continuity\s+(\d+)\s+(\S+)\s+(\d+)\s+(interactive|headless|trivial)([\w\s]*)-->/m;

/** Which session the file shows. Its last line says so, with a hash of each line, by which added lines are known. */
export interface Shown {
  id: string;
  lastAt: number;
  rank: string;
}

export interface SessionFile {
  name: string;
  shown?: Shown;
  /** Lines that somebody added by hand. */
  added: HandEdit[];
  /** Its bytes, if it is not ours, or was changed beyond what notes can hold. */
  foreign?: Buffer;
}

function readNamed(project: Project, name: string): SessionFile {
  const { memory } = project;
  const bytes = memory.has(name) ? readBytes(memory.pathOf(name)) : undefined;
  let text = '';
  try {
    text = bytes ? withPlainLayout(plain(decodeExact(bytes, memory.pathOf(name)))) : '';
  } catch (error) {
    if (!(error instanceof EncodingError)) throw error;
    project.warn(
      `${error.message} Lines added to it were not taken in; at the next save it is kept as earlier-notes-*.md.`,
    );
    return { name, added: [], foreign: bytes };
  }
  const [, version, id = '', lastAt, rank = '', hashes = ''] = SEAL.exec(text) ?? [];
  if (!version) return { name, added: [], foreign: text.trim() ? bytes : undefined };
  refuseNewer({ version: Number(version) }, memory.pathOf(name));
  const added = handEditsIn(text.replace(SEAL, ''), hashes.replace(/\s/g, ''));
  const shown = { id, lastAt: Number(lastAt), rank };
  return { name, shown, added: added.slice(0, MOST_ADDED), foreign: added.length > MOST_ADDED ? bytes : undefined };
}

/** Our SESSION.md as it is now. Git is asked whether it tracks the file when `askGit`, or when the file has changed. */
export function readSessionFile(project: Project, askGit: boolean): SessionFile | undefined {
  const choice = askGit ? undefined : project.own.readText(CHOICE);
  const isSettled = (file: SessionFile): boolean =>
    !file.foreign && !file.added.length && !project.memory.hasLink(file.name);
  const noted = choice === USUAL || choice === LOCAL ? readNamed(project, choice) : undefined;
  if (noted && isSettled(noted) && (noted.shown || !project.memory.has('sessions'))) return noted;
  const exists = tryLstat(project.memory.path) !== undefined;
  const name = [USUAL, LOCAL].find(
    (candidate) => !exists || !(project.memory.hasLink(candidate) || project.isTracked(candidate)),
  );
  return name === undefined ? undefined : readNamed(project, name);
}

export function noteSessionFileName(project: Project, name: string): void {
  if (project.own.readText(CHOICE) !== name) project.tryInUserFolder(() => project.own.writeText(CHOICE, name));
}

export function writeSessionFile(
  project: Project,
  { name, foreign }: SessionFile,
  text: string,
  { id, lastAt, rank }: Shown,
): void {
  const { memory } = project;
  noteSessionFileName(project, name);
  if (foreign) replaceFile(memory.writable(`earlier-notes-${shortHash(foreign.toString('latin1'), 6)}.md`), foreign);
  const hashes = new Set(
    text
      .split('\n')
      .filter((line) => line.trim() && !line.startsWith('#'))
      .map(hashOf),
  );
  memory.writeText(
    name,
    `${text}\n<!-- session-continuity ${FORMAT} ${id} ${Math.round(lastAt)} ${rank} ${[...hashes].join('')} -->\n`,
  );
}

/** Notes files that we did not write, as paths from the root. The briefing points to them and never quotes them. */
export function otherNotes(project: Project, ours: SessionFile | undefined): string[] {
  if (project.isHurried) return [];
  const isOwnFile = (name: string): boolean =>
    (name === ours?.name && !ours.foreign) || name === LOCAL || name === 'bootstrap.md';
  const inMemory = project.memory
    .list()
    .filter(
      (name) => /^(?:session|handoff|earlier-notes).*\.md$/i.test(name) && !isOwnFile(name) && project.memory.has(name),
    );
  const beside = ['SESSION.md', 'session.md', 'HANDOFF.md']
    .map((name) => `.claude/${name}`)
    .filter((path) => tryLstat(join(project.root, path))?.isFile());
  return project.keepsMemoryInside ? [...inMemory.map((name) => `${MEMORY}/${name}`), ...beside] : [];
}

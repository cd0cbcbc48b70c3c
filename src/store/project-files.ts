import { readdirSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { Failure, messageOf } from '../errors.ts';
import {
  ifPresent,
  MEGABYTE,
  makeFolderFor,
  readExact,
  realPath,
  replaceFile,
  tryLstat,
  tryStat,
  withSlashes,
} from '../system/files.ts';
import { withLock } from '../system/lock.ts';
import { type Project, staysInside } from './project.ts';

const MOST_FILES = 2000;
const DEEPEST = 6;

export interface ProjectFile {
  /** From the project's root, with `/`. */
  path: string;
  text: string;
}

function markdownUnder(project: Project, folder: string, depth: number, found: string[]): void {
  const entries = ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const path = folder + sep + entry.name;
    if (found.length > MOST_FILES || entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory() && depth < DEEPEST) markdownUnder(project, path, depth + 1, found);
    else if (!/\.md$/i.test(entry.name)) continue;
    else if (entry.isFile() || (staysInside(project.root, path) && /\.md$/i.test(realPath(path)))) found.push(path);
    else
      project.warn(
        `${withSlashes(relative(project.root, path))} was skipped: it links to something other than Markdown in this project.`,
      );
  }
}

/** The Markdown files under a tracked folder, as paths from the root. */
export function listMarkdown(project: Project, folder: string): string[] {
  const top = join(project.root, folder);
  if (!tryLstat(top)) return [];
  if (!staysInside(project.root, top)) {
    project.warn(`${folder} was skipped: it links outside the project.`);
    return [];
  }
  const files: string[] = [];
  markdownUnder(project, top, 0, files);
  if (files.length > MOST_FILES) project.warn(`${folder} has more than ${MOST_FILES} files; only the first were read.`);
  return files.map((file) => `${folder}/${withSlashes(file.slice(top.length + 1))}`);
}

/** Parses listed files. A broken one is named in a warning, and the others still load. */
export function parseMarkdown<T>(project: Project, paths: string[], parse: (file: ProjectFile) => T): T[] {
  return paths.flatMap((path) => {
    const file = join(project.root, path);
    try {
      return [parse({ path, text: readExact(file, MEGABYTE) ?? '' })];
    } catch (error) {
      project.warn(`${path} was skipped: ${messageOf(error).replace(file, 'it')}`);
      return [];
    }
  });
}

/** The real place of a project file that we are about to write. */
export function writablePath(project: Project, path: string): string {
  const file = join(project.root, path);
  if (!staysInside(project.root, file))
    throw new Failure(`${path} leads outside the project through a link, so it was not written.`);
  makeFolderFor(file);
  return realPath(file);
}

export function writeProjectFile(project: Project, { path, text }: ProjectFile): void {
  const file = writablePath(project, path);
  replaceFile(file, text, (tryStat(file)?.mode ?? 0o666) & 0o777);
}

/** Why a file that is meant for teammates would not reach them. */
export function findIgnoring(project: Project, path: string): string | undefined {
  const rule = project.git.ignoreRule(path);
  return rule && `git ignores ${path}, by the rule ${rule}, so it will not reach teammates`;
}

export function warnIfIgnored(project: Project, path: string): void {
  const problem = findIgnoring(project, path);
  if (problem) project.warn(`${problem}. Change that rule, or commit it with \`git add -f\`.`);
}

class ChangedMeanwhile extends Error {}

/** Writes files that were read as `before`, unless somebody's editor has saved one since. */
export function replaceProjectFiles(project: Project, edits: (ProjectFile & { before: string })[]): void {
  const changed = edits.filter(({ text, before }) => text !== before);
  if (changed.some(({ path, before }) => readExact(join(project.root, path)) !== before)) throw new ChangedMeanwhile();
  for (const file of changed) writeProjectFile(project, file);
}

/** Runs a read and a write of specs while no other command does. It is run again if a person's edit came between. */
export function editSpecs<T>(project: Project, edit: () => T): T {
  return withLock(project.memory.writable('specs.lock'), () => {
    for (let attempt = 1; ; attempt++) {
      try {
        return edit();
      } catch (error) {
        if (!(error instanceof ChangedMeanwhile)) throw error;
        if (attempt === 5) throw new Failure('The spec keeps changing, so it was left alone. Try again.');
      }
    }
  });
}

import { listFolder, readRange, TEMPORARY, tryLstat, withFile } from '../system/files.ts';
import type { Project } from './project.ts';

// A team may keep files of its own in the memory folder, committed or not. Ours are known by name and by how they begin.

const HANDOFF = /^# Session handoff: /;
const SUMMARY = /^\{"version":\d+,"id":.*"source":/;
/** One of these marks its folder, so a damaged file beside it goes too. The surest comes last, in case of a crash. */
const FILES_IN: Record<'sessions' | 'targets', Record<string, RegExp>> = {
  sessions: { 'search.txt': /^\d+ \d+\n/, 'state.json': /^\{"version":\d+,"fold":/, 'journal.jsonl': /^/ },
  targets: {
    'handoff.md': HANDOFF,
    'bootstrap.md': HANDOFF,
    'manifest.json': /^\{\s*"version": \d+,\s*"revision":/,
    'current.json': /^\{"version":\d+,"name":.*"revision":/,
  },
};

/** Removes our sessions, summaries and targets from the memory folder, and the folders that this empties. */
export function removeHistoryFiles(project: Project): void {
  const { memory } = project;
  const statOf = (name: string) => (memory.hasLink(name) ? undefined : tryLstat(memory.pathOf(name)));
  const list = (folder: string): string[] => (statOf(folder)?.isDirectory() ? listFolder(memory.pathOf(folder)) : []);
  const mayGo = (name: string): boolean => statOf(name)?.isFile() === true && !project.isTracked(name);
  const begins = (name: string, start: RegExp): boolean =>
    mayGo(name) && start.test(withFile(memory.pathOf(name), (fd) => readRange(fd, 0, 1024).toString()) ?? '');
  const removeFrom = (folder: string, files: string[]): void => {
    const gone = [...list(folder).filter((file) => TEMPORARY.test(file)), ...files]
      .map((file) => (folder === '.' ? file : `${folder}/${file}`))
      .filter(mayGo);
    for (const name of gone) memory.remove(name);
    const isEmpty = folder !== '.' && statOf(folder)?.isDirectory() && !list(folder).length;
    if (isEmpty && !project.isTracked(folder)) memory.remove(folder);
  };
  const isOurFolder = (parent: keyof typeof FILES_IN, name: string): boolean =>
    Object.entries(FILES_IN[parent]).some(([file, start]) => begins(`${parent}/${name}/${file}`, start));

  const isSummary = (file: string): boolean =>
    file.endsWith('.json') && (isOurFolder('sessions', file.slice(0, -5)) || begins(`recent/${file}`, SUMMARY));
  removeFrom('recent', list('recent').filter(isSummary));
  for (const parent of ['sessions', 'targets'] as const) {
    for (const name of list(parent))
      removeFrom(`${parent}/${name}`, isOurFolder(parent, name) ? Object.keys(FILES_IN[parent]) : []);
    removeFrom(parent, []);
  }
  removeFrom('.', []);
}

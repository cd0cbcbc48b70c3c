import { basename, dirname } from 'node:path';
import { mapEntryText } from '../facts/fact.ts';
import { decodeEntry } from '../facts/log.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { readRequest, writeRequest } from '../handoff/request.ts';
import { rewriteTargets } from '../handoff/target-files.ts';
import { HOSTS } from '../hosts/registry.ts';
import { Batch } from '../journal/journal.ts';
import { removeErasedTellings } from '../learning/unfounded.ts';
import type { ErasedText } from '../redact/erased.ts';
import { withoutErased } from '../redact/erased.ts';
import { ifAllowed, isInside, remove, tryStat } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import { parseJson } from '../system/json.ts';
import { userFolder } from '../system/user-folders.ts';
import { closeIndex } from '../work/session-index.ts';
import { addErased } from './erased.ts';
import { Folder } from './folder.ts';
import { decode, encode } from './format.ts';
import { repositoriesFolder } from './identity.ts';
import type { StoredFile } from './layout.ts';
import { mapStoredText } from './migrations/events.ts';
import { siblingRoots } from './places.ts';
import { Project } from './project.ts';
import { knownProjects } from './projects.ts';
import { rewriteLines } from './rewrite.ts';
import { removeScratch } from './scratch.ts';
import { closeStore, openStore } from './store.ts';
import type { AreaFolder, FoundFile } from './stored-files.ts';
import { findFiles, isSessionFile, memoryOf } from './stored-files.ts';
import { unlessBroken } from './unless-broken.ts';

// Masks a secret in every file of ours, in all projects.

type Mask = (text: string) => string;

/** In records that are not a journal's or a fact's, the fields that give one its shape or its place. */
const STRUCTURE =
  /^(?:kind|type|status|tool|reason|cwd|session|source_thread_id|target|timestamp|\w*_at|\w*sha256|id|\w+ID)$/;

/** A line with its text masked by `change`, or the line as it is if that finds nothing. One that is damaged is all text. */
function maskRecord<T extends object>(
  line: string,
  mask: Mask,
  record: T | undefined,
  change: (record: T, mask: Mask) => T,
): string {
  if (!record) return mask(line);
  const masked = encode(change(record, mask));
  return masked === encode(change(record, (text) => text)) ? line : masked;
}

function maskJson(line: string, mask: Mask): string {
  const value = parseJson(line);
  if (typeof value !== 'object') return mask(line);
  const masked = JSON.stringify(value, (key, field: unknown) =>
    typeof field === 'string' && !STRUCTURE.test(key) ? mask(field) : field,
  );
  return masked === JSON.stringify(value) ? line : masked;
}

const MASKS: Record<NonNullable<StoredFile['text']>, (line: string, mask: Mask, path: string) => string> = {
  journal: (line, mask, path) =>
    maskRecord(line, mask, decode(Batch, line, path), (batch, map) => ({
      ...batch,
      events: batch.events.map((event) => mapStoredText(event, (text) => map(text))),
    })),
  facts: (line, mask, path) => maskRecord(line, mask, decodeEntry(line, path), mapEntryText),
  json: maskJson,
  plain: (line, mask) => mask(line),
};

/** Every folder of ours on this machine, with the work trees that are there. */
function listAreas(project: Project): { areas: AreaFolder[]; trees: Project[] } {
  const known = knownProjects();
  const roots = [project.root, ...siblingRoots(project), ...known.map(({ root }) => root)];
  const trees = [...new Set(roots)].filter((root) => ifAllowed(() => tryStat(root))).map((root) => new Project(root));
  // Opening a store moves an earlier release's files to where the layout has them.
  for (const tree of trees) unlessBroken(project, () => openStore(tree));
  const repositories = repositoriesFolder()
    .list()
    .map((name) => repositoriesFolder().within(name));
  const owns = [
    ...known.map(({ own }) => own),
    ...trees.map(({ own }) => own),
    ...repositories.map((each) => each.within('project')),
  ];
  const areas: AreaFolder[] = [
    ...trees.map(memoryOf),
    { area: 'user', folder: new Folder(userFolder()) },
    ...repositories.map((folder): AreaFolder => ({ area: 'repository', folder })),
    // A project that is gone may still have an earlier release's copies, which are laid out as a repository's.
    ...owns.flatMap((folder): AreaFolder[] => [
      { area: 'project', folder },
      { area: 'repository', folder },
      { area: 'memory', folder: folder.within('memory') },
    ]),
  ];
  return { areas, trees };
}

/** Handoffs carry hashes of their own text, so they are written again whole. */
function rewriteHandoffs(tree: Project, mask: Mask): void {
  rewriteTargets(tree, mask);
  const request = readRequest(tree);
  const prompt = request && mask(request.prompt);
  if (request && prompt !== undefined && prompt !== request.prompt)
    writeRequest(tree, { ...request, prompt, prompt_sha256: sha256(prompt) });
}

/** Masks these secrets wherever we hold them, and returns the files that did. Their hashes keep them out from then on. */
export function eraseEverywhere(project: Project, erased: ErasedText[], dryRun = false): string[] {
  const mask: Mask = (text) => withoutErased(text, erased);
  // The hashes come first, so that no hook brings the text back meanwhile.
  if (!dryRun) for (const each of erased) addErased({ ...each, repository: project.repositoryKey });
  const { areas, trees } = listAreas(project);
  const ourLogs = HOSTS.flatMap(({ logs }) => (logs.isOurCopy ? [...logs.listAll()] : []));
  const files = [
    ...areas.flatMap((place) => findFiles(place, ({ text, role }) => text !== undefined && role !== 'cache')),
    ...ourLogs.map((path) => ({ path, name: '', text: 'json' as const })),
  ];
  const maskFile = ({ path, text = 'plain' }: Pick<FoundFile, 'path' | 'text'>, onlyLook: boolean): boolean =>
    unlessBroken(project, () => rewriteLines(path, (line) => MASKS[text](line, mask, path), onlyLook)).includes(true);
  const holders = files.filter((file) => maskFile(file, true));
  const paths = [...new Set(holders.map(({ path }) => path))];
  if (dryRun) return paths;

  const touched = trees.filter(({ memory }) => paths.some((path) => isInside(memory.path, path)));
  for (const tree of touched) {
    // What somebody left in SESSION.md is put in its own files first. A masked line would pass for one added by hand.
    refreshSessionFile(tree);
    rewriteHandoffs(tree, mask);
  }
  const isWrittenAnew = ({ name }: { name: string }): boolean => name.startsWith('SESSION.');
  const kept = touched.flatMap((tree) => findFiles(memoryOf(tree), ({ name }) => name.startsWith('earlier-notes')));
  for (const file of [...holders, ...kept]) if (!isWrittenAnew(file)) maskFile(file, false);
  // A cache may hold a part of the secret that was cut short, and so may an output.
  const folders = new Set(paths.map((path) => dirname(path)));
  for (const place of areas) {
    if (place.area === 'repository' || place.area === 'user') removeScratch(place.folder, 'all');
    const caches = findFiles(place, ({ text, role }) => role === 'output' || (role === 'cache' && text !== undefined));
    // A search index also has the session's saved notes, which lie in another folder.
    const mayHold = (file: FoundFile): boolean =>
      !isSessionFile(file) || folders.has(dirname(file.path)) || file.name.endsWith('search.txt');
    for (const { path } of caches.filter(mayHold)) remove(path);
  }
  closeStore(project);
  closeIndex(project);
  const sessions = new Set([...folders].map((folder) => basename(folder)));
  for (const { root } of paths.length ? trees : [])
    unlessBroken(project, () => removeErasedTellings(new Project(root), (id) => sessions.has(id)));
  for (const { root } of touched) refreshSessionFile(new Project(root));
  return paths;
}

import { randomBytes } from 'node:crypto';
import { closeSync, openSync, readFileSync, writeSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { UsageError } from '../errors.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { refreshDerivedFiles, refreshSessionFile } from '../facts/session-md.ts';
import { BOOTSTRAP, readRequest, writeRequest } from '../handoff/request.ts';
import { readTarget, readTargetFile, writeTarget } from '../handoff/target-files.ts';
import { renderHandoff } from '../handoff/texts.ts';
import { listOurLogCopies } from '../journal/host-logs.ts';
import type { ErasedText } from '../redact/erased.ts';
import { describeErased, withoutErased } from '../redact/erased.ts';
import { CATALOGUE, listArchives, listSiblings } from '../store/archive.ts';
import { addErased } from '../store/erased.ts';
import { Folder } from '../store/folder.ts';
import { removeLastBriefing } from '../store/last-briefing.ts';
import { NOTICES_FOLDER } from '../store/notices.ts';
import { Project, repositoryFolder } from '../store/project.ts';
import { remove, tryLstat, tryStat } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import { parseJson } from '../system/json.ts';
import { userFolder } from '../system/user-folders.ts';
import type { CommandContext } from '../work/caller.ts';

const SHORTEST = 4;
/** These fields give a record its shape or its place, and hold nobody's words. */
const STRUCTURE = new Set(
  'type kind via who source outcome tool op status reason by verdict log id root roots from'.split(' '),
);

type Mask = (text: string) => string;

function maskRecord(line: string, mask: Mask): string {
  const value = parseJson(line);
  if (value === undefined) return mask(line);
  let hasChanged = false;
  const masked = JSON.stringify(value, (key, field: unknown) => {
    if (typeof field !== 'string' || STRUCTURE.has(key)) return field;
    hasChanged ||= mask(field) !== field;
    return mask(field);
  });
  return hasChanged ? masked : line;
}

/** Overwrites lines where they are, padded to their length: hooks may be appending, and snapshots count bytes. */
function maskLines(path: string, mask: Mask, dryRun: boolean): boolean {
  const bytes = readFileSync(path);
  const fd = openSync(path, dryRun ? 'r' : 'r+');
  let hasChanged = false;
  try {
    for (let at = 0, end = 0; at < bytes.length; at = end + 1) {
      end = bytes.indexOf('\n', at);
      if (end < 0) end = bytes.length;
      const line = bytes.toString('utf8', at, end);
      const masked = maskRecord(line, mask);
      if (masked === line) continue;
      hasChanged = true;
      const padded = Buffer.alloc(end - at, ' ');
      padded.write(masked);
      if (!dryRun) writeSync(fd, padded, 0, padded.length, at);
    }
  } finally {
    closeSync(fd);
  }
  return hasChanged;
}

function listFiles(folder: Folder, name = '.'): string[] {
  return folder.list(name).flatMap((entry) => {
    const path = name === '.' ? entry : `${name}/${entry}`;
    const stats = tryLstat(folder.pathOf(path));
    return stats?.isDirectory() ? listFiles(folder, path) : stats?.isFile() ? [path] : [];
  });
}

/** Rebuilds what comes from the journals, since that may hold a part of the secret which was cut short. */
function rebuild(project: Project, changed: (name: string) => boolean): void {
  for (const folder of project.memory.list('targets')) {
    const target = changed(`targets/${folder}/handoff.md`) ? readTarget(project, folder) : undefined;
    if (target)
      writeTarget(project, folder, target, renderHandoff(target), readTargetFile(project, folder, 'bootstrap.md'));
  }
  const request = changed(BOOTSTRAP) ? readRequest(project) : undefined;
  const prompt = request ? project.redact(request.prompt) : '';
  if (request) writeRequest(project, { ...request, prompt, prompt_sha256: sha256(prompt) });
  removeLastBriefing(project);
  refreshDerivedFiles(project);
}

/** Takes texts out of the repository's memory. Their hashes keep them out from then on. */
export function eraseText(
  context: CommandContext,
  secrets: string[],
  dryRun: boolean,
): { files: string[]; dryRun: boolean } {
  if (secrets.some((secret) => secret.length < SHORTEST))
    throw new UsageError(`Give the very text to erase, of at least ${SHORTEST} characters.`);
  return eraseByHash(
    context,
    secrets.map((secret) => describeErased(secret, randomBytes(16).toString('hex'))),
    dryRun,
  );
}

export function eraseByHash(
  context: CommandContext,
  erased: ErasedText[],
  dryRun = false,
): { files: string[]; dryRun: boolean } {
  const mask: Mask = (text) => withoutErased(text, erased);
  // The hash comes first, so that no hook brings the text back meanwhile.
  if (!dryRun) for (const each of erased) addErased({ ...each, repository: context.project.repositoryKey });
  const trees = [context.project.root, ...listSiblings(context.project).map(({ root }) => root)].map(
    (root) => new Project(root),
  );
  // Notes that somebody left in SESSION.md are put in their own files first.
  if (!dryRun) for (const tree of trees) if (tryStat(tree.memory.path)) refreshSessionFile(tree);
  const user = new Folder(userFolder());
  const sessionFiles = trees.flatMap((tree) => {
    const name = readSessionFile(tree, true)?.name;
    return name ? [tree.memory.pathOf(name)] : [];
  });
  const shared = [
    ...listArchives(context.project),
    ...trees.map(({ own }) => own),
    repositoryFolder(context.project.repositoryKey),
  ];
  const paths = [
    ...trees.flatMap((tree) =>
      listFiles(tree.memory)
        .filter((name) => !tree.isTracked(name))
        .map((name) => tree.memory.pathOf(name)),
    ),
    ...trees.flatMap(listOurLogCopies).map(({ log }) => log),
    ...shared.flatMap((folder) => listFiles(folder).map((name) => folder.pathOf(name))),
    ...['rules.jsonl', 'errors.log', 'errors.log.1', ...listFiles(user, NOTICES_FOLDER)]
      .filter((name) => user.has(name))
      .map((name) => user.pathOf(name)),
  ];
  const isDerived = (path: string): boolean => ['search.txt', 'state.json', CATALOGUE].includes(basename(path));
  // SESSION.md is written anew, since a changed line of it would pass for one added by hand.
  const files = [...new Set(paths)].filter(
    (path) => !isDerived(path) && maskLines(path, mask, dryRun || sessionFiles.includes(path)),
  );
  const changed = new Set(files.map((path) => dirname(path)));
  if (!dryRun)
    for (const path of paths)
      if (isDerived(path) && (changed.has(dirname(path)) || basename(path) === CATALOGUE)) remove(path);
  if (!dryRun)
    for (const tree of trees)
      if (tryStat(tree.memory.path)) rebuild(tree, (name) => files.includes(tree.memory.pathOf(name)));
  return { files, dryRun };
}

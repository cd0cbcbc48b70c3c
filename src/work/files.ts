import { posix } from 'node:path';
import { memo } from '../text/memo.ts';
import type { EditedFile, State } from './state.ts';
import { noteWorkBranch } from './state.ts';
import { workAt } from './turns.ts';

const MOST_FILES = 200;
const SPEC_PATH =
  /(?:[\w.@-]+\/){0,8}(?:\.(?:claude|kiro)\/specs\/|openspec\/changes\/|\bspecs\/\d+-(?=[^\s/]+\/))[^\s"'`*]+?\.md\b/i;
/** The folder that a spec's name begins after. */
export const SPEC_ROOT = /^(?:.*?\.(?:claude|kiro)\/specs\/|.*?openspec\/changes\/|(?:.*\/)?specs\/(?=\d+-))/;
const SPEC_COMMAND =
  /(?:\bsc|-continuity)['"]? spec (?:new|show|add|check|status) +(?:"([^"]+)"|'([^']+)'|([^\s-]\S*))/;
const SCRATCH =
  /^\/(?:private\/)?(?:tmp|var\/folders)\/|^[A-Z]:\/(?:.*\/AppData\/Local\/|[Ww]indows\/)?(?:[Tt]e?mp|TE?MP)\/|\/\.claude\/(?:plans|projects)\//;

const normalizeDrive = (path: string): string =>
  /^[A-Za-z]:[\\/]/.test(path) ? path.replaceAll('\\', '/').replace(/^./, (drive) => drive.toUpperCase()) : path;

const normalized = memo(MOST_FILES, (path) =>
  posix.normalize(normalizeDrive(path).normalize('NFC')).replace(/(?<=.)\/$/, ''),
);

export const isOutside = (path: string): boolean => /^(?:\/|[A-Z]:\/|\.\.\/)/.test(path);

/** A path relative to the project, in any spelling of its root. A path outside stays as it is. */
export function relativePath(roots: string[], path: string): string {
  const clean = normalized(path);
  const root = roots.map(normalized).find((candidate) => `${clean}/`.startsWith(`${candidate}/`));
  return root === undefined ? clean : clean.slice(root.length + 1) || '.';
}

export function noteEdit(state: State, edit: EditedFile): void {
  const path = relativePath(state.roots, edit.path);
  if (isOutside(path) && (edit.by === 'shell' || SCRATCH.test(path))) return;
  if (path.startsWith('.claude/memory/')) return;
  if (edit.by !== 'subagent') noteSpec(state, path, edit.at);
  if (state.files.some((file) => file.path === path && file.at > edit.at)) return;
  noteWorkBranch(state);
  // The person can leave plan mode by a key that no log records. In it, only the plan's own file is edited.
  if (!isOutside(path) && !path.endsWith('.md')) state.planning = false;
  const work = workAt(state, edit.at);
  work.edits = (work.edits ?? 0) + 1;
  if (!edit.by) work.checks = undefined;
  if (state.failedEdit?.path === path) state.failedEdit = undefined;
  // Sorted by time, because subagents' logs are read after the main one.
  state.files = [...state.files.filter((file) => file.path !== path), { ...edit, path }]
    .sort((a, b) => a.at - b.at)
    .slice(-MOST_FILES);
}

/** `pattern` is what `rm` was given: a file, a folder, or a name with stars. */
export function noteRemoval(state: State, pattern: string, at: number): void {
  const escaped = relativePath(state.roots, pattern).replace(/[.+?^${}()|[\]\\]/g, '\\$&');
  const removed = new RegExp(`^${escaped.replace(/\*+/g, '[^/]*')}(?:/|$)`);
  for (const file of state.files) if (file.at <= at && removed.test(file.path)) file.removed = true;
}

/** Makes a spec the active one when a path, a prompt or a command refers to one. */
export function noteSpec(state: State, text: string, at: number): void {
  if (!text.includes('spec')) return;
  const ref = SPEC_PATH.exec(text)?.[0] ?? SPEC_COMMAND.exec(text)?.slice(1).find(Boolean);
  if (ref) state.spec = { ref, at };
}

/** A spec's name from its path. A folder per feature is one spec, whichever of its files is meant. */
export const specName = (ref: string): string =>
  normalizeDrive(ref)
    .replace(SPEC_ROOT, '')
    .replace(/\.md$/i, '')
    .replace(/^(?:(?:active|in[-_]progress|completed?|done|archived?|finished)\/)+/i, '')
    .replace(
      /\/(?:requirements|design|tasks|proposal|plan|spec|implementation|todo|research|notes|readme|index|data-model|quickstart)$/i,
      '',
    );

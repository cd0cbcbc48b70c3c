import { splitFileNote } from '../facts/notes.ts';
import { listSome } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import type { EditedFile } from '../work/state.ts';
import type { BriefingInput } from './input.ts';
import { originOf } from './labels.ts';
import type { Section } from './section.ts';
import { shrink, titled } from './section.ts';

const MOST_COMMITTED = 8;

/** Whether git lists a file, or an untracked folder above it, as changed. */
export const isAmong = (path: string, changes: { path: string }[]): boolean =>
  changes.some((change) => {
    // macOS may spell an accent as a character of its own.
    const [ours, gits] = [path.normalize('NFC'), change.path.normalize('NFC')];
    return gits === ours || (gits.endsWith('/') && ours.startsWith(gits));
  });

export const fileLabel = ({ path, line, by, removed }: EditedFile): string =>
  `${inline(path, 200)}${line && line > 1 ? `:${line}` : ''}${by === 'subagent' ? ' (subagent)' : ''}${removed ? ' (then removed)' : ''}`;

export function filesSection({ state, git, drift, measure, command }: BriefingInput): Section {
  const isElsewhere = (path: string): boolean =>
    Boolean(drift?.stash?.paths.includes(path) || state.pulled?.uncommitted.includes(path)) &&
    !isAmong(path, git?.changes ?? []);
  const files = state.files.filter(({ path }) => !drift?.gone.includes(path) && !isElsewhere(path)).reverse();
  const changes = git?.changes;
  const earlier = state.earlierFiles.filter((path) => !state.files.some((file) => file.path === path)).reverse();
  // With no repository to ask, the log still shows which edits came after its last commit.
  const committedAt = state.commits.at(-1)?.at;
  const isDirty = ({ path, at }: { path: string; at?: number }): boolean =>
    changes ? isAmong(path, changes) : at === undefined || at > (committedAt ?? -1);
  const edited = committedAt === undefined ? 'Edited' : 'Edited since its last commit';
  const reasons = state.notes
    .filter((note) => note.kind === 'file' && !drift?.gone.includes(splitFileNote(note.text).path))
    .reverse();
  // Finished work is brief.
  const clean = files.filter((file) => !isDirty(file)).map(({ path, at, removed }) => fileLabel({ path, at, removed }));
  const groups: [string, string[]][] = [
    [changes ? 'Uncommitted' : edited, files.filter(isDirty).map(fileLabel)],
    [
      `${changes ? 'Uncommitted, from' : 'Edited in'} an earlier session`,
      earlier.filter((path) => isDirty({ path })).map((path) => inline(path, 200)),
    ],
    [
      changes ? 'Nothing uncommitted in' : 'Edited before its last commit, but not known to be committed',
      clean.length ? [listSome(clean, MOST_COMMITTED)] : [],
    ],
  ];
  const write = (limit: number): string => {
    const most = Math.floor(limit / 40);
    const lines = [
      ...reasons
        .slice(0, Math.ceil(most / 3))
        .map((note) => `${inline(note.text, 240)} ${originOf(note, state.lastAt)}`),
      ...groups.filter(([, names]) => names.length).map(([label, names]) => `${label}: ${listSome(names, most)}`),
    ];
    const isCut = groups.some(([, names]) => names.length > most) || reasons.length > Math.ceil(most / 3);
    const rest = isCut ? [`… the rest: \`${command} status --json\``] : [];
    return titled('Files changed, latest first', [...lines, ...rest]);
  };
  return (room) => shrink(room, measure, 1600, write);
}

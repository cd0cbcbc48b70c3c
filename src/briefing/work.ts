import { relativePath } from '../session/files.ts';
import { itemId, splitFileNote } from '../session/notes.ts';
import type { FailedRun, ItemKind, Run } from '../session/records.ts';
import { type EditedFile, openTasks, type State } from '../session/state.ts';
import { count, listSome } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import type { BriefingInput } from './input.ts';
import { noteLine, originOf, turnOf } from './labels.ts';
import { listSection, type Section, shrink } from './section.ts';

/** Notes of some kinds, as lines. What was saved on purpose comes before what a summary said. */
export function noteLines(state: State, kinds: ItemKind[], limit: number): string[] {
  const notes = kinds.flatMap((kind) => state.notes.filter((note) => note.kind === kind));
  const ordered = [
    ...notes.filter(({ source }) => source !== 'summary'),
    ...notes.filter(({ source }) => source === 'summary'),
  ];
  return ordered.map((note) => noteLine(note, state.lastAt, limit));
}

export function taskLines(state: State, limit: number): string[] {
  const tasks = openTasks(state).filter((task) => !state.notes.some((note) => note.id === itemId(task.text)));
  const started = tasks.filter(({ status }) => status === 'in_progress');
  return [...started, ...tasks.filter((task) => !started.includes(task))].map(
    ({ text, status }) => `${status === 'in_progress' ? 'Task in progress' : 'Open task'}: ${inline(text, limit)}`,
  );
}

export const nextSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Next steps and blockers',
    share: input.form === 'short' ? 0.25 : 0.18,
    lines: (limit) => [...noteLines(input.state, ['blocker', 'next'], limit), ...taskLines(input.state, limit)],
    rest: 'status',
  });

export const rulesSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Rules and notes',
    share: 0.2,
    lines: (limit) => noteLines(input.state, ['rule', 'note'], limit),
    rest: 'recall rule',
  });

export const choicesSection = (input: BriefingInput): Section =>
  listSection(input, {
    title: 'Choices made and dead ends',
    share: 0.18,
    lines: (limit) => noteLines(input.state, ['decision', 'dead-end'], limit),
    rest: 'recall <words>',
  });

/** A command as it would be typed from the project's root. */
export function commandLine(state: State, { command, dir }: Run, limit: number): string {
  const local = state.roots.reduce(
    (text, root) => text.replace(`cd ${root} && `, '').replaceAll(`${root}/`, ''),
    command,
  );
  const [first = '', ...more] = local.replace(/ 2>&1/g, '').split('\n');
  const place = dir === '.' || command.startsWith('cd ') ? '' : ` in ${inline(relativePath(state.roots, dir), 80)}`;
  return `\`${inline(more.length ? `${first} …` : first, limit)}\`${place}`;
}

const editsAfter = (state: State, run: Run): number => state.files.filter((file) => file.at > run.at).length;

export function failureLine(state: State, failure: FailedRun, limit: number): string {
  const edits = editsAfter(state, failure);
  const since = edits ? `; ${count(edits, 'file')} edited since, not rerun` : '';
  const local = state.roots.reduce((text, root) => text.replaceAll(`${root}/`, ''), failure.output);
  const output = local ? `: ${quote(local.replaceAll('\n', ' | '), Math.max(200, limit * 0.75))}` : '';
  return `${commandLine(state, failure, 160)} failed (${turnOf(failure)}${since})${output}`;
}

export function checksSection(input: BriefingInput): Section {
  const { state } = input;
  const pass = state.passes.at(-1);
  const edits = pass ? editsAfter(state, pass) : 0;
  const passed = pass
    ? [
        `Last passing check: ${commandLine(state, pass, 120)} (t${pass.turn}); ${edits ? `${count(edits, 'file')} edited after it` : 'no edits after it'}.`,
      ]
    : [];
  return listSection(input, {
    title: state.failures.length ? 'Still failing' : 'Checks',
    share: 0.16,
    lines: (limit) => [...state.failures.toReversed().map((failure) => failureLine(state, failure, limit)), ...passed],
    rest: 'recall failed',
  });
}

/** Whether git lists a file, or an untracked folder above it, as changed. */
export const isAmong = (path: string, changes: { path: string }[]): boolean =>
  changes.some((change) => change.path === path || (change.path.endsWith('/') && path.startsWith(change.path)));

export const fileLabel = ({ path, line, by }: EditedFile): string =>
  `${inline(path, 200)}${line && line > 1 ? `:${line}` : ''}${by === 'subagent' ? ' (subagent)' : ''}`;

export function filesSection({ state, git, drift, measure, command }: BriefingInput): Section {
  const files = state.files.filter(({ path }) => !drift?.gone.includes(path)).reverse();
  const changes = git?.changes;
  const earlier = state.earlierFiles.filter((path) => !state.files.some((file) => file.path === path)).reverse();
  const isDirty = ({ path }: { path: string }): boolean => !changes || isAmong(path, changes);
  const reasons = state.notes
    .filter((note) => note.kind === 'file' && !drift?.gone.includes(splitFileNote(note.text).path))
    .reverse();
  const groups: [string, string[]][] = [
    [changes ? 'Uncommitted' : 'Edited', files.filter(isDirty).map(fileLabel)],
    [
      `${changes ? 'Uncommitted, from' : 'Edited in'} an earlier session`,
      earlier.filter((path) => isDirty({ path })).map((path) => inline(path, 200)),
    ],
    ['Nothing uncommitted in', files.filter((file) => !isDirty(file)).map(({ path }) => inline(path, 200))],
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
    return lines.length
      ? ['## Files changed, latest first', ...[...lines, ...rest].map((line) => `- ${line}`)].join('\n')
      : '';
  };
  return { share: 0.12, render: (room) => shrink(room, measure, 1600, write) };
}

import { listSome, shortId } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import { ago } from '../text/time.ts';
import { shortTitle } from '../work/requests.ts';
import type { SessionSummary } from '../work/summary.ts';
import { isAmong } from './files.ts';
import type { BriefingInput } from './input.ts';
import { commitLabel, specLine } from './labels.ts';
import { listSection, type Section, shrink, titled } from './section.ts';
import { standingLines } from './standing.ts';

export function specSection({ activeSpec: spec, form, measure, command }: BriefingInput): Section {
  const write = (limit: number): string => {
    if (!spec) return '';
    if (form === 'short' || limit < 100) return `## Spec in hand\n- ${specLine(spec, 100)}`;
    const most = Math.floor(limit / 80);
    const parts: [string, string[]][] = [
      ['Requirements', spec.requirements],
      ['Decisions', spec.decisions],
      ['Open steps', spec.steps],
      ['Open questions', spec.questions],
    ];
    const lines = parts
      .filter(([, entries]) => entries.length)
      .map(
        ([title, entries]) =>
          `- ${title}: ${listSome(
            entries.map((entry) => quote(entry, 200)),
            most,
          )}`,
      );
    const rest = parts.some(([, entries]) => entries.length > most) ? [`- … the rest: \`${command} spec show\``] : [];
    return ['## Spec in hand', `- ${specLine({ ...spec, next: null }, 0)}`, ...lines, ...rest].join('\n');
  };
  return (room) => shrink(room, measure, 1200, write);
}

/** More lines than this never fit, so the rest are only there to be counted. */
const MOST_SPECS = 80;

export function otherSpecsSection(input: BriefingInput): Section {
  const { specs, activeSpec: specInHand, form, status: standing } = input;
  const section = listSection(input, {
    title: specInHand ? 'Other active specs' : 'Active specs',
    lines: (limit) =>
      form === 'short' && specInHand
        ? []
        : specs.map((spec, i) => (i < MOST_SPECS ? specLine(spec, Math.min(limit, 160)) : spec.path)),
    rest: 'spec list',
  });
  // Hundreds of specs must not fill whatever room is left.
  return (room, told) => section(Math.min(room, standing ? 1200 : 2500), told);
}

export function gitSection(input: BriefingInput): Section {
  const { git, state, form, measure } = input;
  const edited = [...state.files.map(({ path }) => path), ...state.earlierFiles];
  const others = git?.changes?.filter(
    (change) => form === 'short' || change.path.endsWith('/') || !edited.some((path) => isAmong(path, [change])),
  );
  const write = (limit: number, told: string): string => {
    // Without a repository to ask, the log still knows what the session committed.
    const commits = (
      git?.commits ?? state.commits.toReversed().filter((commit) => !told.includes(commitLabel(commit)))
    ).slice(0, form === 'short' ? 1 : Math.min(5, Math.floor(limit / 100)));
    const listed = commits
      .map((commit) => (told.includes(commitLabel(commit)) ? commit.sha.slice(0, 7) : commitLabel(commit)))
      .join('; ');
    const standing = standingLines(input, limit < 300).slice(0, Math.floor(limit / 45));
    if (!git) {
      const own = `Its ${commits.length < state.commits.length ? 'other ' : ''}commits, latest first: ${listed}`;
      return titled('Git', [...(listed ? [own] : []), ...standing]);
    }
    const names = listSome(
      others?.map(
        ({ code, path }) =>
          inline(path, 120) +
          (code.includes('D')
            ? ' (deleted)'
            : code === '??'
              ? ' (new)'
              : code === ' ?'
                ? ' (a submodule, not checked)'
                : ''),
      ) ?? [],
      Math.floor(limit / 50) + 1,
    );
    const conflicts =
      git.changes?.filter(({ code }) => /U|AA|DD/.test(code)).map(({ path }) => inline(path, 120)) ?? [];
    const status = !git.changes
      ? '; git did not say what is uncommitted'
      : git.changes.length === 0
        ? '; nothing uncommitted'
        : names
          ? `; ${others?.length === git.changes?.length ? '' : 'also '}uncommitted: ${names}`
          : '';
    const unmerged = git.unmerged.filter(({ name }) => !input.otherWork.some(({ branch }) => branch === name));
    return [
      '## Git now',
      `- ${git.branch ? `Branch ${inline(git.branch, 100)}` : git.isDetached ? 'Detached HEAD' : 'The branch is not known'}${status}.`,
      git.operation &&
        `- A ${git.operation} is in progress${conflicts.length ? `, with conflicts in ${listSome(conflicts, 5)}` : ''}.`,
      !git.operation && conflicts.length > 0 && `- Conflicts in ${listSome(conflicts, 5)}.`,
      ...standing.map((line) => `- ${line}`),
      listed && `- Latest commit${commits.length > 1 ? 's' : ''}: ${listed}`,
      unmerged.length
        ? `- Branches with unmerged work: ${unmerged.map(({ name, subject }) => `${inline(name, 80)} (${quote(subject, 60)})`).join('; ')}`
        : '',
    ]
      .filter(Boolean)
      .join('\n');
  };
  return (room, told) => shrink(room, measure, form === 'short' ? 140 : 750, (limit) => write(limit, told));
}

export function sessionsSection(input: BriefingInput): Section {
  const { running, earlier, otherNotes, now, form } = input;
  const runningLine = (summary: SessionSummary): string =>
    `Running in another terminal: ${shortId(summary.id)}${
      summary.files.length
        ? `, ${summary.idle ? 'between turns after ' : ''}editing ${listSome(
            summary.files.map((path) => inline(path, 100)),
            5,
          )}`
        : ', no files edited'
    }`;
  const earlierLine = (summary: SessionSummary): string =>
    `Earlier: ${shortId(summary.id)}, ${ago(summary.lastAt, now)}${summary.branch && summary.branch !== input.git?.branch ? `, on ${inline(summary.branch, 60)}` : ''}: ${quote(shortTitle(summary.title), 60)}`;
  const notes = otherNotes.length
    ? [
        `Notes that another tool or a person left, not read here: ${listSome(
          otherNotes.map((path) => inline(path, 120)),
          3,
        )}`,
      ]
    : [];
  return listSection(input, {
    title: running.length || earlier.length ? 'Other sessions' : 'Other notes',
    lines: () => [...running.map(runningLine), ...notes, ...(form === 'short' ? [] : earlier.map(earlierLine))],
    rest: 'history',
  });
}

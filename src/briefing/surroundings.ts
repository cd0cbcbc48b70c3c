import { type Decision, searchableText } from '../facts/decision.ts';
import { listSome, shortId } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import { ago } from '../text/time.ts';
import { contentWords } from '../text/words.ts';
import { latestRequests, sessionTitle, shortTitle } from '../work/requests.ts';
import type { SessionSummary } from '../work/summary.ts';
import { commitLabel } from './dialogue.ts';
import { isAmong } from './files.ts';
import type { BriefingInput } from './input.ts';
import { decisionLine, specLine } from './labels.ts';
import { listSection, type Section, shrink } from './section.ts';

/** Decisions that share rare words with the work come first; among equals, weighty and recent ones. */
function byBearing({ decisions, state, activeSpec: specInHand }: BriefingInput): Decision[] {
  const about = [
    sessionTitle(state),
    specInHand?.title,
    ...latestRequests(state).map(({ text }) => text),
    ...state.files.map(({ path }) => path),
    ...state.notes.map(({ text }) => text),
  ];
  const topic = new Set(contentWords(about.join('\n').replace(/([a-z])([A-Z])/g, '$1 $2')));
  const shared = decisions.map((decision) =>
    [...new Set(contentWords(searchableText(decision)))].filter((word) => topic.has(word)),
  );
  const frequency = new Map<string, number>();
  for (const word of shared.flat()) frequency.set(word, (frequency.get(word) ?? 0) + 1);
  return decisions
    .map((decision, i) => {
      const bearing = (shared[i] ?? []).reduce((sum, word) => sum + 1 / (frequency.get(word) ?? 1), 0);
      return { decision, score: bearing + (decision.impact === 'high' ? 0.15 : 0) + (0.05 * i) / decisions.length };
    })
    .sort((a, b) => b.score - a.score)
    .map(({ decision }) => decision);
}

export function decisionsSection(input: BriefingInput): Section {
  const ordered = input.decisions.length > 3 ? byBearing(input) : input.decisions;
  return listSection(input, {
    title: 'Pinned decisions',
    share: input.form === 'short' ? 0.25 : 0.2,
    lines: (limit) => ordered.map((decision) => decisionLine(decision, limit)),
    rest: 'decisions',
  });
}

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
  return { share: 0.22, render: (room) => shrink(room, measure, 1200, write) };
}

/** More lines than this never fit, so the rest are only there to be counted. */
const MOST_SPECS = 80;

export function otherSpecsSection(input: BriefingInput): Section {
  const { specs, activeSpec: specInHand, form, status: standing } = input;
  const section = listSection(input, {
    title: specInHand ? 'Other active specs' : 'Active specs',
    share: form === 'short' ? 0.18 : standing ? 0.08 : 0.3,
    lines: (limit) =>
      form === 'short' && specInHand
        ? []
        : specs.map((spec, i) => (i < MOST_SPECS ? specLine(spec, Math.min(limit, 160)) : spec.path)),
    rest: 'spec list',
  });
  // Hundreds of specs must not fill whatever room is left.
  return { ...section, render: (room) => section.render(Math.min(room, standing ? 1200 : 2500)) };
}

export function gitSection({ git, state, form, measure }: BriefingInput, told: () => string): Section {
  const edited = [...state.files.map(({ path }) => path), ...state.earlierFiles];
  const others = git?.changes?.filter(
    (change) => form === 'short' || change.path.endsWith('/') || !edited.some((path) => isAmong(path, [change])),
  );
  const write = (limit: number): string => {
    // Without a repository to ask, the log still knows what the session committed.
    const commits = (
      git?.commits ?? state.commits.toReversed().filter((commit) => !told().includes(commitLabel(commit)))
    ).slice(0, form === 'short' ? 1 : Math.min(5, Math.floor(limit / 100)));
    const listed = commits.map(commitLabel).join('; ');
    if (!git)
      return (
        listed &&
        `## Git\n- Its ${commits.length < state.commits.length ? 'other ' : ''}commits, latest first: ${listed}`
      );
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
    return [
      '## Git now',
      `- ${git.branch ? `Branch ${inline(git.branch, 100)}` : git.isDetached ? 'Detached HEAD' : 'The branch is not known'}${status}.`,
      git.operation &&
        `- A ${git.operation} is in progress${conflicts.length ? `, with conflicts in ${listSome(conflicts, 5)}` : ''}.`,
      !git.operation && conflicts.length > 0 && `- Conflicts in ${listSome(conflicts, 5)}.`,
      listed && `- Latest commit${commits.length > 1 ? 's' : ''}: ${listed}`,
      git.unmerged.length
        ? `- Branches with unmerged work: ${git.unmerged.map(({ name, subject }) => `${inline(name, 80)} (${quote(subject, 60)})`).join('; ')}`
        : '',
    ]
      .filter(Boolean)
      .join('\n');
  };
  return {
    share: form === 'short' ? 0.16 : 0.1,
    render: (room) => shrink(room, measure, form === 'short' ? 140 : 750, write),
  };
}

export function sessionsSection(input: BriefingInput): Section {
  const { running, earlier, otherNotes, now, form } = input;
  const runningLine = (summary: SessionSummary): string =>
    `Running in another terminal: ${shortId(summary.id)}${
      summary.files.length
        ? `, ${summary.progress?.idle ? 'between turns after ' : ''}editing ${listSome(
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
    share: form === 'short' ? 0.2 : 0.1,
    lines: () => [...running.map(runningLine), ...notes, ...(form === 'short' ? [] : earlier.map(earlierLine))],
    rest: 'history',
  });
}

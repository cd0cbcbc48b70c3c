import { briefingInputFor } from '../briefing/gather.ts';
import { asOfFetch, datedStanding } from '../briefing/standing.ts';
import { messageOf } from '../errors.ts';
import { putInSessionFile } from '../facts/session-md.ts';
import type { Verdict } from '../handoff/guard.ts';
import { pendingRequest } from '../handoff/request.ts';
import type { SpecSummary } from '../specs/spec.ts';
import { callsToday } from '../store/curator-calls.ts';
import type { Project } from '../store/project.ts';
import { openStore } from '../store/store.ts';
import type { AreaFolder } from '../store/stored-files.ts';
import { memoryOf, sizeOfFolder } from '../store/stored-files.ts';
import { MEGABYTE } from '../system/files.ts';
import { count, listSome, shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { ago, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { callerSession, resolveSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';
import { listNextSteps, noteTexts } from '../work/state.ts';
import { defineCommand } from './define.ts';
import { gauge, specProgress } from './gauge.ts';
import { measureContext } from './handoff/context.ts';
import { type HistoryEntry, toHistoryEntry } from './history.ts';
import { listRules } from './rules.ts';
import { listSpecs } from './spec/edit.ts';

export interface Status {
  project: string;
  root: string;
  session: HistoryEntry | null;
  /** What the work is called, and how its branch stands. */
  work: { name: string; standing: string | null } | null;
  next: string[];
  blockers: string[];
  rules: string[];
  /** Those for the repository, learned ones included, or for all projects. */
  lastingRules: string[];
  failing: string[];
  specs: SpecSummary[];
  decisions: number;
  running: string[];
  context: Verdict | null;
  rolloverPending: boolean;
  /** What is stored for this work tree and its repository. */
  store: { sessions: number; bytes: number };
  /** Over the last 24 hours and all projects. Null if it is off and has made no call. */
  curator: { calls: number; characters: number } | null;
}

function measureStore(project: Project): Status['store'] {
  const places: AreaFolder[] = [
    memoryOf(project),
    { area: 'repository', folder: openStore(project).folder },
    { area: 'project', folder: project.own },
  ];
  return {
    sessions: openIndex(project).sessions.filter(({ size }) => size).length,
    bytes: places.reduce((sum, { folder }) => sum + sizeOfFolder(folder.path), 0),
  };
}

export function status(context: CommandContext): Status {
  const { project } = context;
  const session = resolveSession(context, 'read');
  if (session && !context.named && session.project === project) {
    try {
      putInSessionFile(session);
    } catch (error) {
      project.warn(`SESSION.md still shows other work: ${messageOf(error)}`);
    }
  }
  const { state, decisions, running, name, git } = briefingInputFor(context, session);
  const rules = listRules(context, state);
  const standing = git?.isItsBranch ? git.standing : git?.left?.standing;
  const calls = callsToday();
  const characters = calls.reduce((sum, call) => sum + call.characters, 0);
  return {
    project: project.name,
    root: project.root,
    session: session ? toHistoryEntry(state) : null,
    work: name
      ? {
          name,
          standing:
            (standing && datedStanding(standing, state.pullRequests, asOfFetch(git?.fetchedAt, Date.now()))) || null,
        }
      : null,
    next: listNextSteps(state),
    blockers: noteTexts(state, 'blocker'),
    rules: rules.filter(({ scope }) => scope === 'work').map(({ text }) => text),
    lastingRules: rules.filter(({ scope }) => scope !== 'work').map(({ text }) => text),
    failing: state.failures.map(({ command }) => command),
    specs: listSpecs(context, false),
    decisions: decisions.length,
    running: running.map(({ id }) => id),
    context: measureContext(context, callerSession(context, 'read')?.state ?? state) ?? null,
    rolloverPending: pendingRequest(project) !== undefined,
    store: measureStore(project),
    curator: project.settings.curator || calls.length ? { calls: calls.length, characters } : null,
  };
}

const formatSize = (bytes: number): string =>
  bytes < MEGABYTE ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / MEGABYTE).toFixed(1)} MB`;

function statusText({
  project,
  root,
  session,
  work,
  next,
  blockers,
  rules,
  lastingRules,
  failing,
  specs,
  decisions,
  running,
  context,
  rolloverPending,
  curator,
  store,
}: Status): string {
  const rows = (label: string, values: string[], most: number): string[] =>
    [...values.slice(0, most), ...(values.length > most ? [`… ${values.length - most} more in --json`] : [])].map(
      (value, i) => `${(i ? '' : label).padEnd(10)}${value}`,
    );
  const short = (texts: string[]): string[] => texts.map((text) => inline(text, 100));
  const ruleCount = rules.length + lastingRules.length;
  const about =
    session &&
    `${shortId(session.id)}, ${session.state}, ${ago(parseTime(session.lastActive), Date.now())}${session.branch ? `, on ${inline(session.branch)}` : ''}`;
  return [
    `# ${project} (${root})`,
    ...rows(
      'Task',
      [
        session
          ? inline(session.task, 100)
          : store.sessions
            ? 'None is in progress. `view` and `history` show the earlier sessions.'
            : `${ruleCount || decisions ? 'No session' : 'Nothing'} is remembered here yet.`,
      ],
      1,
    ),
    ...rows('Session', about ? [about] : [], 1),
    ...rows('Standing', work?.standing ? [work.standing] : [], 1),
    ...rows('Opened', session?.pullRequests.map(({ url }) => inline(url, 200)).reverse() ?? [], 3),
    ...rows('Next', short(next), 5),
    ...rows('Blocked', short(blockers), 2),
    ...rows('Failing', short(failing), 2),
    ...rows('Files', session?.files.length ? [listSome(short(session.files), 3)] : [], 1),
    ...rows('Specs', specs.map(specProgress), 4),
    ...rows('Rules', ruleCount ? [count(ruleCount, 'rule')] : [], 1),
    ...rows('Pinned', decisions ? [count(decisions, 'decision')] : [], 1),
    ...rows('Running', running.length ? [listSome(running.map(shortId), 4)] : [], 1),
    ...rows('Context', context && context.ratio !== null ? [`${gauge(context.ratio)}  ${context.status}`] : [], 1),
    ...rows(
      'Curator',
      curator ? [`${count(curator.calls, 'call')} and ${curator.characters} characters sent in 24 hours`] : [],
      1,
    ),
    ...rows('Rollover', rolloverPending ? ['waiting for a fresh session'] : [], 1),
    ...rows('Stored', store.bytes ? [`${count(store.sessions, 'session')}, ${formatSize(store.bytes)}`] : [], 1),
  ].join('\n');
}

export const statusCommand = defineCommand({
  usage: 'status',
  description: 'Show the task, next steps, specs and context on one screen',
  example: 'status',
  run({ context }) {
    const data = status(context);
    return { data, text: statusText(data) };
  },
});

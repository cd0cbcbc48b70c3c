import { commandLine } from '../briefing/checks.ts';
import { withoutObsoleteNotes } from '../briefing/curator/curation.ts';
import { isAmong } from '../briefing/files.ts';
import { asOfFetch, datedStanding } from '../briefing/standing.ts';
import { isFailedCheck } from '../checks/failures.ts';
import { activeDecisions, type Decision } from '../facts/decision.ts';
import { decisionFacts } from '../facts/pinned.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import type { ItemKind, Run } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { clip } from '../text/clip.ts';
import { plain } from '../text/plain.ts';
import { fromRoot } from './drift.ts';
import { withoutPastes } from './own-text.ts';
import { isWorkBranch, type Piece, pieceOf, workState } from './pieces.ts';
import { findGoal, findOpening, sessionTitle, shortTitle } from './requests.ts';
import { openIndex } from './session-index.ts';
import { standingOf } from './standing.ts';
import { branchOf, memberId, openTasks, type PullRequest, type State } from './state.ts';

/** What a piece of work came to, for someone who was not there. Of the conversation it has only the goal. */
export interface WriteUp {
  title: string;
  goal: string;
  branch: string | null;
  standing: string | null;
  pullRequests: PullRequest[];
  decisions: { decision: string; why: string | null; rejected: string[] }[];
  deadEnds: string[];
  /** The oldest first. */
  commits: { sha: string; subject: string }[];
  /** Each check's last run. It is `stale` if files were edited after that. */
  checks: { command: string; passed: boolean; stale: boolean }[];
  left: string[];
  uncommitted: string[];
}

const MOST_COMMITS = 100;
const MOST_CHECKS = 8;

const notesOf = ({ notes }: State, kind: ItemKind): string[] =>
  notes
    .filter((note) => note.kind === kind && note.liftedAt === undefined)
    .map(({ text, source }) => (source === 'summary' ? `${text} (from a model's summary)` : text));

/** A decision that an earlier release pinned does not say in which work, so it counts for the sessions that ran then. */
function pinnedIn(project: Project, members: State[]): Decision[] {
  const ids = members.map(memberId);
  const made = decisionFacts(factLog(project)).filter(({ work, at }) =>
    work ? ids.includes(work) : members.some(({ startedAt, lastAt }) => startedAt <= at && at <= lastAt),
  );
  return activeDecisions(allDecisions(project)).filter(({ id }) => made.some(({ pinned }) => pinned?.id === id));
}

/** Git knows what was committed by hand, amended or rebased. The logs know what a merge has made part of the default branch. */
function listCommits(project: Project, piece: Piece | undefined, members: State[]): WriteUp['commits'] {
  const { tip, base, fork } = (piece && standingOf(piece, true)?.commits) ?? {};
  const own = fork ? project.git.commits(MOST_COMMITS, `${base}..${tip}`)?.reverse() : undefined;
  const logged = members.flatMap(({ commits }) => commits).sort((a, b) => a.at - b.at);
  const commits = own?.length ? own : logged.slice(-MOST_COMMITS);
  // A fork's log repeats what its first session did.
  return [...new Map(commits.map(({ sha, subject }) => [sha + subject, { sha: sha.slice(0, 7), subject }])).values()];
}

function listChecks(state: State, members: State[]): WriteUp['checks'] {
  const editedAt = Math.max(0, ...members.map(({ files }) => files.at(-1)?.at ?? 0));
  const describe = (owner: State, run: Run, passed: boolean) => ({
    at: run.at,
    command: commandLine(owner, { ...run, by: run.by === 'hook' ? run.by : undefined }, 160),
    passed,
    stale: editedAt > run.at,
  });
  const runs = [
    ...members.flatMap((member) => member.passes.map((run) => describe(member, run, true))),
    ...state.failures.filter((run) => isFailedCheck(state, run)).map((run) => describe(state, run, false)),
  ].sort((a, b) => b.at - a.at);
  const latest = runs.filter((run, i) => runs.findIndex(({ command }) => command === run.command) === i);
  return latest
    .sort((a, b) => Number(a.passed) - Number(b.passed))
    .slice(0, MOST_CHECKS)
    .map(({ at: _at, ...check }) => check);
}

const listLeft = (state: State): string[] => [
  ...notesOf(state, 'blocker').map((text) => `Blocked: ${text}`),
  ...new Set([...notesOf(state, 'next'), ...openTasks(state).map(({ text }) => text)]),
];

function listUncommitted({ project }: Session, piece: Piece | undefined): string[] {
  const isCheckedOut = piece?.head.place.root && piece.branch === project.position().branch;
  const changes = isCheckedOut ? project.git.changes()?.map(({ path }) => ({ path: fromRoot(project, path) })) : [];
  return piece?.summary.files.filter((path) => isAmong(path, changes ?? [])) ?? [];
}

/** The write-up of the piece that a session is in. An imported session is in none, and stands for itself. */
export function writeUp(given: Session): WriteUp {
  const piece = pieceOf(given);
  const index = openIndex(given.project);
  const session = piece ? index.load(piece.head) : given;
  const { project } = session;
  const state = withoutObsoleteNotes(workState(project, session));
  const members = piece?.members.toReversed().map((row) => index.load(row).latest) ?? [state];
  const opening = findOpening(state.messages)?.text;
  const goal = findGoal(state)?.text ?? (opening && (withoutPastes(opening) || opening)) ?? sessionTitle(state);
  const standing = piece && standingOf(piece, true);
  const pinned = pinnedIn(project, members);
  // The patterns may have grown since the text was stored, and git's was never stored.
  const clean = (text: string): string => plain(project.redact(text)).replaceAll(`${project.root}/`, '').trim();
  const branch = piece?.ownBranch ?? branchOf(state);
  const commits = listCommits(project, piece, members);
  const title = state.pullRequests.at(-1)?.title ?? state.earlierTitle ?? state.title ?? commits[0]?.subject;
  return {
    title: clean(title ?? shortTitle(sessionTitle(state))),
    goal: clip(clean(goal), 1000),
    branch: isWorkBranch(project, branch) ? clean(branch) : null,
    standing: (standing && clean(datedStanding(standing, state.pullRequests, asOfFetch(undefined, 0)))) || null,
    pullRequests: state.pullRequests.map(({ number, url, title }) => ({
      number,
      url: clean(url),
      title: title && clean(title),
    })),
    decisions: [
      ...pinned.map(({ decision, rationale, alternatives }) => ({
        decision: clean(decision),
        why: clean(rationale) || null,
        rejected: alternatives.map(clean),
      })),
      ...notesOf(state, 'decision')
        .filter((text) => !pinned.some(({ decision }) => text.startsWith(decision)))
        .map((text) => ({ decision: clean(text), why: null, rejected: [] })),
    ],
    deadEnds: notesOf(state, 'dead-end').map(clean),
    commits: commits.map(({ sha, subject }) => ({ sha, subject: clean(subject) })),
    checks: listChecks(state, members).map((check) => ({ ...check, command: clean(check.command) })),
    left: listLeft(state).map(clean),
    uncommitted: listUncommitted(session, piece).map(clean),
  };
}

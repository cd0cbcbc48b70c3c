import { asOfFetch, pullRequestLabels, standingText } from '../briefing/standing.ts';
import { Failure, UsageError } from '../errors.ts';
import { retraction } from '../facts/fact.ts';
import type { BranchStanding } from '../git/standing.ts';
import { SessionId } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import { findWork, listCurrentPieces, readPullRequest } from '../search/find-work.ts';
import { openBranches } from '../store/branches.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { tryParse } from '../system/json.ts';
import { inline, quote } from '../text/plain.ts';
import { ago, iso, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { describePieces } from '../work/names.ts';
import type { Piece } from '../work/pieces.ts';
import { findSession } from '../work/resolve.ts';
import { openIndex, openMember } from '../work/session-index.ts';
import { isOpen } from '../work/standing.ts';
import type { PullRequest } from '../work/state.ts';
import { defineCommand } from './define.ts';
import { flag } from './options.ts';

export interface ListedStanding
  extends Pick<BranchStanding, 'merged' | 'ahead' | 'behind' | 'remote' | 'unpushed' | 'unpulled'> {
  /** All of it in a few words. */
  text: string;
  base: string | null;
  upstream: string | null;
  gone: boolean;
  fetchedAt: string | null;
}

export interface ListedWork {
  name: string;
  branch: string | null;
  goal: string;
  next: string | null;
  lastAt: string;
  /** The ids of its sessions, the oldest first. */
  sessions: string[];
  open: boolean;
  workTree: string;
  /** Null on a default branch, after 30 idle days, and where git gives no answer. */
  standing: ListedStanding | null;
  /** The oldest first. */
  pullRequests: PullRequest[];
  /** How its last reply begins. Null if the last turn was cut short, or there was none. */
  stopped: string | null;
  /** The request that it was in the middle of. */
  unanswered: string | null;
}

function toListedStanding(standing: BranchStanding, requests: PullRequest[], fetchedAt?: number): ListedStanding {
  const { merged, ahead, behind, remote, unpushed, unpulled, base = null, upstream = null, isGone: gone } = standing;
  const counts = { base, merged, ahead, behind, gone, remote, upstream, unpushed, unpulled };
  return { text: standingText(standing, requests), ...counts, fetchedAt: fetchedAt ? iso(fetchedAt) : null };
}

export function toListed(pieces: Piece[], reader: Project, isPieceOpen: (piece: Piece) => boolean): ListedWork[] {
  const described = describePieces(pieces, reader);
  const fetchedAt = described.some(({ standing }) => standing) ? openBranches(reader)?.fetchedAt : undefined;
  return pieces.map((piece, i) => {
    const { name = '', goal = '', next = null, workTree = reader.root, branch = null, standing } = described[i] ?? {};
    const { lastAt, sessions, head } = piece;
    const { pullRequests, lastWords = null, latestRequest = null } = piece.summary;
    return {
      ...{ name, branch, goal, next, lastAt: iso(lastAt), sessions, open: isPieceOpen(piece), workTree },
      standing: standing ? toListedStanding(standing, pullRequests, fetchedAt) : null,
      pullRequests,
      stopped: lastWords,
      unanswered: head.idle ? null : latestRequest,
    };
  });
}

/** The open pieces of work in the repository's work trees, or all, the latest first. */
function listWork({ project }: CommandContext, all = false): ListedWork[] {
  const listed = toListed(
    listCurrentPieces(project).filter((piece) => all || isOpen(piece)),
    project,
    isOpen,
  );
  openIndex(project).save();
  return listed;
}

function workLines(work: ListedWork, root: string): string[] {
  const { name, branch, goal, next, lastAt, workTree, open, standing, pullRequests, stopped, unanswered } = work;
  const facts = [
    branch && branch !== name && `on ${inline(branch, 60)}`,
    workTree !== root && `in ${inline(workTree, 200)}`,
    ago(parseTime(lastAt), Date.now()),
  ];
  const details = [
    [pullRequestLabels(pullRequests), standing?.text].filter(Boolean).join('; '),
    open &&
      (unanswered
        ? `Stopped in the middle of: ${quote(unanswered, 160)}`
        : stopped && !next && `Stopped at: ${quote(stopped)}`),
    next && `Next: ${quote(next, 160)}`,
  ];
  return [
    `${name} (${facts.filter(Boolean).join(', ')}): ${quote(goal, 160)}${open ? '' : ' [finished]'}`,
    ...details.filter(Boolean).map((line) => `  ${line}`),
  ];
}

function renderWork(listed: ListedWork[], root: string): string[] {
  const fetched = listed.find(({ standing }) => standing && standing.remote !== 'no-remote')?.standing;
  const note = fetched ? [`Branches are ${asOfFetch(parseTime(fetched.fetchedAt ?? ''), Date.now())}.`] : [];
  return [...listed.flatMap((work) => workLines(work, root)), ...note];
}

/** A session by its id, or else a piece of work. */
export function findSessionOrWork(context: CommandContext, query: string): Session | Piece {
  const { project, command } = context;
  const byId = (): Session | undefined =>
    tryParse(SessionId, query) ? findSession(context, query, 'read') : undefined;
  const number = readPullRequest(query);
  const imported = (): Session | undefined => {
    const row = openIndex(project).rows.find(
      ({ place, pulls }) => place.kind === 'imported' && pulls?.includes(number ?? 0),
    );
    return row && openMember(project, row.member);
  };
  // A word such as "add", or a pull request's number, may also be how an id begins.
  const found = (/\d/.test(query) && !number ? byId() : undefined) ?? findWork(project, query) ?? imported() ?? byId();
  if (found) return found;
  throw new Failure(
    `There is no session "${inline(query, 80)}" in ${project.root}, and no such work. \`${command} work --all\` and \`${command} history\` list them.`,
  );
}

function closeWork({ project, command }: CommandContext, query: string): ListedWork {
  const piece = findWork(project, query, 'exactly');
  const [listed] = toListed(piece ? [piece] : [], project, () => false);
  if (!piece || !listed)
    throw new Failure(`No piece of work is called "${inline(query, 80)}". \`${command} work\` lists them.`);
  const members = piece.members.map(({ member }) => member);
  factLog(project).add([retraction('closed', members, { at: Math.max(Date.now(), piece.summary.changedAt) })]);
  return listed;
}

export const workCommand = defineCommand({
  usage: 'work [done] [name...]',
  description: 'List the open pieces of work; `work done <name>` closes one',
  example: 'work done coupon-codes',
  options: { all: flag('finished ones too') },
  run({ context, args: [verb, ...name], options: { all } }) {
    if (verb === undefined) {
      const data = listWork(context, all);
      return { data, text: renderWork(data, context.project.root).join('\n') || `No ${all ? '' : 'open '}work.` };
    }
    if (verb !== 'done' || !name.length) throw new UsageError('Give `work` alone, or `work done <name>`.');
    const data = closeWork(context, name.join(' '));
    return { data, text: `Closed ${data.name}: ${quote(data.goal, 160)}` };
  },
});

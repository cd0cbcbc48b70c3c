import { workLine } from '../briefing/other-work.ts';
import { Failure, UsageError } from '../errors.ts';
import { overrideLog } from '../facts/overrides.ts';
import { SessionId } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import type { Project } from '../store/project.ts';
import { tryParse } from '../system/json.ts';
import { coverage } from '../text/overlap.ts';
import { inline, quote } from '../text/plain.ts';
import { iso, parseTime } from '../text/time.ts';
import { contentWords } from '../text/words.ts';
import { listAllPieces } from '../work/all-pieces.ts';
import type { CommandContext } from '../work/caller.ts';
import type { Piece } from '../work/pieces.ts';
import { findSession } from '../work/resolve.ts';
import type { PlacedPiece } from '../work/standing.ts';
import { isOpen, toOtherWork } from '../work/standing.ts';
import { defineCommand } from './define.ts';
import { flag } from './options.ts';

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
}

const toListed = (piece: PlacedPiece, open: boolean): ListedWork => ({
  name: piece.name,
  branch: piece.branch ?? null,
  goal: piece.goal,
  next: piece.next ?? null,
  lastAt: iso(piece.lastAt),
  sessions: piece.sessions,
  open,
  workTree: piece.project.root,
});

/** The open pieces of work in the repository's work trees, or all, the latest first. */
export const listWork = ({ project }: CommandContext, all = false): ListedWork[] =>
  listAllPieces(project, all)
    .map((piece) => toListed(piece, isOpen(piece)))
    .filter(({ open }) => open || all);

export const renderWork = (listed: ListedWork[], root: string): string[] =>
  listed.map(({ name, branch, goal, next, lastAt, workTree, open }) => {
    const work = { name, goal, branch: branch ?? undefined, next: next ?? undefined, lastAt: parseTime(lastAt) };
    return (
      workLine({ ...work, workTree: workTree === root ? undefined : workTree }, Date.now(), 160) +
      (open ? '' : ' [finished]')
    );
  });

/** The piece that has this name, this branch or these words. An open one comes before a finished one. */
function findPiece(pieces: PlacedPiece[], query: string, share: number): PlacedPiece | undefined {
  const about = ({ name, branch, head }: Piece): string =>
    [name, branch, head.title, ...(head.progress?.steps ?? [])].join('\n');
  const tests: ((piece: Piece) => boolean)[] = [
    ({ name }) => name === query.toLowerCase(),
    ({ branch }) => branch === query,
    (piece) => coverage(query, about(piece)) === 1,
    (piece) => contentWords(query).length > 1 && coverage(query, about(piece)) >= share,
  ];
  const fitting = tests.map((test) => pieces.filter(test)).find((found) => found.length) ?? [];
  const open = fitting.length > 1 ? fitting.filter(isOpen) : [];
  const matches = open.length ? open : fitting;
  if (matches.length < 2) return matches[0];
  const lines = matches
    .slice(0, 10)
    .map((piece) => `\n  ${workLine(toOtherWork(piece, piece.project), Date.now(), 80)}`);
  throw new Failure(`"${inline(query, 80)}" fits ${matches.length} pieces of work. Name one of them:${lines.join('')}`);
}

/** The same among all the repository's pieces, old ones last. A piece needs at least `share` of the words. */
export const findWork = (project: Project, query: string, share = 0.5): PlacedPiece | undefined =>
  findPiece(listAllPieces(project), query, share) ?? findPiece(listAllPieces(project, true), query, share);

/** A session by its id, or else a piece of work. */
export function findSessionOrWork(context: CommandContext, query: string): Session | PlacedPiece {
  const { project, command } = context;
  const byId = (): Session | undefined =>
    tryParse(SessionId, query) ? findSession(context, query, 'read') : undefined;
  // A word such as "add" may also be how an id begins.
  const found = (/\d/.test(query) ? byId() : undefined) ?? findWork(project, query) ?? byId();
  if (found) return found;
  throw new Failure(
    `There is no session "${inline(query, 80)}" in ${project.root}, and no such work. \`${command} work --all\` and \`${command} history\` list them.`,
  );
}

export function closeWork({ project, command }: CommandContext, query: string): ListedWork {
  // A near match will do for reading, but closing hides work.
  const piece = findWork(project, query, 1);
  if (!piece) throw new Failure(`No piece of work is called "${inline(query, 80)}". \`${command} work\` lists them.`);
  overrideLog(piece.project).add({
    type: 'close',
    at: Math.max(Date.now(), piece.changedAt),
    sessions: piece.sessions,
  });
  return toListed(piece, false);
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

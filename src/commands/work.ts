import { workLine } from '../briefing/other-work.ts';
import { Failure, UsageError } from '../errors.ts';
import { retraction } from '../facts/fact.ts';
import { SessionId } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import { findWork, listCurrentPieces } from '../search/find-work.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { tryParse } from '../system/json.ts';
import { inline, quote } from '../text/plain.ts';
import { iso, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { describePieces } from '../work/names.ts';
import type { Piece } from '../work/pieces.ts';
import { findSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';
import { isOpen } from '../work/standing.ts';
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

function toListed(pieces: Piece[], reader: Project, isPieceOpen: (piece: Piece) => boolean): ListedWork[] {
  const described = describePieces(pieces, reader);
  return pieces.flatMap((piece, i) => {
    const { name = '', goal = '', next = null, workTree = reader.root } = described[i] ?? {};
    const { branch = null, lastAt, sessions } = piece;
    return [{ name, branch, goal, next, lastAt: iso(lastAt), sessions, open: isPieceOpen(piece), workTree }];
  });
}

/** The open pieces of work in the repository's work trees, or all, the latest first. */
export function listWork({ project }: CommandContext, all = false): ListedWork[] {
  const listed = toListed(
    listCurrentPieces(project).filter((piece) => all || isOpen(piece)),
    project,
    isOpen,
  );
  openIndex(project).save();
  return listed;
}

export const renderWork = (listed: ListedWork[], root: string): string[] =>
  listed.map(({ name, branch, goal, next, lastAt, workTree, open }) => {
    const work = { name, goal, branch: branch ?? undefined, next: next ?? undefined, lastAt: parseTime(lastAt) };
    return (
      workLine({ ...work, workTree: workTree === root ? undefined : workTree }, Date.now(), 160) +
      (open ? '' : ' [finished]')
    );
  });

/** A session by its id, or else a piece of work. */
export function findSessionOrWork(context: CommandContext, query: string): Session | Piece {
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

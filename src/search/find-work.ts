import { workLine } from '../briefing/other-work.ts';
import { Failure } from '../errors.ts';
import { openSession } from '../journal/open.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { siblingRoots } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { listShownAs } from '../store/shown-names.ts';
import { coverage } from '../text/overlap.ts';
import { inline } from '../text/plain.ts';
import { contentWords } from '../text/words.ts';
import { chooseWork } from '../work/choose.ts';
import { describePieces, namesOf } from '../work/names.ts';
import { listPieces, type Piece } from '../work/pieces.ts';
import { openIndex } from '../work/session-index.ts';
import { IDLE_LIMIT, isOpen } from '../work/standing.ts';

/** The pieces with real work, with sessions that run or have crashed as of their logs' ends. */
export function listCurrentPieces(project: Project): Piece[] {
  for (const root of [project.root, ...siblingRoots(project)])
    for (const { id } of listOpenSessions(root)) {
      const session = openSession(project.sibling(root), id, 'read');
      if (session?.latest.turn && !session.isWritten) chooseWork(session);
      if (session?.latest.turn) openIndex(project).note(session);
    }
  return listPieces(project).filter(({ head }) => head.real);
}

/** The number in `74`, `#74`, `PR 74` or a pull request's address. */
export function readPullRequest(query: string): number | undefined {
  const [, written, linked] =
    /^(?:[pm]r[ -]?)?[#!]?(\d{1,9})$|^https?:\/\/.*\/(?:pulls?|merge_requests|pull-requests)\/(\d+)/i.exec(query) ?? [];
  return Number(written ?? linked) || undefined;
}

/** One session may open pull requests of the same number in two repositories, which an address tells apart. */
function hasPullRequest({ members, summary }: Piece, query: string): boolean {
  if (query.includes('://'))
    return summary.pullRequests.some(({ url }) => `${query}/`.replace(/[#?]/, '/').startsWith(`${url}/`));
  const number = readPullRequest(query);
  return members.some(({ pulls }) => pulls?.includes(number ?? 0));
}

/**
 * The piece that has this name, this branch, this pull request or these words. An open one comes before a finished one, and a recent one
 * before an old one. Half of the words will do for reading, but closing hides work, so that needs them `exactly`.
 */
export function findWork(project: Project, query: string, how?: 'exactly'): Piece | undefined {
  const about = (piece: Piece): string =>
    [namesOf(piece)[0], piece.branch, piece.summary.title, piece.summary.hostTitle, ...piece.summary.steps].join('\n');
  const name = query.toLowerCase();
  const shown = listShownAs(project, name);
  const exactTests: ((piece: Piece) => boolean)[] = [
    (piece) => shown.some((member) => piece.has(member)),
    (piece) => namesOf(piece)[0] === name,
    ({ branch }) => branch === query,
    (piece) => namesOf(piece).includes(name),
    (piece) => hasPullRequest(piece, query),
  ];
  const wordTests: typeof exactTests = [
    (piece) => coverage(query, about(piece)) === 1,
    (piece) => !how && contentWords(query).length > 1 && coverage(query, about(piece)) >= 0.5,
  ];
  const all = listCurrentPieces(project);
  const recent = all.filter(({ lastAt }) => Date.now() - lastAt <= IDLE_LIMIT);
  // A number that happens to be in a goal is not a pull request's.
  const kinds = readPullRequest(query) ? [exactTests] : [exactTests, wordTests];
  const rounds = kinds.flatMap((tests) => [recent, all].map((pieces) => ({ tests, pieces })));
  for (const { tests, pieces } of rounds)
    for (const test of tests) {
      const fitting = pieces.filter(test);
      const open = fitting.length > 1 ? fitting.filter(isOpen) : [];
      const matches = open.length ? open : fitting;
      if (matches.length === 1) return matches[0];
      if (!matches.length) continue;
      const lines = describePieces(matches, project).map((work) => `\n  ${workLine(work, Date.now(), 80)}`);
      throw new Failure(
        `"${inline(query, 80)}" fits ${matches.length} pieces of work. Name one of them:${lines.slice(0, 10).join('')}`,
      );
    }
  return undefined;
}

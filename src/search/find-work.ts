import { workLine } from '../briefing/other-work.ts';
import { Failure } from '../errors.ts';
import { openSession } from '../journal/open.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { siblingRoots } from '../store/places.ts';
import type { Project } from '../store/project.ts';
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

/**
 * The piece that has this name, this branch or these words. An open one comes before a finished one, and a recent one
 * before an old one. Half of the words will do for reading, but closing hides work, so that needs them `exactly`.
 */
export function findWork(project: Project, query: string, how?: 'exactly'): Piece | undefined {
  const about = (piece: Piece): string =>
    [namesOf(piece)[0], piece.branch, piece.summary.title, ...piece.summary.steps].join('\n');
  const tests: ((piece: Piece) => boolean)[] = [
    (piece) => namesOf(piece).includes(query.toLowerCase()),
    ({ branch }) => branch === query,
    (piece) => coverage(query, about(piece)) === 1,
    (piece) => !how && contentWords(query).length > 1 && coverage(query, about(piece)) >= 0.5,
  ];
  const all = listCurrentPieces(project);
  const recent = all.filter(({ lastAt }) => Date.now() - lastAt <= IDLE_LIMIT);
  for (const pieces of [recent, all])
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

import { KINDS, SOURCES } from '../../briefing/labels.ts';
import { listCurrentPieces } from '../../search/find-work.ts';
import { unlessBroken } from '../../store/unless-broken.ts';
import { shortId } from '../../text/clip.ts';
import type { PageWork } from '../../view/data.ts';
import type { CommandContext } from '../../work/caller.ts';
import type { Piece } from '../../work/pieces.ts';
import { type ListedWork, listWork } from '../work.ts';
import { commandLine } from './line.ts';

const MOST_PIECES = 100;

function toPageWork(piece: Piece, { name, goal, open, branch, next }: ListedWork): PageWork {
  const { notes, failures } = piece.state;
  return {
    name,
    goal,
    isOpen: open,
    branch: branch ?? undefined,
    standing: [],
    lastAt: piece.lastAt,
    next: next ?? undefined,
    failing: failures.map(({ command }) => command),
    notes: notes.map(({ id, kind, text, source, at }) => ({
      kind: KINDS[kind],
      text,
      source: [SOURCES[source]],
      at,
      forget: commandLine('forget', id, '--session', shortId(piece.head.id)),
    })),
    files: piece.summary.files,
    sessions: piece.sessions.map(shortId).reverse(),
    resume: commandLine('resume', name),
    close: open ? commandLine('work', 'done', name) : undefined,
  };
}

/** The open pieces of work, and then the latest finished ones. */
export function gatherWork(context: CommandContext): { shown: PageWork[]; leftOut?: string } {
  const { project } = context;
  const listed = listWork(context, true).sort((a, b) => Number(b.open) - Number(a.open));
  const pieces = new Map(listCurrentPieces(project).map((piece) => [`${piece.sessions} ${piece.lastAt}`, piece]));
  const shown = listed.slice(0, MOST_PIECES).flatMap((work) => {
    const piece = pieces.get(`${work.sessions} ${Date.parse(work.lastAt)}`);
    return piece ? unlessBroken(project, () => toPageWork(piece, work)) : [];
  });
  const leftOut = `The page has ${MOST_PIECES} of ${listed.length} pieces of work, the open ones first. \`work --all\` lists them all.`;
  return { shown, leftOut: listed.length > MOST_PIECES ? leftOut : undefined };
}

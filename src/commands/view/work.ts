import { KINDS, SOURCES } from '../../briefing/labels.ts';
import { asOfFetch, pullRequestLabel } from '../../briefing/standing.ts';
import { listCurrentPieces } from '../../search/find-work.ts';
import { unlessBroken } from '../../store/unless-broken.ts';
import { shortId } from '../../text/clip.ts';
import { parseTime } from '../../text/time.ts';
import type { PageWork } from '../../view/data.ts';
import type { CommandContext } from '../../work/caller.ts';
import type { Piece } from '../../work/pieces.ts';
import { isOpen } from '../../work/standing.ts';
import { type ListedWork, toListed } from '../work.ts';
import { commandLine } from './line.ts';

const MOST_PIECES = 100;

function describeStanding({ standing }: ListedWork): string | undefined {
  if (!standing?.text || standing.remote === 'no-remote') return standing?.text;
  return `${standing.text} (${asOfFetch(parseTime(standing.fetchedAt ?? ''), Date.now())})`;
}

function toPageWork(piece: Piece, listed: ListedWork): PageWork {
  const { name, goal, open, branch, next, pullRequests, stopped, unanswered } = listed;
  const { notes, failures } = piece.state;
  return {
    name,
    goal,
    isOpen: open,
    branch: branch ?? undefined,
    standing: describeStanding(listed),
    pullRequests: pullRequests.map((request) => `${pullRequestLabel(request)} ${request.title ?? request.url}`),
    stopped: (open && (unanswered ? `In the middle of "${unanswered}"` : stopped)) || undefined,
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
  const all = listCurrentPieces(project);
  const open = new Set(all.filter(isOpen));
  const pieces = [...new Set([...open, ...all])].slice(0, MOST_PIECES);
  const shown = toListed(pieces, project, (piece) => open.has(piece)).flatMap((listed, i) => {
    const piece = pieces[i];
    return piece ? unlessBroken(project, () => toPageWork(piece, listed)) : [];
  });
  const leftOut = `The page has ${MOST_PIECES} of ${all.length} pieces of work, the open ones first. \`work --all\` lists them all.`;
  return { shown, leftOut: all.length > MOST_PIECES ? leftOut : undefined };
}

import { basename, posix, relative, resolve } from 'node:path';
import { parseCommand } from '../checks/steps.ts';
import { UsageError } from '../errors.ts';
import { splitFileNote } from '../facts/notes.ts';
import { sync } from '../journal/catch-up.ts';
import type { EventOf } from '../journal/events.ts';
import type { Placed } from '../journal/placed.ts';
import { placeEvents, resultsIn } from '../journal/placed.ts';
import type { Session } from '../journal/session.ts';
import { readSearchIndex } from '../search/index-file.ts';
import { countFitting } from '../search/query.ts';
import type { Filter } from '../search/ranking.ts';
import type { Reach } from '../search/reach.ts';
import { listRowsInReach, matchOpen } from '../search/reach.ts';
import { termsOf } from '../search/terms.ts';
import { realPath, tryStat, withSlashes } from '../system/files.ts';
import { excerpt } from '../text/excerpt.ts';
import { isWithin, readPeriod } from '../text/period.ts';
import { inline } from '../text/plain.ts';
import { closingQuestion, splitSentences } from '../text/sentences.ts';
import { formatLocalMinute, iso, parseTime } from '../text/time.ts';
import { contentWords } from '../text/words.ts';
import { isBare } from '../work/answers.ts';
import type { CommandContext } from '../work/caller.ts';
import { relativePath } from '../work/files.ts';
import { withoutOwnText } from '../work/own-text.ts';
import { openIndex } from '../work/session-index.ts';
import { turnCommand } from './log.ts';
import { readQuery } from './read-query.ts';
/** One turn's change to a file. */
export interface FileChange {
  date: string;
  session: string;
  turn: number;
  workTree: string | null;
  path: string;
  request: string | null;
  /** A note on the file, or else what the agent said about the change. */
  reason: string | null;
}

function editedPaths({ event }: Placed, results: Map<string, EventOf<'result'>>, roots: string[]): string[] {
  if (event.type === 'edit') return [event.path];
  if (event.type !== 'call' || results.get(event.id)?.outcome !== 'ok') return [];
  if (event.tool !== 'command') return event.tool === 'edit' ? [event.text] : [];
  return parseCommand(event.text, relativePath(roots, event.cwd ?? '.')).flatMap(({ writes, removes }) => [
    ...writes,
    ...removes,
  ]);
}

/** A saved note on the file; else the agent's sentences that name it; else its words just before, or after. */
function findReason(turn: Placed[], edit: Placed, path: string): string | undefined {
  const notes = turn.flatMap(({ event }) => (event.type === 'save' ? event.items : []));
  const note = notes.findLast(({ kind, text }) => kind === 'file' && splitFileNote(text).path === path);
  const said = (part: Placed[]): string[] =>
    part.flatMap(({ event }) =>
      event.type === 'reply' ? [event.text] : event.type === 'stop' ? (event.reply ?? []) : [],
    );
  const before = said(turn.slice(0, turn.indexOf(edit))).at(-1);
  const after = said(turn.slice(turn.indexOf(edit))).at(-1);
  const naming = splitSentences(after ?? '').filter((sentence) => sentence.includes(basename(path)));
  return (
    note?.text ??
    ([
      before && excerpt(before, 300, 0),
      ...(naming.length ? naming.slice(0, 2) : before || !after ? [] : [excerpt(after, 300, 0)]),
    ]
      .filter(Boolean)
      .join('\n') ||
      undefined)
  );
}

/** A turn's request. A bare "yes" says nothing, so it comes with the question before it, or gives way to the request before. */
function findRequest(placed: Placed[], turn: number): { text: string; at: number } | undefined {
  const events = placed.filter((each) => each.turn <= turn).map(({ event }) => event);
  const prompts = events.flatMap((event) => (event.type === 'person' && event.via === 'prompt' ? [event] : []));
  const last = prompts.at(-1);
  const replies = placed.flatMap(({ event, turn: said }) =>
    said === turn - 1 && event.type === 'reply' ? [event.text] : [],
  );
  const asked = last && isBare(last.text) && closingQuestion(replies.at(-1) ?? '');
  if (last && asked && contentWords(asked).length > 3) return { text: `${last.text} (to: ${asked})`, at: last.at };
  const prompt = prompts.findLast(({ text }) => !isBare(text)) ?? last;
  return prompt && { text: withoutOwnText(prompt.text), at: prompt.at };
}

function changesIn(session: Session, isMeant: (path: string) => boolean, filter: Filter): FileChange[] {
  const { roots } = session.state;
  const placed = placeEvents(session.events());
  const results = resultsIn(placed);

  const changes = new Map<string, FileChange>();
  for (const each of placed) {
    const { event, turn, branch } = each;
    if (!isWithin(filter, event.at) || (filter.branch ?? branch) !== branch) continue;
    for (const path of editedPaths(each, results, roots)
      .map((edited) => relativePath(roots, edited))
      .filter(isMeant)) {
      if (changes.has(`${turn} ${path}`)) continue;
      const request = findRequest(placed, turn);
      const shown = (text = ''): string | null => inline(text, 400) || null;
      changes.set(`${turn} ${path}`, {
        date: iso(event.at),
        session: session.id,
        turn,
        workTree: roots[0] ?? null,
        path,
        request: shown(request?.text),
        reason: shown(
          findReason(
            placed.filter((other) => other.turn === turn),
            each,
            path,
          ),
        ),
      });
    }
  }
  return [...changes.values()];
}

/** The changes to a file or a folder, the latest first. A path is from the working folder, or the end of one. */
export function fileHistory(
  context: CommandContext,
  file: string,
  query: string,
  { limit = 20, ...reach }: Reach & { limit?: number },
): FileChange[] {
  const given = posix
    .normalize(file.replaceAll('\\', '/'))
    .normalize('NFC')
    .replace(/(?<=.)\/$/, '');
  if (!file.trim()) throw new UsageError('Give the path of a file.');
  const fromRoot = withSlashes(relative(context.project.root, realPath(resolve(given))));
  const isMeant = (edited: string): boolean => {
    const path = edited.normalize('NFC');
    return (
      `${path}/`.startsWith(`${fromRoot}/`) ||
      (!tryStat(given) && `/${path}/`.includes(`/${given.replace(/^\//, '')}/`))
    );
  };
  const filter = { ...readPeriod(reach, Date.now()), branch: reach.branch };
  const sought = query.trim() ? readQuery(query) : [];
  const hasWords = ({ request, reason }: FileChange): boolean =>
    countFitting(sought, termsOf(`${request} ${reason}`)) * 2 >= sought.length;
  const needle = termsOf(basename(given)).trim().split(' ')[0] ?? '';
  const isOpen = matchOpen();
  const changes: FileChange[] = [];
  for (const { tree, row, lastAt } of listRowsInReach(context.project, reach)) {
    const session = openIndex(tree).sessionOf(row);
    if (lastAt < filter.since || (changes.length >= limit && lastAt < parseTime(changes[limit - 1]?.date))) break;
    if (!isOpen(session) && !readSearchIndex(session).includes(needle)) continue;
    changes.push(...changesIn(sync(session.copy().load()), isMeant, filter).filter(hasWords));
    changes.sort((a, b) => b.date.localeCompare(a.date));
  }
  return changes.slice(0, limit);
}

export function renderChanges(context: CommandContext, changes: FileChange[]): string {
  const lines = changes.flatMap((change) => [
    `${formatLocalMinute(parseTime(change.date))}  ${inline(change.path)}${change.workTree && change.workTree !== context.project.root ? `  in ${inline(change.workTree)}` : ''}`,
    ...(change.request ? [`    Asked: "${change.request}"`] : []),
    ...(change.reason ? [`    Why: "${change.reason}"`] : []),
    `    ${turnCommand(context)(change)}`,
  ]);
  return lines.join('\n') || 'No session has changed that file.';
}

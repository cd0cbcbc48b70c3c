import { basename, posix, relative, resolve } from 'node:path';
import { parseCommand } from '../checks/steps.ts';
import { UsageError } from '../errors.ts';
import { splitFileNote } from '../facts/notes.ts';
import { sync } from '../journal/catch-up.ts';
import type { Session } from '../journal/session.ts';
import { type Act, readTurns, type Turn } from '../journal/turns.ts';
import { fromCache } from '../search/index-file.ts';
import { isMost, parseQuery, shareIn } from '../search/query.ts';
import type { Filter, Reach } from '../search/reach.ts';
import { listRowsInReach, matchOpen, passes, readFilter } from '../search/reach.ts';
import { termsOf } from '../search/terms.ts';
import { realPath, tryStat, withSlashes } from '../system/files.ts';
import { excerpt } from '../text/excerpt.ts';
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

function editedPaths(act: Act): string[] {
  if (act.kind === 'edit' && act.outcome === 'ok') return [act.text];
  if (act.kind !== 'command' || act.outcome !== 'ok') return [];
  return parseCommand(act.text, act.cwd).flatMap(({ writes, removes }) => [...writes, ...removes]);
}

const lastReply = (acts: Act[] = []): string => acts.findLast(({ kind }) => kind === 'reply')?.text ?? '';

/** A saved note on the file; else the agent's words just before the edit, and its later sentences that name the file. */
function findReason(acts: Act[], edit: Act, path: string): string {
  const note = acts.findLast(
    (act) => act.kind === 'saved' && act.what === 'file' && splitFileNote(act.text).path === path,
  );
  if (note) return note.text;
  const before = lastReply(acts.slice(0, acts.indexOf(edit)));
  const after = lastReply(acts.slice(acts.indexOf(edit)));
  const naming = splitSentences(after).filter((sentence) => sentence.includes(basename(path)));
  const said = [excerpt(before, 300, 0), ...naming.slice(0, 2)].filter(Boolean);
  return said.join('\n') || excerpt(after, 300, 0);
}

/** The last turn's request. A bare "yes" says nothing, so it comes with the question before it, or gives way to the request before. */
function findRequest(turns: Turn[]): string {
  const prompts = turns.map(
    ({ acts }) => acts.find((act) => act.kind === 'person' && act.via === 'prompt')?.text ?? '',
  );
  const last = prompts.at(-1) ?? '';
  const asked = last && isBare(last) && closingQuestion(lastReply(turns.at(-2)?.acts));
  if (asked && contentWords(asked).length > 3) return `${last} (to: ${asked})`;
  return withoutOwnText(prompts.findLast((text) => !isBare(text)) ?? last);
}

function changesIn(session: Session, isMeant: (path: string) => boolean, filter: Filter): FileChange[] {
  const { roots } = session.state;
  const turns = readTurns(session);
  const changes = new Map<string, FileChange>();
  for (const [i, { number, acts }] of turns.entries())
    for (const act of acts.filter((each) => passes(filter, each)))
      for (const path of editedPaths(act).map((edited) => relativePath(roots, edited))) {
        if (!isMeant(path) || changes.has(`${number} ${path}`)) continue;
        changes.set(`${number} ${path}`, {
          date: iso(act.at),
          session: session.id,
          turn: number,
          workTree: roots[0] ?? null,
          path,
          request: inline(findRequest(turns.slice(0, i + 1)), 400) || null,
          reason: inline(findReason(acts, act, path), 400) || null,
        });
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
  const filter = readFilter(reach);
  const sought = query.trim() ? parseQuery(query) : undefined;
  const hasWords = ({ request, reason }: FileChange): boolean =>
    !sought || !isMost(1 - shareIn(sought, `${request ?? ''} ${reason ?? ''}`));
  const [term = ''] = termsOf(basename(given));
  const isOpen = matchOpen();
  const changes: FileChange[] = [];
  for (const { tree, row, lastAt } of listRowsInReach(context.project, reach)) {
    const session = openIndex(tree).sessionOf(row);
    if (lastAt < filter.since || (changes.length >= limit && lastAt < parseTime(changes[limit - 1]?.date))) break;
    if (!isOpen(session) && !fromCache(session, row).index().includes(`\n${term}`)) continue;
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

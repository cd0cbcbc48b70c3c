import { itemId } from '../facts/ids.ts';
import { sync } from '../journal/catch-up.ts';
import { looseEntries, type SearchEntry, sessionEntries, writtenEntries } from '../search/entries.ts';
import { fromCache, fromEntries, type Searchable } from '../search/index-file.ts';
import { passagesIn } from '../search/passages.ts';
import { parseQuery, type Sought, shareIn } from '../search/query.ts';
import { Ranking } from '../search/ranking.ts';
import { matchOpen, projectsInReach, type Reach, readFilter } from '../search/reach.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { formatDate, iso, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { callerSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';
import { defineCommand } from './define.ts';
import { fileHistory, renderChanges } from './file-history.ts';
import { turnCommand, turnTool } from './log.ts';
import { integer, REACH_OPTIONS, text } from './options.ts';

export interface Hit {
  id: string;
  date: string;
  source: string;
  session: string | null;
  turn: number | null;
  workTree: string | null;
  text: string;
  /** It has at most half of the query's words. */
  near: boolean;
}

const LONGEST_HIT = 600;

function* listSearchables(context: CommandContext, reach: Reach): Generator<Searchable> {
  const isOpen = matchOpen();
  const own = callerSession(context, 'read');
  if (own && !own.isStored) yield fromEntries(sessionEntries(own));
  for (const project of projectsInReach(context.project, reach)) {
    const written = writtenEntries(project, project === context.project ? context.folder : '');
    for (const entry of [...written, ...looseEntries(project)]) yield fromEntries([entry]);
    const index = openIndex(project);
    index.save();
    for (const row of index.sessions.filter(({ size }) => size)) {
      const session = index.sessionOf(row);
      if (isOpen(session))
        yield* unlessBroken(context.project, () => fromEntries(sessionEntries(sync(session.load()))));
      else yield fromCache(session, row);
    }
  }
}

function toHit({ id, text, source, at, session, turn, workTree }: SearchEntry, sought: Sought[], near: boolean): Hit {
  // Of a long note or command, the part that has the words.
  const [shown = text] =
    text.length > LONGEST_HIT ? passagesIn(text).sort((a, b) => shareIn(sought, b) - shareIn(sought, a)) : [];
  return {
    id: id ?? itemId(text),
    date: iso(at),
    source: inline(source),
    session: session ?? null,
    turn: turn ?? null,
    workTree: workTree ?? null,
    text: inline(shown, LONGEST_HIT),
    near,
  };
}

/** Ranked search of everything journalled, decided or specified. */
export function recall(
  context: CommandContext,
  query: string,
  { limit = 8, ...reach }: Reach & { limit?: number } = {},
): Hit[] {
  const sought = parseQuery(query);
  const ranking = new Ranking<Searchable>(sought, readFilter(reach));
  for (const searchable of listSearchables(context, reach))
    unlessBroken(context.project, () => ranking.add(searchable, searchable.index()));
  const hits: Hit[] = [];
  for (const { owner, passage, near } of ranking.matches()) {
    const found = owner.passage(passage);
    const hit = found && toHit(found, sought, near);
    if (!hit || hits.some(({ text }) => text === hit.text)) continue;
    if (hits.push(hit) === limit) break;
  }
  return hits;
}

/** `root` is the reader's work tree, which needs no naming. `logOf` says how the reader gets the turn around a hit. */
function renderHits(
  hits: Hit[],
  root: string,
  logOf: (hit: { session: string; turn: number; workTree: string | null }) => string,
): string {
  if (!hits.length) return 'Nothing matches.';
  const areAllNear = hits.every(({ near }) => near);
  const lines = hits.map(({ id, date, source, session, turn, workTree, text, near }) => {
    const place = workTree && workTree !== root && `in ${inline(workTree)}`;
    const facts = [formatDate(parseTime(date)), source, session && `session ${shortId(session)}`, place];
    const label = `${facts.filter(Boolean).join(', ')}${near && !areAllNear ? ' (near)' : ''}`;
    return `[${id}] ${label}: "${text}"${session ? `\n    ${logOf({ session, turn: turn ?? 0, workTree })}` : ''}`;
  });
  return [...(areAllNear ? ['These are only the nearest passages: none has most of the words.'] : []), ...lines].join(
    '\n',
  );
}

export const recallCommand = defineCommand({
  usage: 'recall [query...]',
  aliases: ['search'],
  description: "Search everything journalled, decided or specified, or a file's changes",
  example: 'recall rounding refunds --since tuesday',
  options: {
    limit: { ...integer('the most results (default: 8, or 20 changes)', 1), mostForTools: 50 },
    file: text('each change to this file or folder, with its request and reason', '<path>'),
    ...REACH_OPTIONS,
  },
  progress: 'Searching',
  tool: {
    name: 'recall',
    effect: 'reads',
    description:
      'Call when something said or done earlier is not in the briefing. Searches all past sessions, decisions and specs.',
    argument: { name: 'query', description: 'A question, or a few remembered words.' },
    options: ['limit', 'since', 'until', 'branch'],
  },
  run({ context, args, options: { file, ...options }, isTool }) {
    if (file !== undefined) {
      const changes = fileHistory(context, file, args.join(' '), options);
      return { data: changes, text: renderChanges(context, changes) };
    }
    const data = recall(context, args.join(' '), options);
    const logOf = isTool ? turnTool : turnCommand(context);
    return { data, text: renderHits(data, context.project.root, logOf) };
  },
});

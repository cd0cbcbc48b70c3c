import { activeDecisions, decidedAt, isWithdrawnDecision, searchableText } from '../facts/decision.ts';
import { itemId } from '../facts/ids.ts';
import { listLastingRules } from '../facts/lasting-rules.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { sync } from '../journal/catch-up.ts';
import type { SearchEntry } from '../search/entries.ts';
import { looseEntries, sessionEntries } from '../search/entries.ts';
import type { EntryPassage } from '../search/index-file.ts';
import { indexOf, passagesOfEntries, readSearchIndex } from '../search/index-file.ts';
import { passagesIn } from '../search/passages.ts';
import type { Sought } from '../search/query.ts';
import { countFitting } from '../search/query.ts';
import type { Match } from '../search/ranking.ts';
import { isNearBest, Ranking } from '../search/ranking.ts';
import type { Reach } from '../search/reach.ts';
import { matchOpen, projectsInReach } from '../search/reach.ts';
import { termsOf } from '../search/terms.ts';
import { loadSpecs } from '../specs/load.ts';
import type { Project } from '../store/project.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { tryStat } from '../system/files.ts';
import { shortId } from '../text/clip.ts';
import { readPeriod } from '../text/period.ts';
import { inline } from '../text/plain.ts';
import { formatDate, iso, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { callerSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';
import { defineCommand } from './define.ts';
import { fileHistory, renderChanges } from './file-history.ts';
import { turnCommand, turnTool } from './log.ts';
import { integer, REACH_OPTIONS, text } from './options.ts';
import { readQuery } from './read-query.ts';

export interface Hit {
  id: string;
  date: string;
  source: string;
  session: string | null;
  turn: number | null;
  workTree: string | null;
  text: string;
}

function writtenDown(project: Project, folder: string): SearchEntry[] {
  const decisions = allDecisions(project);
  const current = new Set(activeDecisions(decisions));
  return [
    ...listLastingRules(project).map(({ id, text, scope, at }) => ({
      id,
      text,
      source: `saved ${scope} rule`,
      at,
      deliberate: true,
    })),
    ...decisions
      .filter((decision) => !isWithdrawnDecision(decision))
      .map((decision) => ({
        id: decision.id,
        text: searchableText(decision).trim().replace(/\n+/g, ' — '),
        source: current.has(decision) ? 'pinned decision' : 'superseded decision',
        at: decidedAt(decision),
        deliberate: current.has(decision),
        workTree: project.root,
      })),
    ...loadSpecs(project, folder).flatMap(({ documents }) =>
      documents.map(({ path, text, bodyAt }) => ({
        text: project.redact(text.slice(bodyAt)),
        source: `spec ${path}`,
        at: tryStat(`${project.root}/${path}`)?.mtimeMs ?? 0,
        workTree: project.root,
      })),
    ),
  ];
}

/** Something that has an index, and the passages that its lines stand for. */
interface Searchable {
  index(): string;
  passages(): EntryPassage[];
}

function inMemory(entries: SearchEntry[]): Searchable {
  const passages = passagesOfEntries(entries);
  return { index: () => indexOf(passages), passages: () => passages };
}

function* listSearchables(context: CommandContext, reach: Reach): Generator<Searchable> {
  const isOpen = matchOpen();
  const own = callerSession(context, 'read');
  if (own && !own.isStored) yield inMemory(sessionEntries(own));
  for (const project of projectsInReach(context.project, reach)) {
    yield inMemory(writtenDown(project, project === context.project ? context.folder : ''));
    yield inMemory(looseEntries(project));
    const index = openIndex(project);
    index.save();
    for (const session of index.sessions.filter(({ size }) => size).map((row) => index.sessionOf(row))) {
      if (isOpen(session))
        yield* unlessBroken(context.project, () => inMemory(sessionEntries(sync(session.copy().load()))));
      else
        yield {
          index: () => readSearchIndex(session),
          passages: () => passagesOfEntries(sessionEntries(session.copy().load())),
        };
    }
  }
}

/** The passage that a match stands for. */
function toHit(
  { owner, offset }: Match<Searchable>,
  sought: Sought[],
  loaded: Map<Searchable, [string, EntryPassage[]]>,
): Hit | undefined {
  const [index, passages] = loaded.get(owner) ?? [owner.index(), owner.passages()];
  if (loaded.size > 20) loaded.clear();
  loaded.set(owner, [index, passages]);
  const passage = passages[index.slice(0, offset).split('\n').length - 1];
  if (!passage) return undefined;
  const { text, entry } = passage;
  const { id, source, at, session, turn, workTree } = entry;
  const fitting = (said: string): number => countFitting(sought, termsOf(`${said} ${source}`));
  // Of a long note or command, the part that has the words.
  const [shown = text] = passagesIn(text).toSorted((a, b) => fitting(b) - fitting(a));
  return {
    id: id ?? itemId(text),
    date: iso(at),
    source: inline(source),
    session: session ?? null,
    turn: turn ?? null,
    workTree: workTree ?? null,
    text: inline(text.length > 600 ? shown : text, 600),
  };
}

/** Ranked search of everything journalled, decided or specified. */
export function recall(
  context: CommandContext,
  query: string,
  { limit = 8, ...reach }: Reach & { limit?: number } = {},
): Hit[] {
  const sought = readQuery(query);
  const ranking = new Ranking<Searchable>(sought, { ...readPeriod(reach, Date.now()), branch: reach.branch }, limit);
  for (const searchable of listSearchables(context, reach))
    unlessBroken(context.project, () => ranking.add(searchable, searchable.index()));
  const hits: Hit[] = [];
  const loaded = new Map<Searchable, [string, EntryPassage[]]>();
  let best = 0;
  for (const match of ranking.matches()) {
    if (hits.length === limit || !isNearBest(match.score, best)) break;
    const hit = toHit(match, sought, loaded);
    if (!hit || hits.some(({ text }) => text === hit.text)) continue;
    hits.push(hit);
    best ||= match.score;
  }
  return hits;
}

/** `root` is the reader's work tree, which needs no naming. `logOf` says how the reader gets the turn around a hit. */
export const renderHits = (
  hits: Hit[],
  root: string,
  logOf: (hit: { session: string; turn: number; workTree: string | null }) => string,
): string =>
  hits
    .map(({ id, date, source, session, turn, workTree, text }) => {
      const place = workTree && workTree !== root && `in ${inline(workTree)}`;
      const facts = [formatDate(parseTime(date)), source, session && `session ${shortId(session)}`, place];
      return `[${id}] ${facts.filter(Boolean).join(', ')}: "${text}"${session ? `\n    ${logOf({ session, turn: turn ?? 0, workTree })}` : ''}`;
    })
    .join('\n') || 'Nothing matches.';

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
    argument: { name: 'query', description: 'A few remembered words.' },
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

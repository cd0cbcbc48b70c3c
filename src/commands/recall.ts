import { activeDecisions, isWithdrawnDecision, searchableText } from '../decisions/decision.ts';
import { allDecisions } from '../decisions/shared.ts';
import { UsageError } from '../errors.ts';
import type { CommandContext } from '../memory/context.ts';
import { listSearchEntries, type SearchEntry } from '../memory/search-entries.ts';
import { passagesIn, search } from '../selection/search.ts';
import { itemId } from '../session/ids.ts';
import { loadSpecs } from '../specs/load.ts';
import { listLastingRules } from '../store/rules.ts';
import { tryStat } from '../system/files.ts';
import { shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { iso, parseTime } from '../text/time.ts';
import { contentWords } from '../text/words.ts';

const LONGEST_QUERY = 1000;

export interface Hit {
  id: string;
  date: string;
  source: string;
  session: string | null;
  workTree: string | null;
  text: string;
}

function writtenDown({ project, folder }: CommandContext): (SearchEntry & { id?: string })[] {
  const decisions = allDecisions(project).filter((decision) => !isWithdrawnDecision(decision));
  const current = new Set(activeDecisions(allDecisions(project)).map(({ id }) => id));
  return [
    ...listLastingRules(project).map(({ id, text, scope, at }) => ({
      id,
      text,
      source: `saved ${scope} rule`,
      at,
      deliberate: true,
    })),
    ...decisions.map((decision) => ({
      id: decision.id,
      text: searchableText(decision).trim().replace(/\n+/g, ' — '),
      source: current.has(decision.id) ? 'pinned decision' : 'superseded decision',
      at: parseTime(decision.timestamp),
      deliberate: current.has(decision.id),
    })),
    ...loadSpecs(project, folder).flatMap(({ documents }) =>
      documents.map(({ path, text, bodyAt }) => ({
        text: project.redact(text.slice(bodyAt)),
        source: `spec ${path}`,
        at: tryStat(`${project.root}/${path}`)?.mtimeMs ?? 0,
      })),
    ),
  ];
}

/** Ranked search of everything journalled, decided or specified. */
export function recall(context: CommandContext, query: string, limit = 8): Hit[] {
  if (query.length > LONGEST_QUERY) throw new UsageError(`A query has at most ${LONGEST_QUERY} characters.`);
  if (!contentWords(query).length) throw new UsageError('The query has no word to search for.');
  const entries: (SearchEntry & { id?: string })[] = [...listSearchEntries(context), ...writtenDown(context)].sort(
    (a, b) => a.at - b.at,
  );
  // Of identical texts the latest stands for all, except that an echo never replaces what was said on purpose.
  const unique = new Map<string, (typeof entries)[number]>();
  for (const entry of entries) {
    for (const text of passagesIn(entry.text))
      if (entry.deliberate || !unique.get(text)?.deliberate) unique.set(text, { ...entry, text });
  }
  const searchable = ({ text, source }: SearchEntry): string =>
    source.startsWith('the ') ? text : `${text} ${source}`;
  return search([...unique.values()], query, searchable, ({ deliberate }) => (deliberate ? 1.3 : 1))
    .slice(0, limit)
    .map(({ id, text, source, at, session, workTree }) => ({
      id: id ?? itemId(text),
      date: iso(at),
      source: inline(source),
      session: session ?? null,
      workTree: workTree ?? null,
      text: inline(text, 600),
    }));
}

/** `root` is the reader's work tree, which needs no naming. */
export const renderHits = (hits: Hit[], root: string): string =>
  hits
    .map(({ id, date, source, session, workTree, text }) => {
      const place = workTree && workTree !== root && `in ${inline(workTree)}`;
      const facts = [date.slice(0, 10), source, session && `session ${shortId(session)}`, place];
      return `[${id}] ${facts.filter(Boolean).join(', ')}: "${text}"`;
    })
    .join('\n') || 'Nothing matches.';

import * as z from 'zod/mini';
import { sync } from '../journal/catch-up.ts';
import { journalName } from '../journal/journal.ts';
import { SessionId, Time } from '../journal/records.ts';
import { Session } from '../journal/session.ts';
import { matchOpen, unlessBroken } from '../search/reach.ts';
import { tryCaching, tryLstat } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { summaryOf } from '../work/standing.ts';
import { SessionSummary } from '../work/summary.ts';
import { CATALOGUE, isImported, sessionFolders } from './archive.ts';
import type { Folder } from './folder.ts';
import type { Project } from './project.ts';
import { IDLE_LIMIT, isOwnSession, mayBeOpen } from './session-index.ts';

// The catalogue lets a question about a period open only the sessions that it needs.

const Row = lazySchema(() =>
  z.object({
    id: z.string(),
    /** The size of the journal that the row was made from. */
    size: z.number(),
    startedAt: Time,
    lastAt: Time,
    /** Only for work that may still be open, which keeps the file small. */
    summary: z.optional(SessionSummary),
  }),
);
type Row = z.infer<typeof Row>;
const Catalogue = lazySchema(() => z.object({ rows: z.array(Row) }));

export type Catalogued = Row & { session: Session };

function rowOf(session: Session, size: number): Row {
  const { id, startedAt, lastAt } = session.latest;
  const summary = isImported(session) || Date.now() - lastAt > IDLE_LIMIT ? undefined : summaryOf(session);
  return { id, size, startedAt, lastAt, summary: summary && mayBeOpen(summary) ? summary : undefined };
}

function readFolder(project: Project, folder: Folder, isOpen: (session: Session) => boolean): Catalogued[] {
  const isMemory = folder === project.memory;
  const isOurs = !(isMemory && project.isTracked(CATALOGUE)) && !folder.hasLink(CATALOGUE);
  const known = new Map(((isOurs && folder.read(CATALOGUE, Catalogue)?.rows) || []).map((row) => [row.id, row]));
  const rows: Row[] = [];
  let isStale = false;
  const listed = folder.list('sessions').flatMap((id) =>
    unlessBroken(project, (): Catalogued[] => {
      const session = new Session(project, id, 'read', folder);
      const size = tryLstat(folder.pathOf(journalName(id)))?.size;
      const cached = known.get(id);
      const isFresh = cached !== undefined && cached.size === size;
      if (size === undefined || !(isFresh || (tryParse(SessionId, id) && (!isMemory || isOwnSession(project, id)))))
        return [];
      const row = isFresh ? cached : rowOf(session.copy().load(), size);
      isStale ||= !isFresh;
      rows.push(row);
      return [{ ...(isMemory && isOpen(session) ? rowOf(sync(session.copy().load()), size) : row), session }];
    }).flat(),
  );
  if (isOurs && (isStale || rows.length < known.size)) tryCaching(() => folder.write(CATALOGUE, { rows }));
  return listed;
}

/** Every session of the repository, not loaded. One that is stored twice counts where it is worked on. */
export function listCatalogue(project: Project): Catalogued[] {
  const isOpen = matchOpen();
  const all = sessionFolders(project).flatMap(([tree, folder]) => readFolder(tree, folder, isOpen));
  return [...new Map(all.toReversed().map((row) => [row.id, row])).values()];
}

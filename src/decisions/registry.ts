import { join } from 'node:path';
import * as z from 'zod/mini';
import { Folder } from '../store/folder.ts';
import { Ledger } from '../store/ledger.ts';
import type { Project } from '../store/project.ts';
import { userFolder } from '../system/user-folders.ts';
import { later } from '../text/later.ts';
import { iso } from '../text/time.ts';
import { Decision, merged } from './decision.ts';

/** Drops every earlier decision, in other work trees' copies too. */
const Erasure = later(() => z.object({ erasedAt: z.string() }));
const Entry = later(() => z.union([Decision, Erasure]));
type Entry = z.infer<typeof Entry>;

const SharedCopy = later(() => z.object({ decisions: z.array(Decision) }));
const SHARED_COPY = 'shared-decisions.json';

const ledgerOf = (project: Project, repositoryKey = project.repositoryKey): Ledger<Entry> =>
  new Ledger(project, 'decisions.jsonl', new Folder(join(userFolder(), 'repositories', repositoryKey)), Entry);

function survivorsOf(entries: Entry[]): (entry: Entry) => entry is Decision {
  const erasedAt =
    entries
      .flatMap((entry) => ('erasedAt' in entry ? [entry.erasedAt] : []))
      .sort()
      .at(-1) ?? '';
  return (entry): entry is Decision => 'id' in entry && entry.timestamp > erasedAt;
}

/** The decisions pinned on this machine, for all the repository's work trees. */
export function pinnedDecisions(project: Project, repositoryKey?: string): Decision[] {
  const entries = ledgerOf(project, repositoryKey).read();
  return merged(entries.filter(survivorsOf(entries)));
}

export const pin = (project: Project, decision: Decision): void => ledgerOf(project).add(decision);

export const syncDecisions = (project: Project): void => ledgerOf(project).sync(survivorsOf);

export const eraseDecisions = (project: Project): void => ledgerOf(project).replace([{ erasedAt: iso(Date.now()) }]);

/** Shared decisions as last read. Stop needs them for SESSION.md, and cannot afford a YAML parser. */
export const copiedSharedDecisions = (project: Project): Decision[] =>
  project.own.read(SHARED_COPY, SharedCopy)?.decisions ?? [];

export function copySharedDecisions(project: Project, decisions: Decision[]): void {
  const known = copiedSharedDecisions(project);
  if (JSON.stringify(known) !== JSON.stringify(SharedCopy.parse({ decisions }).decisions)) {
    project.tryInUserFolder(() => project.own.write(SHARED_COPY, { decisions }));
  }
}

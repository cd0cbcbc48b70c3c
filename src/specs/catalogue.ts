import * as z from 'zod/mini';
import { version } from '../../package.json';
import type { Project } from '../store/project.ts';
import { tryStat } from '../system/files.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { listSpecFiles, rootOf, specsIn } from './load.ts';
import { type Spec, type SpecSummary, summarize } from './spec.ts';
import { STATUSES } from './status.ts';

const NAME = 'specs.json';
/** Raise this when the same files come to be read differently. */
const READER = 3;
/** With fewer files than this, reading them costs no more than reading about them. */
const WORTH_KEEPING = 20;

export interface Listing extends SpecSummary {
  paths: string[];
  changedAt: number;
}

const Catalogue = lazySchema(() => {
  const [text, number, maybe] = [z.string(), z.number(), z.nullable(z.string())];
  const status = z.enum([...STATUSES, 'other']);
  const summary = { name: text, path: text, title: text, status, statusText: maybe, done: number, total: number };
  const listing = z.object({ ...summary, next: maybe, paths: z.array(text), changedAt: number });
  return z.object({ release: text, entries: z.record(text, z.array(listing)) });
});

function listingOf({ redact }: Project, spec: Spec, changedAt: number): Listing {
  const { title, next, statusText, ...rest } = summarize(spec);
  const texts = { title: redact(title), next: next && redact(next), statusText: statusText && redact(statusText) };
  return { ...rest, ...texts, paths: spec.paths, changedAt };
}

/**
 * The unfinished specs, in brief. No spec spans two entries of a spec folder, so each entry is read again only when a
 * file in it has changed. With `keep`, what was read is stored in the user's folder for the next time.
 */
export function readCatalogue(project: Project, folder: string, keep: boolean): Listing[] {
  const files = listSpecFiles(project, folder);
  const groups = new Map<string, string[]>();
  for (const path of files) {
    const root = rootOf(project, path);
    const entry = root + path.slice(root.length).split('/', 1)[0];
    groups.set(entry, [...(groups.get(entry) ?? []), path]);
  }

  const isLarge = files.length >= WORTH_KEEPING;
  const release = [version, READER, ...project.settings.redactPatterns].join(' ');
  const stored = isLarge ? project.own.read(NAME, Catalogue) : undefined;
  const known = stored?.release === release ? stored.entries : {};
  const entries: Record<string, Listing[]> = {};
  let hasNews = false;
  const listings = [...groups.values()].flatMap((paths) => {
    const stats = paths.map((path) => tryStat(`${project.root}/${path}`));
    const key = paths.map((path, i) => `${path} ${stats[i]?.ctimeMs} ${stats[i]?.size}`).join('\n');
    const warned = project.warnings.size;
    const changedAt = ({ main }: Spec): number => stats[paths.indexOf(main.path)]?.mtimeMs ?? 0;
    const found =
      known[key] ??
      specsIn(project, paths)
        .filter(({ status }) => status !== 'COMPLETE')
        .map((spec) => listingOf(project, spec, changedAt(spec)));
    // A broken file has to be named every time.
    if (project.warnings.size === warned) entries[key] = found;
    hasNews ||= key in entries && !(key in known);
    return found;
  });
  if (keep && isLarge && hasNews) project.tryInUserFolder(() => project.own.write(NAME, { release, entries }));
  return listings;
}

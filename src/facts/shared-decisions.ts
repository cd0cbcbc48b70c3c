import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { FORMAT, refuseNewer } from '../store/format.ts';
import type { Project } from '../store/project.ts';
import {
  listMarkdown,
  type ProjectFile,
  parseMarkdown,
  warnIfIgnored,
  writeProjectFile,
} from '../store/project-files.ts';
import { readFrontMatter, withFrontMatter } from '../system/front-matter.ts';
import { tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { inline, plain, slug } from '../text/plain.ts';
import { formatDate, iso, parseTime } from '../text/time.ts';
import { shortHash } from '../text/words.ts';
import { type Decision, decidedAt, mergeDecisions } from './decision.ts';
import { pinnedDecisions } from './pinned.ts';

const DECISIONS = '.claude/decisions';

const FrontMatter = lazySchema(() => {
  // Edited by hand, YAML turns an unquoted id into a number and a date into a Date.
  const Scalar = z.pipe(z.union([z.string(), z.number()]), z.transform(String));
  const maybeScalar = z.nullish(Scalar);
  return z.object({
    id: maybeScalar,
    title: maybeScalar,
    status: maybeScalar,
    date: z.nullish(z.union([z.date(), z.string()])),
    category: maybeScalar,
    impact: maybeScalar,
    rejected: z.nullish(z.union([z.array(Scalar), Scalar])),
    revisit: maybeScalar,
    supersedes: maybeScalar,
  });
});

/** Only the start of a reason is ever shown. */
const LONGEST_READ = 30_000;
const VOID = /^\W*(?:rejected|superseded|deprecated|withdrawn)/i;

/** The decision in a file, unless the file says that it does not hold. */
function parseShared({ path, text: saved }: ProjectFile, redact: (text: string) => string): Decision | undefined {
  const text = plain(saved);
  const { data, bodyAt } = readFrontMatter(text);
  refuseNewer(data, path);
  const fields = tryParse(FrontMatter, data);
  const body = text.slice(bodyAt).trim();
  // A heading is one line, and a sentence may be wrapped.
  const opening = body.split(body.startsWith('#') ? '\n' : /\n\s*\n/, 1)[0] ?? '';
  const isTitled = fields?.title && !opening.startsWith('# ');
  const heading = isTitled ? fields.title : opening;
  const reason = body.slice(isTitled ? 0 : opening.length, LONGEST_READ).replace(/^#+ (.*)/gm, '$1:');
  if (!fields) throw new Failure('its front matter has a value of the wrong kind; see docs/formats.md.');
  if (!heading) throw new Failure('it states no decision.');
  if (VOID.test(fields.status ?? /^[^\w\n]{0,12}status\W{1,9}(.*)/im.exec(reason)?.[1] ?? '')) return undefined;
  const clean = (value: string): string => inline(redact(value), 2000);
  return {
    id: clean(fields.id ?? shortHash(path, 6)).slice(0, 40),
    timestamp: iso(fields.date instanceof Date ? fields.date.getTime() : parseTime(fields.date ?? undefined)),
    decision: clean(heading.replace(/^#+\s*/, '')),
    rationale: clean(reason),
    alternatives: [fields.rejected ?? []].flat().slice(0, 20).map(clean),
    category: clean(fields.category ?? 'technical').toLowerCase(),
    impact: clean(fields.impact ?? 'medium').toLowerCase(),
    revisit_trigger: fields.revisit ? clean(fields.revisit) : undefined,
    supersedes: fields.supersedes ? clean(fields.supersedes) : undefined,
    shared: path,
  };
}

export const sharedDecisions = (project: Project): Decision[] =>
  parseMarkdown(project, listMarkdown(project, DECISIONS), (file) =>
    /\/(?:readme|_?template)\.md$/i.test(file.path) ? [] : (parseShared(file, project.redact) ?? []),
  ).flat();

/** Pinned and shared decisions together, superseded ones included. */
export const allDecisions = (project: Project): Decision[] =>
  mergeDecisions([...pinnedDecisions(project), ...sharedDecisions(project)]);

/** Writes a decision to a tracked file of its own, so that two branches never conflict. Returns its path. */
export function share(project: Project, decision: Decision): string {
  const { id, timestamp, category, impact, alternatives, revisit_trigger, supersedes, rationale } = decision;
  const path = `${DECISIONS}/${formatDate(decidedAt(decision))}-${slug(decision.decision)
    .slice(0, 40)
    .toWellFormed()
    .replace(/[-\ufffd]+$/, '')}-${id}.md`;
  const data = {
    version: FORMAT,
    id,
    date: timestamp,
    category,
    impact,
    rejected: alternatives,
    revisit: revisit_trigger,
    supersedes,
  };
  const body = `\n# ${decision.decision.replace(/\s+/g, ' ')}\n${rationale && `\n${rationale}\n`}`;
  writeProjectFile(project, { path, text: withFrontMatter(data, body) });
  warnIfIgnored(project, path);
  return path;
}

import * as z from 'zod/mini';
import { Item, Review, Time } from '../journal/records.ts';
import { encode, FORMAT } from '../store/format.ts';
import type { Project } from '../store/project.ts';
import { sha256 } from '../system/hash.ts';
import { prettyJson } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { inline, slug } from '../text/plain.ts';
import { shortHash } from '../text/words.ts';
import { renderHandoff } from './texts.ts';

/** A handoff for one topic. */
const Target = lazySchema(() =>
  z.object({
    name: z.string(),
    revision: z.number(),
    at: Time,
    summary: z.string(),
    next: z.array(z.string()),
    /** `origin` says who said it, and when. */
    items: z.array(z.extend(Item, { origin: z.string() })),
    files: z.array(z.string()),
    exclude: z.optional(z.array(z.string())),
    review: z.optional(Review),
  }),
);
export type Target = z.infer<typeof Target>;

const Manifest = lazySchema(() =>
  z.object({
    revision: z.number(),
    files: z.record(z.string(), z.object({ sha256: z.string(), bytes: z.number() })),
  }),
);
const FILES = ['current.json', 'handoff.md', 'bootstrap.md'] as const;

const isOurs = (project: Project, folder: string): boolean =>
  project.memory.has(`targets/${folder}`) && !project.isTracked(`targets/${folder}`);

export const readTarget = (project: Project, folder: string): Target | undefined =>
  isOurs(project, folder) ? project.memory.read(`targets/${folder}/current.json`, Target) : undefined;

export const readManifest = (project: Project, folder: string): z.infer<typeof Manifest> | undefined =>
  isOurs(project, folder) ? project.memory.read(`targets/${folder}/manifest.json`, Manifest) : undefined;

export const readTargetFile = (project: Project, folder: string, file: (typeof FILES)[number]): string =>
  project.memory.readText(`targets/${folder}/${file}`) ?? '';

/** The folder for a name. Names that differ only in punctuation, such as `c++` and `c#`, get one each. */
export function targetFolder(project: Project, name: string): string {
  const same = (text: string): string =>
    text
      .normalize('NFC')
      .toLowerCase()
      .replace(/[\s_-]+/g, ' ')
      .trim();
  const plain = slug(name);
  const holder = plain ? readTarget(project, plain)?.name : '';
  const isTaken = holder === undefined ? project.isTracked(`targets/${plain}`) : same(holder) !== same(name);
  return isTaken ? `${plain || 'target'}-${shortHash(same(name))}` : plain;
}

export function writeTarget(
  project: Project,
  folder: string,
  target: Target,
  handoff: string,
  bootstrap: string,
): void {
  const texts = { 'current.json': `${encode(target)}\n`, 'handoff.md': handoff, 'bootstrap.md': bootstrap };
  for (const file of FILES) project.memory.writeText(`targets/${folder}/${file}`, texts[file]);
  const files = Object.fromEntries(
    FILES.map((file) => [file, { sha256: sha256(texts[file]), bytes: Buffer.byteLength(texts[file]) }]),
  );
  project.memory.writeText(
    `targets/${folder}/manifest.json`,
    prettyJson({ version: FORMAT, revision: target.revision, files }),
  );
}

/** The target's files that differ from its manifest. */
export function alteredFiles(project: Project, folder: string): string[] {
  const manifest = readManifest(project, folder);
  if (!manifest) return ['manifest.json'];
  return FILES.filter((file) => manifest.files[file]?.sha256 !== sha256(readTargetFile(project, folder, file)));
}

/** A target with all its text passed through `map`. What that leaves empty goes. */
export const mapTargetText = (target: Target, map: (text: string) => string): Target => ({
  ...target,
  summary: map(target.summary),
  next: target.next.map((step) => map(step)).filter(Boolean),
  items: target.items.map((item) => ({ ...item, text: map(item.text) })).filter(({ text }) => text),
});

/** Writes a work tree's targets again where `map` changes their text. */
export function rewriteTargets(project: Project, map: (text: string) => string): void {
  for (const folder of project.memory.list('targets')) {
    const before = readTarget(project, folder);
    const target = before && mapTargetText(before, map);
    if (!target || JSON.stringify(target) === JSON.stringify(before)) continue;
    const given = [before.summary, ...before.next].filter(Boolean);
    const bootstrap = given.reduce(
      (text, part) => text.replaceAll(inline(part), () => inline(map(part))),
      readTargetFile(project, folder, 'bootstrap.md'),
    );
    writeTarget(project, folder, target, renderHandoff(target), bootstrap);
  }
}

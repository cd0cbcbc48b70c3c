import { renameSync } from 'node:fs';
import { join } from 'node:path';
import template from '../../../templates/spec.md';
import { Failure, UsageError } from '../../errors.ts';
import { findActiveSpec } from '../../specs/active.ts';
import type { Document } from '../../specs/document.ts';
import { findSection, parseDocument, type SectionName } from '../../specs/document.ts';
import { withEntries, withStatus, withStepDone } from '../../specs/edit.ts';
import { loadSpecs, SPECS, specsIn } from '../../specs/load.ts';
import type { Step } from '../../specs/outline.ts';
import { planParts } from '../../specs/plan.ts';
import { isWorkByName, openSteps, type Spec, type SpecSummary, summarize } from '../../specs/spec.ts';
import { classify, STATUSES } from '../../specs/status.ts';
import {
  editSpecs,
  replaceProjectFiles,
  warnIfIgnored,
  writablePath,
  writeProjectFile,
} from '../../store/project-files.ts';
import { tryLstat } from '../../system/files.ts';
import { count } from '../../text/clip.ts';
import { findOne } from '../../text/find.ts';
import { fillTemplate, inline, slug } from '../../text/plain.ts';
import { normalize } from '../../text/words.ts';
import type { CommandContext } from '../../work/caller.ts';
import { specName } from '../../work/files.ts';
import { resolveSession } from '../../work/resolve.ts';
import { refuseLong } from '../refuse-long.ts';
import { activateSpec, closeSpecItems, closeStep } from './active.ts';

const specsFor = ({ project, folder }: CommandContext): Spec[] => loadSpecs(project, folder);

export const listSpecs = (context: CommandContext, all: boolean): SpecSummary[] =>
  specsFor(context)
    .filter(({ status }) => all || status !== 'COMPLETE')
    .map(summarize);

/** The spec with this name, path or title; without one, the active spec. */
function findSpec(context: CommandContext, name: string | undefined): Spec {
  const specs = specsFor(context);
  const active = specs.filter(({ status }) => status !== 'COMPLETE');
  const namesOf = (spec: Spec): string[] => [spec.name, spec.main.path, spec.title];
  const state = name === undefined ? resolveSession(context, 'read')?.state : undefined;
  const exact = (list: Spec[]): Spec[] =>
    list.filter((spec) => spec.paths.includes(name ?? '') || normalize(spec.name) === normalize(specName(name ?? '')));
  const [candidates = []] = [exact(active), exact(specs)].filter((list) => list.length);
  const found =
    name === undefined
      ? ((state && findActiveSpec(specs, state)) ?? (active.length === 1 ? active[0] : undefined))
      : candidates.length === 1
        ? candidates[0]
        : (findOne(active, name, namesOf) ?? findOne(specs, name, namesOf));
  if (found) return found;
  throw new Failure(
    `${name === undefined ? 'No spec is active in this session; name one' : `There is no spec "${inline(name, 80)}"`}. \`${context.command} spec list --all\` shows them.`,
  );
}

/** Makes a spec that was just written the active one, and reads it back. */
function activate(context: CommandContext, path: string): SpecSummary {
  activateSpec(context, path);
  return summarize(findSpec(context, path));
}

/** Changes a spec as it is at that moment. `edit` gives the new text of each file that changes. */
function changeSpec<T extends { texts: Map<string, string> }>(
  context: CommandContext,
  name: string | undefined,
  edit: (spec: Spec) => T,
): T & { spec: Spec } {
  const { project } = context;
  const { paths } = findSpec(context, name);
  return editSpecs(project, () => {
    const [spec = findSpec(context, name)] = specsIn(
      project,
      paths.filter((path) => tryLstat(join(project.root, path))),
    );
    const edited = edit(spec);
    replaceProjectFiles(
      project,
      spec.documents.map(({ path, text }) => ({ path, before: text, text: edited.texts.get(path) ?? text })),
    );
    return { ...edited, spec };
  });
}

const withMain = ({ main }: Spec, text: string): { texts: Map<string, string> } => ({
  texts: new Map([[main.path, text]]),
});

export function newSpec(
  context: CommandContext,
  name: string,
  options: { title?: string; fromPlan?: boolean },
): SpecSummary {
  const file = slug(name.replace(/\.md$/i, ''));
  if (!file || /\.\.|^[\\/]/.test(name))
    throw new UsageError(`"${inline(name, 80)}" cannot be a spec's name. Use words, such as "coupon codes".`);
  if (!isWorkByName(`${file}.md`))
    throw new UsageError(`A file called "${file}" is not read as a spec. Choose another name.`);
  const isNested = context.folder && tryLstat(join(context.project.root, context.folder, SPECS));
  const path = `${isNested ? `${context.folder}/` : ''}${SPECS}/${file}.md`;
  const twin = specsFor(context).find((spec) => spec.name.toLowerCase() === file)?.main.path;

  const plan = options.fromPlan ? resolveSession(context, 'read')?.state.plan?.text : '';
  if (plan === undefined) throw new Failure('This session has no approved plan to start from.');
  const { requirements, steps } = planParts(plan);
  const list = (lines: string[], bullet: string): string => lines.map((line) => `${bullet} ${line}`).join('\n');
  const title = context.project
    .redact(options.title ?? name)
    .replace(/\s+/g, ' ')
    .trim();
  const text = fillTemplate(template, { title, requirements: list(requirements, '-'), steps: list(steps, '- [ ]') });
  editSpecs(context.project, () => {
    if (twin || tryLstat(join(context.project.root, path))) throw new Failure(`${twin ?? path} already exists.`);
    writeProjectFile(context.project, { path, text: text.replace(/\n{3,}/g, '\n\n') });
  });
  warnIfIgnored(context.project, path);
  return activate(context, path);
}

export function showSpec(
  context: CommandContext,
  name: string | undefined,
): SpecSummary & { steps: { n: number; text: string; done: boolean }[]; text: string } {
  const spec = findSpec(context, name);
  const steps = spec.main.steps.map(({ text, done }, i) => ({ n: i + 1, text, done }));
  if (context.caller) activateSpec(context, spec.main.path);
  return { ...summarize(spec), steps, text: spec.documents.map(({ text }) => text).join('\n') };
}

export function addToSpec(context: CommandContext, name: string, entries: [SectionName, string][]): SpecSummary {
  for (const [section, entry] of entries) {
    if (!entry.trim()) throw new UsageError(`The ${section} is empty.`);
    refuseLong(entry, section);
  }
  const { spec } = changeSpec(context, name, ({ main, documents }) => {
    const edited = new Map(documents.map((document) => [document.path, document]));
    for (const [section, entry] of entries) {
      const owner =
        section === 'step' ? undefined : [main, ...documents].find((document) => findSection(document, section));
      const { path } = owner ?? main;
      const text = withEntries(edited.get(path) ?? main, section, [context.project.redact(entry)]);
      edited.set(path, parseDocument({ path, text }));
    }
    return { texts: new Map([...edited].map(([path, { text }]) => [path, text])) };
  });
  return activate(context, spec.main.path);
}

function findStep(main: Document, which: string, done: boolean): Step {
  const textOf = ({ text }: { text: string }): string[] => [text];
  // A step's own number comes before its place in the file, where subtasks shift the count.
  const numbered = main.steps.filter(({ text }) =>
    text.replace(/^\*+/, '').startsWith(`${which}${which.includes('.') ? '' : '.'} `),
  );
  const step = /^\d+(?:\.\d+)*$/.test(which)
    ? numbered.length === 1
      ? numbered[0]
      : main.steps[Number(which) - 1]
    : (findOne(
        main.steps.filter((other) => other.done !== done),
        which,
        textOf,
      ) ?? findOne(main.steps, which, textOf));
  if (!step)
    throw new Failure(`${main.path} has no step "${inline(which, 80)}". It has ${count(main.steps.length, 'step')}.`);
  return step;
}

export function checkStep(
  context: CommandContext,
  name: string,
  which: string,
  done: boolean,
): SpecSummary & { step: string } {
  const { spec, step } = changeSpec(context, name, (found) => {
    const chosen = findStep(found.main, which, done);
    return {
      ...withMain(found, chosen.done === done ? found.main.text : withStepDone(found.main, chosen, done)),
      step: chosen.text,
    };
  });
  if (done) closeStep(context, step);
  return { ...activate(context, spec.main.path), step };
}

export function specStatus(context: CommandContext, name: string | undefined, given: string | undefined): SpecSummary {
  const status = given === undefined ? undefined : classify(given);
  if (status === 'other')
    throw new UsageError(`"${inline(given ?? '', 40)}" is not a status. Use ${STATUSES.join(', ')}.`);
  const spec = findSpec(context, name);
  if (status && status !== 'COMPLETE' && spec.isFiledAway)
    throw new Failure(
      `${spec.main.path} lies among the finished specs. To reopen it, move it out of that folder first.`,
    );
  if (!status) return summarize(spec);
  changeSpec(context, spec.main.path, (found) => withMain(found, withStatus(found.main, status)));
  return activate(context, spec.main.path);
}

/** Marks a spec complete, moves it to `completed/` unless it is another tool's, and closes its steps in the session's memory. */
export function completeSpec(
  context: CommandContext,
  name: string,
  force: boolean,
): SpecSummary & { from: string; to: string } {
  const { project } = context;
  const spec = findSpec(context, name);
  const open = openSteps(spec);
  if (open.length && !force)
    throw new Failure(
      `${spec.main.path} has ${count(open.length, 'open step')}, first "${inline(open[0]?.text ?? '', 100)}". Tick them, or add --force.`,
    );
  const from = spec.folder ?? spec.main.path;
  const to = from.replace(/(\.claude\/specs\/)(?:(?:active|in[-_]progress|completed)\/)?/i, '$1completed/');
  if (to !== from && tryLstat(join(project.root, to)))
    throw new Failure(`${to} already exists. Rename one of the two first.`);
  const destination = writablePath(project, to);
  const isOurs = from.includes(`${SPECS}/`);
  if (isOurs || spec.status !== 'COMPLETE')
    changeSpec(context, spec.main.path, (found) => withMain(found, withStatus(found.main, 'COMPLETE')));
  if (to !== from) editSpecs(project, () => renameSync(join(project.root, from), destination));
  warnIfIgnored(project, to);
  closeSpecItems(context, spec);
  return {
    ...summarize(spec),
    status: 'COMPLETE',
    statusText: 'COMPLETE',
    path: spec.main.path.replace(from, () => to),
    from,
    to,
  };
}

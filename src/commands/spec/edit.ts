import { renameSync } from 'node:fs';
import { join } from 'node:path';
import template from '../../../templates/spec.md';
import { Failure, UsageError } from '../../errors.ts';
import type { CommandContext } from '../../memory/context.ts';
import { resolveSession } from '../../memory/resolve.ts';
import { specName } from '../../session/files.ts';
import { findActiveSpec } from '../../specs/active.ts';
import { findSection, parseDocument, type SectionName } from '../../specs/document.ts';
import { withEntries, withStatus, withStepDone } from '../../specs/edit.ts';
import { loadSpecs, SPECS } from '../../specs/load.ts';
import { planParts } from '../../specs/plan.ts';
import { isFiledAway, isWorkByName, openSteps, type Spec, type SpecSummary, summarize } from '../../specs/spec.ts';
import { classify, STATUSES } from '../../specs/status.ts';
import { writablePath, writeProjectFile } from '../../store/project-files.ts';
import { tryLstat } from '../../system/files.ts';
import { count } from '../../text/clip.ts';
import { findOne } from '../../text/find.ts';
import { fillTemplate, inline, slug } from '../../text/plain.ts';
import { normalize } from '../../text/words.ts';
import { refuseLong } from '../save.ts';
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

/** Writes a spec's file, makes it the active one, and reads it back. */
function store(context: CommandContext, path: string, text: string): SpecSummary {
  writeProjectFile(context.project, { path, text });
  activateSpec(context, path);
  return summarize(findSpec(context, path));
}

export function newSpec(
  context: CommandContext,
  name: string,
  options: { title?: string; fromPlan?: boolean },
): SpecSummary {
  const file = slug(name.replace(/\.md$/i, ''));
  if (!file || /\.\.|^[\\/]/.test(name))
    throw new UsageError(`"${inline(name, 80)}" cannot be a spec's name. Use words, such as "coupon codes".`);
  if (!isWorkByName(`${SPECS}/${file}.md`))
    throw new UsageError(`A file called "${file}" is not read as a spec. Choose another name.`);
  const isNested = context.folder && tryLstat(join(context.project.root, context.folder, SPECS));
  const path = `${isNested ? `${context.folder}/` : ''}${SPECS}/${file}.md`;
  const twin = specsFor(context).find((spec) => spec.name.toLowerCase() === file)?.main.path;
  if (twin || tryLstat(join(context.project.root, path))) throw new Failure(`${twin ?? path} already exists.`);
  const plan = options.fromPlan ? resolveSession(context, 'read')?.state.plan?.text : '';
  if (plan === undefined) throw new Failure('This session has no approved plan to start from.');
  const { requirements, steps } = planParts(plan);
  const list = (lines: string[], bullet: string): string => lines.map((line) => `${bullet} ${line}`).join('\n');
  const title = context.project
    .redact(options.title ?? name)
    .replace(/\s+/g, ' ')
    .trim();
  const text = fillTemplate(template, { title, requirements: list(requirements, '-'), steps: list(steps, '- [ ]') });
  return store(context, path, text.replace(/\n{3,}/g, '\n\n'));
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
  const spec = findSpec(context, name);
  const edited = new Map(spec.documents.map((document) => [document.path, document]));
  for (const [section, entry] of entries) {
    const owner =
      section === 'step'
        ? undefined
        : [spec.main, ...spec.documents].find((document) => findSection(document, section));
    const { path } = owner ?? spec.main;
    const text = withEntries(edited.get(path) ?? spec.main, section, [context.project.redact(entry)]);
    edited.set(path, parseDocument({ path, text }));
  }
  for (const document of edited.values())
    if (document.path !== spec.main.path && !spec.documents.includes(document))
      writeProjectFile(context.project, document);
  return store(context, spec.main.path, edited.get(spec.main.path)?.text ?? spec.main.text);
}

export function checkStep(
  context: CommandContext,
  name: string,
  which: string,
  done: boolean,
): SpecSummary & { step: string } {
  const { main } = findSpec(context, name);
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
  if (done) closeStep(context, step.text);
  return {
    ...store(context, main.path, step.done === done ? main.text : withStepDone(main, step, done)),
    step: step.text,
  };
}

export function specStatus(context: CommandContext, name: string | undefined, given: string | undefined): SpecSummary {
  const status = given === undefined ? undefined : classify(given);
  if (status === 'other')
    throw new UsageError(`"${inline(given ?? '', 40)}" is not a status. Use ${STATUSES.join(', ')}.`);
  const spec = findSpec(context, name);
  if (status && status !== 'COMPLETE' && isFiledAway(spec.main.path))
    throw new Failure(
      `${spec.main.path} lies among the finished specs. To reopen it, move it out of that folder first.`,
    );
  return status ? store(context, spec.main.path, withStatus(spec.main, status)) : summarize(spec);
}

/** Marks a spec complete, moves it to `completed/` and closes its steps in the session's memory. */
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
  writeProjectFile(project, { path: spec.main.path, text: withStatus(spec.main, 'COMPLETE') });
  if (to !== from) renameSync(join(project.root, from), destination);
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

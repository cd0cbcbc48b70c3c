import { withoutFences } from '../text/sentences.ts';
import { specName } from '../work/files.ts';
import { type Document, findSection, type SectionName, sectionText } from './document.ts';
import type { Step } from './outline.ts';
import { endOfSection } from './outline.ts';
import { classify, type Status } from './status.ts';

/** A feature: one file, or a folder of them. */
export interface Spec {
  name: string;
  title: string;
  status: Status;
  statusText: string | undefined;
  /** The file that holds its steps and status. */
  main: Document;
  documents: Document[];
  paths: string[];
  /** Set when the spec is a folder per feature. */
  folder: string | undefined;
  /** It lies among the finished ones. */
  isFiledAway: boolean;
}

/** A file's path from the spec folder that it lies in. */
type InnerPath = (path: string) => string;

const FINISHED_FOLDER = /(?:^|\/)_?(?:completed?|done|archived?|finished)\//i;
const NOT_WORK =
  /\/(?:_?templates?\/|(?:readme(?:\.\w+)?|index|claude|agents|_?(?:(?:spec|feature|tasks|design|requirements)[-_])?template|[^/]*\.template)\.md$)/i;
const UNFILLED_TITLE =
  /^(?:[\w ]+: )?(?:\[[^\]]+\]|<[^>]+>|\{+[^}]+\}+)(?: (?:spec\w*|design|plan|tasks|requirements|feature))?$/i;
const MAIN_FILES = ['tasks', 'todo', 'implementation', 'plan', 'spec', 'proposal', 'requirements', 'design'];

const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/'));
const roleOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1, -3).toLowerCase();
const nameOf = (inner: string): string => specName(`.claude/specs/${inner}`);
const isPart = (inner: string): boolean => !nameOf(inner).toLowerCase().endsWith(roleOf(inner));

function specOf(documents: Document[], first: Document, innerOf: InnerPath): Spec {
  const depth = Math.min(...documents.map(({ path }) => path.split('/').length));
  const top = documents.filter(({ path }) => path.split('/').length === depth);
  const ranked = MAIN_FILES.flatMap((role) => top.filter(({ path }) => roleOf(path) === role));
  const main = ranked.find(({ steps }) => steps.length) ?? ranked[0] ?? first;
  const statusText = [main, ...ranked].find(
    ({ statuses }, i) => statuses[0] && (!i || !main.steps.length || classify(statuses[0].text) === 'BLOCKED'),
  )?.statuses[0]?.text;
  const written = classify(
    statusText ?? '',
    main.steps.some((step) => !step.done),
  );
  // Statuses go stale: the folder, or a draft with every box ticked, says more.
  const isFiledAway = FINISHED_FOLDER.test(innerOf(main.path));
  const isFinished =
    isFiledAway || (written === 'other' && main.steps.length > 0 && main.steps.every((step) => step.done));
  const name = nameOf(innerOf(main.path));
  return {
    name,
    title: main.title ?? name,
    status: isFinished ? 'COMPLETE' : written,
    statusText,
    main,
    documents,
    paths: documents.map(({ path }) => path),
    folder: isPart(innerOf(main.path)) ? folderOf(main.path) : undefined,
    isFiledAway,
  };
}

export const isWorkByName = (inner: string): boolean => !NOT_WORK.test(`/${inner}`);

/** A feature may be called "agents", or be told in its folder's README. */
const isWorkAnyway = ({ path, steps, statuses }: Document): boolean =>
  !/template|specs\/(?:readme|index)[^/]*$/i.test(path) && steps.length > 0 && statuses.length > 0;

/** Groups files into specs, leaving out READMEs and templates. */
export function specsOf(documents: Document[], innerOf: InnerPath): Spec[] {
  const work = documents.filter(
    (document) =>
      (isWorkByName(innerOf(document.path)) || isWorkAnyway(document)) && !UNFILLED_TITLE.test(document.title ?? ''),
  );
  const parts = work.filter(({ path }) => isPart(innerOf(path)));
  const featureFolders = new Set(parts.map(({ path }) => folderOf(path)));
  // Beside a list of tasks, every file is about the same feature, whatever boxes it has.
  const withTasks = new Set(parts.filter(({ path }) => roleOf(path) === 'tasks').map(({ path }) => folderOf(path)));
  const groups = new Map<string, [Document, ...Document[]]>();
  for (const document of work) {
    const own = folderOf(document.path);
    // Checklists and contracts in a feature's subfolders are parts of it.
    const folder = [...featureFolders].find((feature) => own.startsWith(`${feature}/`)) ?? own;
    const standsAlone =
      folder === own &&
      !withTasks.has(own) &&
      !parts.includes(document) &&
      (document.steps.length > 0 || document.statuses.length > 0);
    const key = featureFolders.has(folder) && !standsAlone ? folder : document.path;
    groups.set(key, [document, ...(groups.get(key) ?? [])]);
  }
  return [...groups.values()].map((group) => specOf(group, group[0], innerOf));
}

const numberOf = ({ text }: Step): string | undefined => /^\**(\d+(?:\.\d+)*)\.?\s/.exec(text)?.[1];

/** Whether the step after this one is a part of it: indented further, or numbered under it. */
const hasParts = (step: Step, next: Step | undefined): boolean =>
  next !== undefined &&
  (next.indent > step.indent || Boolean(numberOf(step) && numberOf(next)?.startsWith(`${numberOf(step)}.`)));

/** The open steps. Those that only head others, questions, struck-out steps and, in our own shape, boxes before the plan come last. */
export function openSteps({ main }: Spec): Step[] {
  const open = main.steps.filter((step) => !step.done);
  const plan = /^\W*# Feature:/m.test(main.text.slice(main.bodyAt, main.bodyAt + 200))
    ? (findSection(main, 'step')?.start ?? 0)
    : 0;
  const questions = findSection(main, 'question');
  const heads = new Set(main.steps.filter((step, i) => hasParts(step, main.steps[i + 1])).map(({ mark }) => mark));
  const isAside = ({ mark, text }: Step): boolean =>
    heads.has(mark) ||
    mark < plan ||
    text.startsWith('~~') ||
    (questions !== undefined && mark > questions.start && mark < endOfSection(main.text, main.headings, questions));
  return [...open.filter((step) => !isAside(step)), ...open.filter(isAside)];
}

/** The entries of a section, from whichever of the spec's files has it. */
export function entriesOf(spec: Spec, name: SectionName): string[] {
  const whole = spec.documents.find(({ path }) => name === 'requirement' && roleOf(path) === 'requirements');
  const body =
    [spec.main, ...spec.documents].map((document) => sectionText(document, name)).find(Boolean) ??
    whole?.text.slice(whole.bodyAt) ??
    '';
  return withoutFences(body.replaceAll('\r', ''))
    .replace(/<!--[\s\S]*?(?:-->|$)/g, '')
    .split(/\n(?![ \t]+[^\s\-*+\d])/)
    .filter(
      (line) =>
        /[^\s|:=-]/.test(line) && !line.startsWith('#') && !(name === 'question' && /^\s*[-*+] \[[xX]\]/.test(line)),
    )
    .map((line) => line.replace(/^\s*(?:[-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?/, '').replaceAll('**', ''));
}

export interface SpecSummary {
  name: string;
  path: string;
  title: string;
  status: Status;
  statusText: string | null;
  done: number;
  total: number;
  next: string | null;
}

export function summarize(spec: Spec): SpecSummary {
  const { name, title, status, statusText, main } = spec;
  const done = main.steps.filter((step) => step.done).length;
  return {
    name,
    path: main.path,
    title,
    status,
    statusText: statusText ?? null,
    done,
    total: main.steps.length,
    next: openSteps(spec)[0]?.text ?? null,
  };
}

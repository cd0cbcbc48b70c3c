import { resolve } from 'node:path';
import { renderBriefing } from '../briefing/render.ts';
import { standing } from '../decisions/decision.ts';
import { allDecisions } from '../decisions/shared.ts';
import { Failure, UsageError } from '../errors.ts';
import { readReview } from '../handoff/review.ts';
import {
  alteredFiles,
  readManifest,
  readTarget,
  readTargetFile,
  type Target,
  targetFolder,
  writeTarget,
} from '../handoff/target-files.ts';
import { renderBootstrap, renderHandoff } from '../handoff/texts.ts';
import { topicOf, topicTest } from '../handoff/topic.ts';
import type { Item } from '../session/records.ts';
import { emptyState } from '../session/state.ts';
import { inline } from '../text/plain.ts';
import { shellWord } from '../text/quoting.ts';
import { bareInput } from './gather.ts';
import { refuseLong, type Saving } from './save.ts';
import type { Scope } from './scope.ts';
import { sessionToRead } from './subject.ts';
import { viewOf, viewOfText } from './view.ts';

const LONGEST_NAME = 80;
/** The origin of an item that was given to a target, and so outlasts its revisions. */
const GIVEN = '(saved for this topic)';

export function existingTarget(
  { project, command }: Scope,
  name: string,
): { folder: string; target: Target | undefined } {
  const folder = targetFolder(project, name);
  if (project.memory.has(`targets/${folder}`) && !project.isTracked(`targets/${folder}`))
    return { folder, target: readTarget(project, folder) };
  const known = project.memory.list('targets');
  throw new Failure(
    `There is no target "${inline(name, 80)}". ${known.length ? `There are: ${inline(known.join(', '), 300)}.` : `\`${command} target <name>\` writes one.`}`,
  );
}

/** A target's file, provided that nothing has altered it. */
export function targetText(scope: Scope, name: string, file: 'handoff.md' | 'bootstrap.md'): string {
  const { folder } = existingTarget(scope, name);
  const [altered] = alteredFiles(scope.project, folder);
  if (altered)
    throw new Failure(
      `The hash gate failed: targets/${folder}/${altered} does not match the manifest. Run \`${scope.command} target\` again.`,
    );
  return readTargetFile(scope.project, folder, file);
}

export function briefTarget(scope: Scope, name: string, budget = scope.project.settings.budget): string {
  return renderBriefing({
    ...bareInput(emptyState(''), budget),
    command: scope.command,
    handoff: viewOfText(scope.project, targetText(scope, name, 'handoff.md')),
  });
}

export interface Targeting {
  summary?: string;
  next?: string[];
  exclude?: string[];
  items?: Item[];
  reviewFolder?: string;
}

/** Writes a handoff for one topic: what is given, and what the session holds on that topic. */
export function writeHandoff(
  scope: Scope,
  given: string,
  { summary, next, exclude, items = [], reviewFolder }: Targeting,
): Target & { path: string } {
  const { project, command } = scope;
  const name = inline(project.redact(given));
  if (!name || name.length > LONGEST_NAME) throw new UsageError(`A target's name has 1 to ${LONGEST_NAME} characters.`);
  for (const text of [summary, ...(next ?? []), ...items.map((item) => item.text)]) refuseLong(text, 'text');
  const folder = targetFolder(project, name);
  const before = alteredFiles(project, folder).includes('current.json') ? undefined : readTarget(project, folder);
  const stated = {
    summary: project.redact(summary ?? before?.summary ?? ''),
    next: (next ?? before?.next ?? []).map(project.redact),
    exclude: (exclude ?? before?.exclude ?? []).map(project.redact),
    review: reviewFolder === undefined ? before?.review : readReview(resolve(reviewFolder)),
  };
  const state = viewOf(project, sessionToRead(scope)?.state ?? emptyState(''));
  const belongs = topicTest(name, [stated.summary, ...stated.next].join('\n'), stated.exclude);
  const revision = Math.max(readManifest(project, folder)?.revision ?? 0, before?.revision ?? 0) + 1;
  const topic = topicOf(state, standing(allDecisions(project)), belongs);
  const saved = items.map(({ kind, text }) => ({ kind, text: project.redact(text), origin: GIVEN }));
  const kept = before?.items.filter(
    ({ origin, text }) => origin === GIVEN && !saved.some((item) => item.text === text),
  );
  const target: Target = {
    name,
    revision,
    at: Date.now(),
    ...stated,
    files: topic.files,
    items: [...(kept ?? []), ...saved, ...topic.items],
  };
  const option = `--target ${shellWord(name)}`;
  const bootstrap = renderBootstrap({
    name,
    root: project.root,
    goal: stated.summary,
    next: stated.next,
    validate: `${command} validate ${option}`,
    read: `${command} brief ${option}`,
  });
  writeTarget(project, folder, target, project.redact(renderHandoff(target)), project.redact(bootstrap));
  return { ...target, path: project.memory.pathOf(`targets/${folder}`) };
}

/** A save that goes to a topic's handoff, and not to the session. */
export function saveToTarget(
  scope: Scope,
  name: string,
  { items, request, reviewFolder }: Saving,
): Target & { path: string } {
  const next = items.filter(({ kind }) => kind === 'next').map(({ text }) => text);
  const summary = [items.find(({ kind }) => kind === 'goal')?.text, request].filter(Boolean).join(' — ');
  const others = items.filter(({ kind }) => kind !== 'next' && kind !== 'goal');
  return writeHandoff(scope, name, {
    summary: summary || undefined,
    next: next.length ? next : undefined,
    items: others,
    reviewFolder,
  });
}

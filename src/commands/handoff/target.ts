import { resolve } from 'node:path';
import { bareInput } from '../../briefing/gather.ts';
import { renderBriefing } from '../../briefing/render.ts';
import { Failure, UsageError } from '../../errors.ts';
import { activeDecisions } from '../../facts/decision.ts';
import { allDecisions } from '../../facts/shared-decisions.ts';
import { readReview } from '../../handoff/review.ts';
import { readHandoff } from '../../handoff/take-over.ts';
import {
  alteredFiles,
  readManifest,
  readTarget,
  readTargetFile,
  type Target,
  targetFolder,
  writeTarget,
} from '../../handoff/target-files.ts';
import { renderBootstrap, renderHandoff } from '../../handoff/texts.ts';
import { topicOf, topicTest } from '../../handoff/topic.ts';
import type { Item } from '../../journal/records.ts';
import { gatherRules } from '../../learning/gather.ts';
import { count } from '../../text/clip.ts';
import { inline } from '../../text/plain.ts';
import { shellWord } from '../../text/quoting.ts';
import type { CommandContext } from '../../work/caller.ts';
import { resolveState } from '../../work/resolve.ts';
import { emptyState } from '../../work/state.ts';
import type { Report } from '../define.ts';
import { defineCommand } from '../define.ts';
import { texts } from '../options.ts';
import { refuseLong } from '../refuse-long.ts';
import type { SaveInput } from '../save.ts';

const LONGEST_NAME = 80;
/** The origin of an item that was given to a target, and so outlasts its revisions. */
const GIVEN = '(saved for this topic)';

export function existingTarget(
  { project, command }: CommandContext,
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

/** A target's folder, provided that nothing has altered its files. */
function unalteredFolder(context: CommandContext, name: string): string {
  const { folder } = existingTarget(context, name);
  const [altered] = alteredFiles(context.project, folder);
  if (altered)
    throw new Failure(
      `The hash gate failed: targets/${folder}/${altered} does not match the manifest. Run \`${context.command} target\` again.`,
    );
  return folder;
}

export const targetBootstrap = (context: CommandContext, name: string): string =>
  readTargetFile(context.project, unalteredFolder(context, name), 'bootstrap.md');

export function briefTarget(context: CommandContext, name: string, budget = context.project.settings.budget): string {
  const { project, command } = context;
  const handoff = readHandoff(project, unalteredFolder(context, name));
  return renderBriefing({
    ...bareInput(emptyState(''), budget),
    command,
    handoff,
    outputLimit: context.outputLimit,
    ...gatherRules(project, context.caller?.host.name),
  });
}

export interface TargetInput {
  summary?: string;
  next?: string[];
  exclude?: string[];
  items?: Item[];
  reviewFolder?: string;
}

/** Writes a handoff for one topic: what is given, and what the session holds on that topic. */
function writeHandoff(
  context: CommandContext,
  given: string,
  { summary, next, exclude, items = [], reviewFolder }: TargetInput,
): Target & { path: string } {
  const { project, command } = context;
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
  const state = resolveState(context);
  const belongs = topicTest(name, [stated.summary, ...stated.next].join('\n'), stated.exclude);
  const revision = Math.max(readManifest(project, folder)?.revision ?? 0, before?.revision ?? 0) + 1;
  const topic = topicOf(state, activeDecisions(allDecisions(project)), belongs);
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
  context: CommandContext,
  name: string,
  { items, request, reviewFolder }: SaveInput,
): Target & { path: string } {
  const next = items.filter(({ kind }) => kind === 'next').map(({ text }) => text);
  const summary = [items.find(({ kind }) => kind === 'goal')?.text, request].filter(Boolean).join(' — ');
  const others = items.filter(({ kind }) => kind !== 'next' && kind !== 'goal');
  return writeHandoff(context, name, {
    summary: summary || undefined,
    next: next.length ? next : undefined,
    items: others,
    reviewFolder,
  });
}

export const targetReport = (data: ReturnType<typeof writeHandoff>): Report => ({
  data,
  text: `Wrote ${data.path}, revision ${data.revision}, with ${count(data.items.length, 'item')} and ${count(data.files.length, 'file')} on that topic.`,
});

export const targetCommand = defineCommand({
  usage: 'target <name> [summary] [next]',
  description: 'Write a handoff for one topic',
  example: "target billing 'Refund rounding' 'Add the JPY case' --exclude login",
  options: { exclude: texts('leave out whatever mentions this') },
  run: ({ context, args: [name = '', summary, next], options }) =>
    targetReport(writeHandoff(context, name, { summary, next: next ? [next] : undefined, exclude: options.exclude })),
});

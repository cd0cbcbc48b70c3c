import { setTimeout } from 'node:timers/promises';
import * as z from 'zod/mini';
import { chooseModel, type Model } from '../briefing/curator/model.ts';
import { learnedLine } from '../briefing/learned.ts';
import { Failure } from '../errors.ts';
import { type LearnedRule, listLearnedRules, markRead } from '../facts/learned.ts';
import { findHost } from '../hosts/registry.ts';
import { batchUntil, countSessions, firstBatch, listUnread, marksOf, writeRequest } from '../learning/batch.ts';
import { isLearningDue, mayCall } from '../learning/due.ts';
import { learnWith, type Outcome, takeAnswer } from '../learning/run.ts';
import type { Said } from '../learning/words.ts';
import { isCuratorRunning } from '../store/curator-calls.ts';
import { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { count } from '../text/clip.ts';
import type { CommandContext } from '../work/caller.ts';
import { openIndex } from '../work/session-index.ts';
import { defineCommand, type Report, type Terminal } from './define.ts';
import { excluding, flag, hidden, text } from './options.ts';

/** Where the batch that `--request` printed ends. It lies in the project, which a sandboxed agent can write. */
const PENDING = 'learn-request.json';
const Pending = z.object({ until: z.record(z.string(), z.number()) });
/** One run in the background leaves most of the day's calls to others. */
const MOST_UNATTENDED = 5;
const NOTHING_NEW = 'There are no new words to learn from.';

const unreadIn = (project: Project): Said[] => listUnread(project, () => true);

/** What has changed since `before`, and what still waits. `next` says how to go on. */
function reportChanges(root: string, before: LearnedRule[], faults: string[], next: string) {
  const project = new Project(root);
  const after = listLearnedRules(factLog(project));
  const timesIn = (rules: LearnedRule[], { text }: LearnedRule): number =>
    rules.find((rule) => rule.text === text)?.times ?? 0;
  const added = after.filter((rule) => !timesIn(before, rule));
  const again = after.filter((rule) => !added.includes(rule) && rule.times > timesIn(before, rule));
  const dropped = before.filter((rule) => !timesIn(after, rule));
  const waiting = countSessions(unreadIn(project));
  const lines = [
    ...added.map((rule) => `Learned: ${learnedLine(rule)}`),
    ...again.map((rule) => `Said again: ${learnedLine(rule)}`),
    ...dropped.map((rule) => `Dropped: ${learnedLine(rule)}`),
    ...faults.map((fault) => `Ignored: ${fault}.`),
    `${count(after.length, 'learned rule')} in all. ${waiting ? `Still to read: ${count(waiting, 'session')}. ${next}` : NOTHING_NEW}`,
  ];
  const listed = (rules: LearnedRule[]) => rules.map(({ id, text, times }) => ({ id, text, times }));
  return {
    data: { added: listed(added), again: listed(again), dropped: listed(dropped), ignored: faults, waiting },
    text: lines.join('\n').trim(),
  };
}

function printRequest({ project }: CommandContext): Report {
  const unread = unreadIn(project);
  const batch = firstBatch(unread);
  if (!batch.some(({ text }) => text)) {
    if (batch.length) factLog(project).add([markRead(marksOf(batch))]);
    return { data: { request: null, waiting: 0 }, text: NOTHING_NEW };
  }
  const request = writeRequest(project, batch);
  project.memory.write(PENDING, { until: marksOf(batch) });
  return { data: { request, waiting: countSessions(unread) }, text: request };
}

function readAnswer({ project, command }: CommandContext, answer: string): Report {
  const pending =
    project.memory.has(PENDING) && !project.isTracked(PENDING) ? project.memory.read(PENDING, Pending) : undefined;
  if (!pending || !batchUntil(project, pending.until).length)
    throw new Failure(`No request waits for an answer. \`${command} learn --request\` prints one.`);
  const before = listLearnedRules(factLog(project));
  const { faults, isVoid } = takeAnswer(project, pending.until, answer);
  if (isVoid)
    throw new Failure(
      ['No entry held, so nothing has changed. Answer again, with {} if there is nothing to learn.', ...faults].join(
        '\n  ',
      ),
    );
  project.memory.remove(PENDING);
  return reportChanges(project.root, before, faults, `\`${command} learn --request\` prints the next batch.`);
}

/** One command for all sessions, or else each host's own model for its own. */
function chooseModels(project: Project, unread: Said[], shell: string | undefined): Model[] {
  const sources = new Set(unread.map(({ session }) => openIndex(project).find(session)?.source ?? ''));
  const models = [...sources].flatMap((source) => chooseModel(project, source, shell) ?? []);
  return models[0]?.host ? models : models.slice(0, 1);
}

async function learnNow(
  { project, command }: CommandContext,
  terminal: Terminal,
  shell: string | undefined,
): Promise<Report> {
  const before = listLearnedRules(factLog(project));
  const unread = unreadIn(project).filter(({ text }) => text);
  const models = chooseModels(project, unread, shell);
  const help = `Give --with, set "curator" to a command, or have your agent run \`${command} learn --request\`.`;
  if (unread.length && !models.length)
    throw new Failure(`Only Claude Code and Codex sessions can be read by their own host. ${help}`);
  const outcomes: Outcome[] = [];
  for (const model of models) {
    const by = findHost(model.host ?? '')?.title ?? 'the model';
    const onBatch = (done: number, all: number): void => terminal.tell(`Asking ${by}: batch ${done + 1} of ${all}`);
    outcomes.push(await learnWith(project.root, model, { onBatch }));
  }
  const problems = outcomes.flatMap(({ problem }) => problem ?? []);
  for (const problem of problems) project.warn(problem);
  const faults = outcomes.flatMap((outcome) => outcome.faults);
  const report = reportChanges(project.root, before, faults, problems.length ? 'Run this again for them.' : help);
  const sum = (key: 'calls' | 'sent'): number => outcomes.reduce((total, outcome) => total + outcome[key], 0);
  return {
    data: { ...report.data, calls: sum('calls'), sent: sum('sent'), problem: problems[0] ?? null },
    text: report.text,
    failed: outcomes.some(({ failed }) => failed),
  };
}

/** The run that a hook of this host starts. */
async function learnIfDue(root: string, host: string): Promise<void> {
  // The same hook may have started the curator, whose picks the very next start needs. A lock goes stale, so this ends.
  do await setTimeout(1000);
  while (isCuratorRunning());
  const project = new Project(root);
  const model = isLearningDue(project, host) && chooseModel(project, host);
  let calls = 0;
  if (model) await learnWith(root, model, { mayCall: () => calls++ < MOST_UNATTENDED && mayCall(project) });
}

export const learnCommand = defineCommand({
  usage: 'learn',
  description: 'Have a model find the lasting rules in what you have typed',
  example: "learn --with 'ollama run gemma3'",
  options: {
    with: text('a shell command that stands in for the model', '<command>'),
    request: excluding(['with', 'answer', 'ifDue'], flag('print the next batch, for the agent at work to answer')),
    answer: excluding(['with', 'ifDue'], flag('take the answer to that batch from stdin')),
    ifDue: hidden(text('', '<host>')),
  },
  async run({ context, options, terminal }) {
    if (options.ifDue) return { data: await learnIfDue(context.project.root, options.ifDue), text: '' };
    if (options.request) return printRequest(context);
    if (options.answer) return readAnswer(context, await terminal.readInput());
    return learnNow(context, terminal, options.with);
  },
});

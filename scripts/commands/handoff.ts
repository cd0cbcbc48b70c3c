import type { Command } from 'commander';
import * as z from 'zod/mini';
import { UsageError } from '../../src/errors.ts';
import { contextStatus } from '../../src/operations/context.ts';
import {
  bootstrap,
  type Guarded,
  maybeRollover,
  type Rollover,
  recordReceipt,
  rollover,
} from '../../src/operations/rollover.ts';
import { writeHandoff } from '../../src/operations/targets.ts';
import { validate } from '../../src/operations/validate.ts';
import { count } from '../../src/text/clip.ts';
import { act, amount, define, flag, oneOf, type Report, repeated, text, texts, wholeNumber } from './door.ts';
import { gauge } from './gauge.ts';
import { SAVING, savingFrom, withSavingOptions } from './saving.ts';

const HOSTS = ['claude', 'codex'] as const;
const SIGNALS = {
  transcript: text,
  largeReads: amount,
  artifacts: amount,
  phaseBoundary: flag,
  majorEvidence: flag,
  beforeLongLoop: flag,
  forceRollover: flag,
};

const withSignals = (command: Command): Command =>
  command
    .option('--transcript <file>', 'measure this Claude Code or Codex log')
    .option('--large-reads <n>', 'how many large reads there have been', wholeNumber(0))
    .option('--artifacts <n>', 'how many artifacts have been made', wholeNumber(0))
    .option('--phase-boundary', 'a phase has ended')
    .option('--major-evidence', 'there is major new evidence')
    .option('--before-long-loop', 'a long loop is about to start')
    .option('--force-rollover', 'ask for a rollover whatever the signals say');

export const targetReport = (data: ReturnType<typeof writeHandoff>): Report => ({
  data,
  text: `Wrote ${data.path}, revision ${data.revision}, with ${count(data.items.length, 'item')} and ${count(data.files.length, 'file')} on that topic.`,
});

const verdictText = ({ status, ratio, reasons }: Omit<Guarded, 'action'>): string =>
  [`${status}${ratio === null ? '' : `  ${gauge(ratio)}`}`, ...reasons.map((reason) => `  ${reason}`)].join('\n');

const rolloverText = ({ message, bootstrap: prompt, open }: Rollover): string =>
  open
    ? `Rollover: ${message}. Open it with:\n  ${open}`
    : `${prompt}\nThe handoff is ready: ${message}. The next fresh session in this project gets it by itself, or paste the prompt above.`;

export function addHandoffCommands(program: Command): void {
  const validating = define(program, 'validate', 'Report the five gates; changes nothing', 'validate --json')
    .alias('v')
    .option('--target <name>', "a topic's handoff");
  act(validating, { target: text }, ({ scope, options }) => {
    const data = validate(scope, options.target);
    const { completeness_score: score, suggestions } = data.quality;
    const gates = Object.entries(data.gates).map(
      ([gate, result]) => `${/failed|blocked/.test(result) ? '✗' : '✓'} ${gate}: ${result}`,
    );
    const quality = `Revision ${data.revision}. Handoff quality: ${score}/100. ${suggestions.join(' ')}`.trim();
    return { data, text: [...gates, ...data.errors, quality].join('\n'), failed: !data.ok };
  });

  const measuring = withSignals(define(program, 'context', 'Say how full the context is', 'context --json')).option(
    '--blocker',
    'the work is blocked',
  );
  act(measuring, { ...SIGNALS, blocker: flag }, ({ scope, options: { transcript, ...declared } }) => {
    const data = contextStatus(scope, transcript, declared);
    return { data, text: verdictText(data) };
  });

  const targeting = define(
    program,
    'target <name> [summary] [next]',
    'Write a handoff for one topic',
    "target billing 'Refund rounding' 'Add the JPY case' --exclude login",
  );
  act(
    targeting.option('--exclude <text>', 'leave out whatever mentions this; repeatable', repeated),
    { exclude: texts },
    ({ scope, args: [name = '', summary, next], options }) =>
      targetReport(writeHandoff(scope, name, { summary, next: next ? [next] : undefined, exclude: options.exclude })),
  );

  const starting = define(
    program,
    'bootstrap',
    'Print the prompt that starts a new session',
    'bootstrap --target billing',
  )
    .alias('b')
    .option('--target <name>', "a topic's handoff");
  act(starting, { target: text }, ({ scope, options }) => {
    const prompt = bootstrap(scope, options.target);
    return { data: { bootstrap: prompt }, text: prompt.trimEnd() };
  });

  const guarding = withSignals(
    withSavingOptions(
      define(
        program,
        'maybe-rollover',
        'Checkpoint or roll over, if the context calls for it',
        'maybe-rollover --before-long-loop',
      ),
      true,
    ),
  );
  act(guarding, { ...SAVING, ...SIGNALS }, async ({ scope, options }) => {
    const saving = savingFrom(options, []);
    const data = await maybeRollover(
      scope,
      saving,
      { ...options, blocker: Boolean(options.blocker ?? options.blockedItem) },
      options,
    );
    return {
      data,
      text: `${verdictText(data)}\n${data.rollover ? rolloverText(data.rollover) : data.action === 'none' ? 'Nothing to do.' : 'Saved a checkpoint.'}`,
    };
  });

  const rolling = withSavingOptions(
    define(
      program,
      'rollover [request] [goal] [next]',
      'Hand the work to a fresh session',
      "rollover --next 'Add the JPY case' --in codex",
    ),
  );
  act(
    rolling.addOption(oneOf('--in <host>', 'create the new thread in', HOSTS)),
    { ...SAVING, in: z.optional(z.enum(HOSTS)) },
    async ({ scope, args, options }) => {
      const data = await rollover(scope, savingFrom(options, args), { target: options.target, host: options.in });
      return { data, text: rolloverText(data) };
    },
    'Rolling over',
  );

  const recording = define(
    program,
    'receipt',
    'Record the thread that was created for a rollover',
    'receipt --created-thread-id 019a085e',
  )
    .option('--created-thread-id <id>', 'the new thread')
    .option('--pending-worktree-id <id>', 'the work tree that is queued for it')
    .option('--tool <name>', 'what created it (default: manual)')
    .option('--target <name>', 'the topic that the request must be for');
  act(recording, { createdThreadId: text, pendingWorktreeId: text, tool: text, target: text }, ({ scope, options }) => {
    if (!options.createdThreadId && !options.pendingWorktreeId)
      throw new UsageError('Give --created-thread-id or --pending-worktree-id.');
    const data = recordReceipt(
      scope,
      { thread: options.createdThreadId, worktree: options.pendingWorktreeId },
      options.tool ?? 'manual',
      options.target,
    );
    return {
      data,
      text: `Recorded ${data.created_thread_id ?? data.pending_worktree_id} for revision ${data.continuity_revision}.`,
    };
  });
}

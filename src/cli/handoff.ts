import type { Command } from 'commander';
import { contextStatus } from '../commands/handoff/context.ts';
import {
  bootstrap,
  type Guarded,
  maybeRollover,
  type Rollover,
  recordReceipt,
  rollover,
  THREAD_HOSTS,
} from '../commands/handoff/rollover.ts';
import { writeHandoff } from '../commands/handoff/target.ts';
import { validate } from '../commands/handoff/validate.ts';
import { UsageError } from '../errors.ts';
import { count } from '../text/clip.ts';
import { defineCommand } from './define-command.ts';
import { gauge } from './gauge.ts';
import { flag, integer, oneOf, text, texts } from './options.ts';
import type { Report } from './output.ts';
import { SAVE_OPTIONS, TARGET_OPTION, toSaveInput } from './save-options.ts';

const SIGNALS = {
  transcript: text("measure this host's log", '<file>'),
  largeReads: integer('how many large reads there have been', 0),
  artifacts: integer('how many artifacts have been made', 0),
  phaseBoundary: flag('a phase has ended'),
  majorEvidence: flag('there is major new evidence'),
  beforeLongLoop: flag('a long loop is about to start'),
  forceRollover: flag('ask for a rollover whatever the signals say'),
};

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
  defineCommand(program, {
    usage: 'validate',
    alias: 'v',
    description: 'Check that the memory is whole and fit to hand over; changes nothing',
    example: 'validate --json',
    options: { target: TARGET_OPTION },
    run({ context, options }) {
      const data = validate(context, options.target);
      const { completeness_score: score, suggestions } = data.quality;
      const gates = Object.entries(data.gates).map(
        ([gate, result]) => `${/failed|blocked/.test(result) ? '✗' : '✓'} ${gate}: ${result}`,
      );
      const quality = `Revision ${data.revision}. Handoff quality: ${score}/100. ${suggestions.join(' ')}`.trim();
      return { data, text: [...gates, ...data.errors, quality].join('\n'), failed: !data.ok };
    },
  });

  defineCommand(program, {
    usage: 'context',
    description: 'Say how full the context is',
    example: 'context --json',
    options: { ...SIGNALS, blocker: flag('the work is blocked') },
    run({ context, options: { transcript, ...declared } }) {
      const data = contextStatus(context, transcript, declared);
      return { data, text: verdictText(data) };
    },
  });

  defineCommand(program, {
    usage: 'target <name> [summary] [next]',
    description: 'Write a handoff for one topic',
    example: "target billing 'Refund rounding' 'Add the JPY case' --exclude login",
    options: { exclude: texts('leave out whatever mentions this') },
    run: ({ context, args: [name = '', summary, next], options }) =>
      targetReport(writeHandoff(context, name, { summary, next: next ? [next] : undefined, exclude: options.exclude })),
  });

  defineCommand(program, {
    usage: 'bootstrap',
    alias: 'b',
    description: 'Print the prompt that starts a new session',
    example: 'bootstrap --target billing',
    options: { target: TARGET_OPTION },
    run({ context, options }) {
      const prompt = bootstrap(context, options.target);
      return { data: { bootstrap: prompt }, text: prompt.trimEnd() };
    },
  });

  defineCommand(program, {
    usage: 'maybe-rollover',
    description: 'Checkpoint or roll over, if the context calls for it',
    example: 'maybe-rollover --before-long-loop',
    options: { ...SAVE_OPTIONS, ...SIGNALS, blocker: texts('the work is blocked, and by what', '[text]') },
    async run({ context, options }) {
      const declared = { ...options, blocker: Boolean(options.blocker ?? options.blockedItem) };
      const data = await maybeRollover(context, toSaveInput(options, []), declared, options);
      const done = data.action === 'none' ? 'Nothing to do.' : 'Saved a checkpoint.';
      return { data, text: `${verdictText(data)}\n${data.rollover ? rolloverText(data.rollover) : done}` };
    },
  });

  defineCommand(program, {
    usage: 'rollover [request] [goal] [next]',
    description: 'Hand the work to a fresh session',
    example: "rollover --next 'Add the JPY case' --in codex",
    options: { ...SAVE_OPTIONS, in: oneOf('create the new thread in', THREAD_HOSTS, '<host>') },
    progress: 'Rolling over',
    async run({ context, args, options }) {
      const data = await rollover(context, toSaveInput(options, args), { target: options.target, host: options.in });
      return { data, text: rolloverText(data) };
    },
  });

  defineCommand(program, {
    usage: 'receipt',
    description: 'Record the thread that was created for a rollover',
    example: 'receipt --created-thread-id 019a085e',
    options: {
      createdThreadId: text('the new thread', '<id>'),
      pendingWorktreeId: text('the work tree that is queued for it', '<id>'),
      tool: text('what created it (default: manual)', '<name>'),
      target: text('the topic that the request must be for', '<name>'),
    },
    run({ context, options: { createdThreadId: thread, pendingWorktreeId: worktree, tool = 'manual', target } }) {
      if (!thread && !worktree) throw new UsageError('Give --created-thread-id or --pending-worktree-id.');
      const data = recordReceipt(context, { thread, worktree }, tool, target);
      const created = data.created_thread_id ?? data.pending_worktree_id;
      return { data, text: `Recorded ${created} for revision ${data.continuity_revision}.` };
    },
  });
}

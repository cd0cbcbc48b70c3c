import { createInterface } from 'node:readline/promises';
import type { Command } from 'commander';
import { renderExplanation } from '../briefing/explain.ts';
import type { Briefing } from '../commands/brief.ts';
import { brief, briefLog, lastBriefing, resume } from '../commands/brief.ts';
import { clear } from '../commands/clear.ts';
import { forget } from '../commands/forget.ts';
import { briefTarget, saveToTarget } from '../commands/handoff/target.ts';
import { narrate } from '../commands/narrate.ts';
import { recall, renderHits } from '../commands/recall.ts';
import { save } from '../commands/save.ts';
import { Failure } from '../errors.ts';
import type { CommandContext } from '../memory/context.ts';
import { count, shortId } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { defineCommand } from './define-command.ts';
import { targetReport } from './handoff.ts';
import type { Values } from './options.ts';
import { excluding, flag, integer, text } from './options.ts';
import { SAVE_OPTIONS, toSaveInput } from './save-options.ts';

async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Failure(`${question} Add --yes to confirm; nothing was removed.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new Failure('Nothing was removed.');
}

const BRIEF_OPTIONS = {
  target: excluding(['transcript', 'last'], text("a topic's handoff", '<name>')),
  transcript: excluding(['last'], text("brief from a host's log alone", '<file>')),
  budget: integer('the most characters to use, 500 or more', 500),
  last: flag('exactly what was last injected'),
  explain: excluding(['target', 'last'], flag('also say why each line is in or out')),
  summary: excluding(['target', 'last'], text("as after a compaction that gave this file's summary", '<file>')),
};

function chooseBrief(
  context: CommandContext,
  { target, transcript, last, ...options }: Values<typeof BRIEF_OPTIONS>,
): Briefing {
  if (last) return lastBriefing(context);
  if (target !== undefined) return { session: null, briefing: briefTarget(context, target, options.budget) };
  return transcript === undefined ? brief(context, options) : briefLog(context, transcript, options);
}

export function addMemoryCommands(program: Command): void {
  defineCommand(program, {
    usage: 'brief',
    alias: 'h',
    description: 'Print the full briefing; writes nothing',
    example: 'brief --transcript session.jsonl --budget 5000',
    options: BRIEF_OPTIONS,
    progress: 'Reading',
    run({ context, options }) {
      const data = chooseBrief(context, options);
      return { data, text: data.briefing + (data.explanation ? `\n\n${renderExplanation(data.explanation)}` : '') };
    },
  });

  defineCommand(program, {
    usage: 'resume [id]',
    description: "Print a session's full briefing, and make this session continue it",
    example: 'resume',
    run({ context, args }) {
      const data = resume(context, args[0]);
      return { data, text: data.briefing };
    },
  });

  defineCommand(program, {
    usage: 'save [request] [goal] [next]',
    alias: 'rotate',
    description: 'Checkpoint now, with any notes',
    example: "save --next 'Round refunds like charges' --rule 'No new dependencies'",
    options: SAVE_OPTIONS,
    run({ context, args, options }) {
      const input = toSaveInput(options, args);
      if (options.target !== undefined) return targetReport(saveToTarget(context, options.target, input));
      const data = save(context, input);
      const lines = [
        `Saved session ${shortId(data.session)}, revision ${data.revision}.`,
        ...data.saved.map(({ id, kind, text: saved }) => `  [${id}] ${kind}: ${inline(saved, 100)}`),
        ...data.closed.map((closed) => `  closed: ${inline(closed, 100)}`),
      ];
      return { data, text: lines.join('\n') };
    },
  });

  defineCommand(program, {
    usage: 'narrate',
    description: 'Ask the claude CLI for a summary, and save it',
    example: 'narrate',
    progress: 'Asking claude for a summary',
    async run({ context }) {
      const data = await narrate(context);
      if (data.narrative === null) return { data, text: `${data.problem} The facts were saved without a summary.` };
      return { data, text: `${data.narrative}\n\nSaved as a model's account.` };
    },
  });

  defineCommand(program, {
    usage: 'forget <id-or-text...>',
    description: 'Withdraw a rule, note or blocker for good',
    example: "forget 'no new dependencies'",
    run({ context, args }) {
      const data = forget(context, args.join(' '));
      return { data, text: `Withdrawn: ${inline(data.text, 300)}` };
    },
  });

  defineCommand(program, {
    usage: 'recall <query...>',
    description: 'Search everything journalled, decided or specified',
    example: 'recall rounding refunds',
    options: { limit: integer('the most results (default: 8)', 1) },
    progress: 'Searching',
    run({ context, args, options }) {
      const data = recall(context, args.join(' '), options.limit);
      return { data, text: renderHits(data) };
    },
  });

  defineCommand(program, {
    usage: 'clear',
    description: 'Drop session history; never touches tracked files',
    example: 'clear --yes',
    options: { all: flag('drop pinned decisions too'), yes: flag('do not ask', '-y') },
    async run({ context: { project }, options: { all = false, yes } }) {
      if (!yes) await confirm(`Drop the session history${all ? ' and pinned decisions' : ''} of ${project.root}?`);
      const data = clear(project, all);
      const decisions = all ? ' and the pinned decisions' : '; pinned decisions stay';
      return { data, text: `Dropped ${count(data.sessions, 'session')}${decisions}.` };
    },
  });
}

import type { Command } from 'commander';
import { renderExplanation } from '../briefing/explain.ts';
import type { Briefing } from '../commands/brief.ts';
import { brief, briefLog, lastBriefing } from '../commands/brief.ts';
import { curate, curateIfDue } from '../commands/curate.ts';
import { briefTarget } from '../commands/handoff/target.ts';
import { narrate } from '../commands/narrate.ts';
import type { CommandContext } from '../work/caller.ts';
import { defineCommand } from './define-command.ts';
import type { Values } from './options.ts';
import { excluding, flag, hidden, integer, text } from './options.ts';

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
    usage: 'curate',
    description: 'Have a model point at what matters now, and print the briefing',
    example: "curate --with 'ollama run gemma3'",
    options: {
      transcript: text("curate a host's log alone, and write nothing", '<file>'),
      with: text('a shell command that stands in for the model', '<command>'),
      budget: BRIEF_OPTIONS.budget,
      ifDue: hidden(integer('', 1)),
    },
    progress: 'Asking the curator',
    async run({ context, options }) {
      if (options.ifDue) return { data: await curateIfDue(context, options.ifDue), text: '' };
      const { failed, ...data } = await curate(context, options);
      if (data.problem) context.project.warn(`${data.problem} The briefing has no new picks.`);
      return { data, text: data.briefing, failed };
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
}

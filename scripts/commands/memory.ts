import { createInterface } from 'node:readline/promises';
import { type Command, Option } from 'commander';
import { Failure } from '../../src/errors.ts';
import { brief, briefLog, lastBriefing, resume } from '../../src/operations/brief.ts';
import { clear } from '../../src/operations/clear.ts';
import { forget } from '../../src/operations/forget.ts';
import { narrate } from '../../src/operations/narrate.ts';
import { recall, renderHits } from '../../src/operations/recall.ts';
import { save } from '../../src/operations/save.ts';
import { briefTarget, saveToTarget } from '../../src/operations/targets.ts';
import { count, shortId } from '../../src/text/clip.ts';
import { inline } from '../../src/text/plain.ts';
import { act, amount, define, flag, text, wholeNumber } from './door.ts';
import { targetReport } from './handoff.ts';
import { SAVING, savingFrom, withSavingOptions } from './saving.ts';

async function confirm(question: string): Promise<void> {
  if (!process.stdin.isTTY) throw new Failure(`${question} Add --yes to confirm; nothing was removed.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).finally(() => terminal.close());
  if (!/^y(?:es)?$/i.test(answer.trim())) throw new Failure('Nothing was removed.');
}

export function addMemoryCommands(program: Command): void {
  const briefing = define(
    program,
    'brief',
    'Print the full briefing; writes nothing',
    'brief --transcript session.jsonl --budget 5000',
  )
    .alias('h')
    .addOption(new Option('--target <name>', "a topic's handoff").conflicts(['transcript', 'last']))
    .addOption(new Option('--transcript <file>', 'brief from a Claude Code or Codex log alone').conflicts('last'))
    .option('--budget <n>', 'the most characters to use, 500 or more', wholeNumber(500))
    .option('--last', 'exactly what was last injected');
  act(
    briefing,
    { target: text, transcript: text, budget: amount, last: flag },
    ({ scope, options: { target, transcript, budget, last } }) => {
      const data = last
        ? lastBriefing(scope)
        : target !== undefined
          ? { session: null, briefing: briefTarget(scope, target, budget) }
          : transcript !== undefined
            ? briefLog(scope, transcript, budget)
            : brief(scope, budget);
      return { data, text: data.briefing };
    },
    'Reading',
  );

  act(
    define(program, 'resume [id]', "Print a session's full briefing, and make this session continue it", 'resume'),
    {},
    ({ scope, args }) => {
      const data = resume(scope, args[0]);
      return { data, text: data.briefing };
    },
  );

  const saving = define(
    program,
    'save [request] [goal] [next]',
    'Checkpoint now, with any notes',
    "save --next 'Round refunds like charges' --rule 'No new dependencies'",
  );
  act(withSavingOptions(saving.alias('rotate')), SAVING, ({ scope, args, options }) => {
    if (options.target !== undefined)
      return targetReport(saveToTarget(scope, options.target, savingFrom(options, args)));
    const data = save(scope, savingFrom(options, args));
    const lines = [
      ...data.saved.map(({ id, kind, text: saved }) => `  [${id}] ${kind}: ${inline(saved, 100)}`),
      ...data.closed.map((closed) => `  closed: ${inline(closed, 100)}`),
    ];
    return { data, text: [`Saved session ${shortId(data.session)}, revision ${data.revision}.`, ...lines].join('\n') };
  });

  act(
    define(program, 'narrate', 'Ask the claude CLI for a summary, and save it', 'narrate'),
    {},
    async ({ scope }) => {
      const data = await narrate(scope);
      return {
        data,
        text:
          data.narrative === null
            ? `${data.problem} The facts were saved without a summary.`
            : `${data.narrative}\n\nSaved as a model's account.`,
      };
    },
    'Asking claude for a summary',
  );

  act(
    define(
      program,
      'forget <id-or-text...>',
      'Withdraw a rule, note or blocker for good',
      "forget 'no new dependencies'",
    ),
    {},
    ({ scope, args }) => {
      const data = forget(scope, args.join(' '));
      return { data, text: `Withdrawn: ${inline(data.text, 300)}` };
    },
  );

  act(
    define(
      program,
      'recall <query...>',
      'Search everything journalled, decided or specified',
      'recall rounding refunds',
    ).option('--limit <n>', 'the most results (default: 8)', wholeNumber(1)),
    { limit: amount },
    ({ scope, args, options }) => {
      const data = recall(scope, args.join(' '), options.limit);
      return { data, text: renderHits(data) };
    },
    'Searching',
  );

  const clearing = define(program, 'clear', 'Drop session history; never touches tracked files', 'clear --yes')
    .option('--all', 'drop pinned decisions too')
    .option('-y, --yes', 'do not ask');
  act(clearing, { all: flag, yes: flag }, async ({ scope: { project }, options: { all = false, yes } }) => {
    if (!yes) await confirm(`Drop the session history${all ? ' and pinned decisions' : ''} of ${project.root}?`);
    const data = clear(project, all);
    return {
      data,
      text: `Dropped ${count(data.sessions, 'session')}${all ? ' and the pinned decisions' : '; pinned decisions stay'}.`,
    };
  });
}

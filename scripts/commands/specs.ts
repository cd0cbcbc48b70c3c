import type { Command } from 'commander';
import { UsageError } from '../../src/errors.ts';
import {
  addToSpec,
  checkStep,
  completeSpec,
  listSpecs,
  newSpec,
  showSpec,
  specStatus,
} from '../../src/operations/specs.ts';
import { inline } from '../../src/text/plain.ts';
import { shellWord } from '../../src/text/quoting.ts';
import { act, define, flag, repeated, text, texts } from './door.ts';
import { specProgress } from './gauge.ts';

const SECTIONS = ['requirement', 'decision', 'step', 'file', 'question'] as const;
type Entry = [(typeof SECTIONS)[number], string];

function entryFrom([section, ...words]: (string | undefined)[]): Entry[] {
  if (section === undefined) return [];
  const known = SECTIONS.find((name) => name === section.toLowerCase().replace(/s$/, ''));
  if (!known)
    throw new UsageError(`"${inline(section, 40)}" is not a section. The sections are: ${SECTIONS.join(', ')}.`);
  return [[known, words.join(' ')]];
}

export function addSpecCommands(program: Command): void {
  const spec = program
    .command('spec')
    .description('Write, read and finish feature specs in .claude/specs/')
    .addHelpText('after', '\nExample:\n  session-continuity spec list');

  const creating = define(spec, 'new <name> [title]', 'Start a spec', "spec new 'coupon codes' --from-plan")
    .option('--title <text>', 'its title (default: the name)')
    .option('--from-plan', "fill it from the session's approved plan");
  act(creating, { title: text, fromPlan: flag }, ({ scope, args: [name = '', title], options }) => {
    const data = newSpec(scope, name, { ...options, title: options.title ?? title });
    return { data, text: `Created ${data.path}.` };
  });

  act(
    define(spec, 'list', 'List specs with their progress', 'spec list --all --json').option(
      '--all',
      'finished ones too',
    ),
    { all: flag },
    ({ scope, options }) => {
      const data = listSpecs(scope, options.all ?? false);
      return { data, text: data.map(specProgress).join('\n') || `No ${options.all ? '' : 'active '}specs.` };
    },
  );

  act(
    define(spec, 'show [name]', 'Print a spec; without a name, the one in hand', 'spec show coupon-codes'),
    {},
    ({ scope, args }) => {
      const data = showSpec(scope, args[0]);
      return { data, text: data.text.trimEnd() };
    },
  );

  const adding = define(
    spec,
    'add <name> [section] [text...]',
    `Add a ${SECTIONS.join(', ')}`,
    "spec add coupon-codes --step 'Reject expired codes' --question 'Do coupons stack?'",
  );
  for (const section of SECTIONS) adding.option(`--${section} <text>`, `a ${section}; repeatable`, repeated);
  act(
    adding,
    { requirement: texts, decision: texts, step: texts, file: texts, question: texts },
    ({ scope, args: [name = '', ...rest], options }) => {
      const entries = [
        ...entryFrom(rest),
        ...SECTIONS.flatMap((section) => (options[section] ?? []).map((entry): Entry => [section, entry])),
      ];
      if (!entries.length)
        throw new UsageError(`Say what to add: ${SECTIONS.map((section) => `--${section}`).join(', ')}.`);
      const data = addToSpec(scope, name, entries);
      return { data, text: `Added to ${data.path}.` };
    },
  );

  const checking = define(
    spec,
    'check <name> <step...>',
    'Tick a step by its text, or steps by their numbers',
    'spec check coupon-codes 2',
  ).option('--undo', 'untick it');
  act(checking, { undo: flag }, ({ scope, args: [name = '', ...step], options }) => {
    const areNumbers = step.every((word) => /^[\d.]+$/.test(word ?? ''));
    const results = (areNumbers ? step : [step.join(' ')]).map((which = '') =>
      checkStep(scope, name, which, !options.undo),
    );
    const data = results.at(-1);
    const lines = results.map((result) => `${options.undo ? 'Unticked' : 'Ticked'}: ${inline(result.step, 200)}`);
    return { data, text: [...lines, data && specProgress(data)].join('\n') };
  });

  act(
    define(
      spec,
      'status [name] [status...]',
      'Show the status, or set it: IN_PROGRESS, BLOCKED or COMPLETE',
      'spec status coupon-codes blocked',
    ),
    {},
    ({ scope, args: [name, ...status] }) => {
      const data = specStatus(scope, name, status.join(' ') || undefined);
      return { data, text: specProgress(data) };
    },
  );

  const completing = define(
    spec,
    'complete <name>',
    'Finish a spec, and move it to completed/',
    'spec complete coupon-codes',
  ).option('--force', 'even with open steps');
  act(completing, { force: flag }, ({ scope, args: [name = ''], options }) => {
    const data = completeSpec(scope, name, options.force ?? false);
    const folder = data.from.replace(/(?<=\.claude\/specs).*/, '');
    return {
      data,
      text: `Completed, and moved to ${data.to}. To commit it:\n  git add -A ${shellWord(folder)} && git commit -m ${shellWord(`Complete ${inline(data.name)}`)}`,
    };
  });
}

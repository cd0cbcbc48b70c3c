import { UsageError } from '../../errors.ts';
import { inline } from '../../text/plain.ts';
import { shellWord } from '../../text/quoting.ts';
import type { CommandFamily } from '../define.ts';
import { defineCommand } from '../define.ts';
import { specProgress } from '../gauge.ts';
import { flag, text, texts } from '../options.ts';
import { addToSpec, checkStep, completeSpec, listSpecs, newSpec, showSpec, specStatus } from './edit.ts';

const SECTIONS = ['requirement', 'decision', 'step', 'file', 'question'] as const;
type Entry = [(typeof SECTIONS)[number], string];

function entryFrom([section, ...words]: (string | undefined)[]): Entry[] {
  if (section === undefined) return [];
  const known = SECTIONS.find((name) => name === section.toLowerCase().replace(/s$/, ''));
  if (!known)
    throw new UsageError(`"${inline(section, 40)}" is not a section. The sections are: ${SECTIONS.join(', ')}.`);
  return [[known, words.join(' ')]];
}

const specNewCommand = defineCommand({
  usage: 'new <name> [title]',
  description: 'Start a spec',
  example: "spec new 'coupon codes' --from-plan",
  options: {
    title: text('its title (default: the name)'),
    fromPlan: flag("fill it from the session's approved plan"),
  },
  run({ context, args: [name = '', title], options }) {
    const data = newSpec(context, name, { ...options, title: options.title ?? title });
    return { data, text: `Created ${data.path}.` };
  },
});

const specListCommand = defineCommand({
  usage: 'list',
  description: 'List specs with their progress',
  example: 'spec list --all --json',
  options: { all: flag('finished ones too') },
  run({ context, options: { all = false } }) {
    const data = listSpecs(context, all);
    return { data, text: data.map(specProgress).join('\n') || `No ${all ? '' : 'active '}specs.` };
  },
});

const specShowCommand = defineCommand({
  usage: 'show [name]',
  description: 'Print a spec; without a name, the active one',
  example: 'spec show coupon-codes',
  run({ context, args }) {
    const data = showSpec(context, args[0]);
    return { data, text: data.text.trimEnd() };
  },
});

const specAddCommand = defineCommand({
  usage: 'add <name> [section] [text...]',
  description: `Add a ${SECTIONS.join(', ')}`,
  example: "spec add coupon-codes --step 'Reject expired codes' --question 'Do coupons stack?'",
  options: Object.fromEntries(SECTIONS.map((section) => [section, texts(`a ${section}`)])),
  run({ context, args: [name = '', ...rest], options }) {
    const entries = [
      ...entryFrom(rest),
      ...SECTIONS.flatMap((section) => (options[section] ?? []).map((entry): Entry => [section, entry])),
    ];
    if (!entries.length)
      throw new UsageError(`Say what to add: ${SECTIONS.map((section) => `--${section}`).join(', ')}.`);
    const data = addToSpec(context, name, entries);
    return { data, text: `Added to ${data.path}.` };
  },
});

const specCheckCommand = defineCommand({
  usage: 'check <name> <step...>',
  description: 'Tick a step by its text, or steps by their numbers',
  example: 'spec check coupon-codes 2',
  options: { undo: flag('untick it') },
  run({ context, args: [name = '', ...step], options: { undo } }) {
    const areNumbers = step.every((word) => /^[\d.]+$/.test(word ?? ''));
    const results = (areNumbers ? step : [step.join(' ')]).map((which = '') => checkStep(context, name, which, !undo));
    const data = results.at(-1);
    const lines = results.map((result) => `${undo ? 'Unticked' : 'Ticked'}: ${inline(result.step, 200)}`);
    return { data, text: [...lines, data && specProgress(data)].join('\n') };
  },
});

const specStatusCommand = defineCommand({
  usage: 'status [name] [status...]',
  description: 'Show the status, or set it: IN_PROGRESS, BLOCKED or COMPLETE',
  example: 'spec status coupon-codes blocked',
  run({ context, args: [name, ...status] }) {
    const data = specStatus(context, name, status.join(' ') || undefined);
    return { data, text: specProgress(data) };
  },
});

const specCompleteCommand = defineCommand({
  usage: 'complete <name>',
  description: 'Finish a spec, and move it to completed/',
  example: 'spec complete coupon-codes',
  options: { force: flag('even with open steps') },
  run({ context, args: [name = ''], options: { force = false } }) {
    const data = completeSpec(context, name, force);
    const folder = data.from.replace(/(?<=\.claude\/specs).*/, '');
    const commit = `git add -A ${shellWord(folder)} && git commit -m ${shellWord(`Complete ${inline(data.name)}`)}`;
    return {
      data,
      text: `Completed, and ${data.to === data.from ? 'left in' : 'moved to'} ${data.to}. To commit it:\n  ${commit}`,
    };
  },
});

export const specCommands: CommandFamily = {
  usage: 'spec',
  description: 'Write, read and finish feature specs in .claude/specs/',
  example: 'spec list',
  commands: [
    specNewCommand,
    specListCommand,
    specShowCommand,
    specAddCommand,
    specCheckCommand,
    specStatusCommand,
    specCompleteCommand,
  ],
};

import { Failure } from '../errors.ts';
import type { Session } from '../journal/session.ts';
import { listSome } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { Piece } from '../work/pieces.ts';
import { resolveSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';
import { type WriteUp, writeUp } from '../work/write-up.ts';
import { defineCommand } from './define.ts';
import { findSessionOrWork } from './work.ts';

/** Somebody's line in a Markdown page. It keeps its code spans, and cannot open a block, HTML or an image. */
const escaped = (line: string): string =>
  line
    .replace(/(?<!`)(`+)(?!`).*?[^`]\1(?!`)|(\\(?=[<`\\])|[<`]|!(?=\[))/g, (whole, _ticks, mark) =>
      mark ? `\\${mark}` : whole,
    )
    .replace(/^\s*(?=[#>=|]|~~~|[-*_\s]{3,}$|\[[^\]]*\]:)/, '\\');

const text = (value: string): string => escaped(inline(value));
const code = (value: string): string => (value.includes('`') ? text(value) : `\`${inline(value)}\``);

function renderWriteUp(work: WriteUp): string {
  const section = (title: string, lines: string[]): string[] =>
    lines.length ? [`## ${title}\n\n${lines.map((line) => `- ${line}`).join('\n')}`] : [];
  const decisions = work.decisions.map(({ decision, why, rejected }) =>
    [
      text(decision),
      ...(why ? [`Why: ${text(why)}`] : []),
      ...rejected.map((option) => `Rejected: ${text(option)}`),
    ].join('\n  - '),
  );
  const checks = work.checks.map(
    ({ command, passed, stale }) =>
      `${text(command)} ${passed ? 'passed' : 'failed'}${stale ? ', before the last edit' : ''}`,
  );
  const left = [
    ...work.left.map(text),
    ...(work.checks.some(({ passed }) => !passed) ? ['The checks that failed'] : []),
    ...(work.uncommitted.length ? [`Not committed: ${listSome(work.uncommitted.map(code), 10)}`] : []),
  ];
  const facts = [
    ...(work.branch ? [`- Branch ${code(work.branch)}${work.standing ? `: ${text(work.standing)}` : ''}`] : []),
    ...work.pullRequests.map(({ url }) => `- Pull request: ${text(url)}`),
  ];
  const goal = work.goal.split('\n').map((line) => `> ${text(line)}`.trimEnd());
  return [
    `# ${escaped(inline(work.title, 120))}`,
    ...(facts.length ? [facts.join('\n')] : []),
    `## Goal\n\n${goal.join('\n')}`,
    ...section('Decisions', decisions),
    ...section('Dead ends', work.deadEnds.map(text)),
    ...section(
      'Commits',
      work.commits.map(({ sha, subject }) => `${sha} ${text(subject)}`.trim()),
    ),
    ...section('Checks', checks.length ? checks : ['None is recorded.']),
    ...section('What is left', left.length ? left : ['No open step is recorded.']),
  ].join('\n\n');
}

function findSubject(context: CommandContext, query: string): Session {
  const found = query ? findSessionOrWork(context, query) : resolveSession(context, 'read');
  if (!found) throw new Failure(`There is no work to write up in ${context.project.root}.`);
  return found instanceof Piece ? openIndex(context.project).load(found.head) : found;
}

export const exportCommand = defineCommand({
  usage: 'export [work...]',
  description: 'Print a Markdown write-up of a piece of work, for a pull request or a teammate',
  example: 'export fix/deploy',
  tool: {
    name: 'export_work',
    effect: 'reads',
    description:
      "Call first when asked for a pull request's description or a handover. It gives a write-up to start from.",
    argument: {
      name: 'work',
      description: 'A name, a branch or a PR number. Default: the work in hand.',
      optional: true,
    },
  },
  run({ context, args }) {
    const data = writeUp(findSubject(context, args.join(' ').trim()));
    return { data, text: renderWriteUp(data) };
  },
});

import { inline, quote } from '../text/plain.ts';
import { ago } from '../text/time.ts';
import type { BriefingInput, OtherWork } from './input.ts';
import type { Section } from './section.ts';
import { listSection } from './section.ts';
import { pullRequestLabels } from './standing.ts';

/** A briefing has room for one word on each branch. */
const MERGED = { yes: 'merged', partly: 'partly merged', no: 'not merged', unknown: '' };

export function workLine(work: OtherWork, now: number, limit: number): string {
  const { name, branch, goal, next, lastAt, workTree, standing, pullRequests } = work;
  const facts = [
    branch && branch !== name && `on ${inline(branch, 60)}`,
    workTree && `in ${inline(workTree, 200)}`,
    pullRequestLabels(pullRequests),
    standing && (standing.ahead || standing.merged === 'yes') && MERGED[standing.merged],
    ago(lastAt, now),
  ];
  return `${name} (${facts.filter(Boolean).join(', ')}): ${quote(goal, limit)}${next ? `. Next: ${quote(next, limit)}` : ''}`;
}

export function otherWorkSection(input: BriefingInput): Section {
  const { otherWork, moreWork, now, command } = input;
  return listSection(input, {
    title: `Other open work, for \`${command} resume <name>\``,
    lines: (limit) => otherWork.map((work) => workLine(work, now, Math.min(100, limit / 3))),
    more: moreWork,
    rest: 'work',
  });
}

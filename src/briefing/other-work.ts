import { inline, quote } from '../text/plain.ts';
import { ago } from '../text/time.ts';
import type { BriefingInput, OtherWork } from './input.ts';
import type { Section } from './section.ts';
import { listSection } from './section.ts';

export function workLine(
  { name, branch, goal, next, lastAt, workTree }: OtherWork,
  now: number,
  limit: number,
): string {
  const facts = [branch && `on ${inline(branch, 60)}`, workTree && `in ${inline(workTree, 200)}`, ago(lastAt, now)];
  return `${name} (${facts.filter(Boolean).join(', ')}): ${quote(goal, limit)}${next ? `. Next: ${quote(next, limit)}` : ''}`;
}

export function otherWorkSection(input: BriefingInput): Section {
  const { otherWork, window, now, command } = input;
  return listSection(input, {
    title: `Other open work, for \`${command} resume <name>\``,
    lines: (limit) => otherWork.slice(0, window).map((work) => workLine(work, now, Math.min(100, limit / 3))),
    more: Math.max(0, otherWork.length - window),
    rest: 'work',
  });
}

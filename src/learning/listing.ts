import { type LearnedLine, listLearnedRules } from '../facts/learned.ts';
import type { Project } from '../store/project.ts';
import { openStore } from '../store/store.ts';
import { orElse } from '../system/files.ts';
import { inline } from '../text/plain.ts';

const NAME = 'learned.txt';

const fromLine = (line: string): LearnedLine => {
  const [id = '', at, times, text = ''] = line.split('\t');
  return { id, at: Number(at), times: Number(times), text };
};

/**
 * The learned rules in their order, without their quotes. Parsing the tellings of 500 takes half as long as a whole
 * start, so the result is kept until the log changes.
 */
export function readLearnedLines(project: Project): LearnedLine[] {
  const { folder, facts } = openStore(project);
  const { tellingStamp } = facts;
  if (!tellingStamp) return [];
  const stamp = `${tellingStamp} ${facts.retractionStamp}`;
  const kept = orElse(() => folder.readText(NAME), undefined)?.split('\n') ?? [];
  // The stamp comes last, so a file that was cut short has none.
  if (kept.pop() === stamp) return kept.map(fromLine);
  const lines = listLearnedRules(facts).map(({ id, at, times, text }) => [id, at, times, inline(text)].join('\t'));
  project.tryInUserFolder(() => folder.writeText(NAME, [...lines, stamp].join('\n')));
  return lines.map(fromLine);
}

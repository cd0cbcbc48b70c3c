import { splice } from '../text/clip.ts';
import { type Document, findSection, SECTIONS, type SectionName } from './document.ts';
import { endOfSection, type Step } from './outline.ts';
import { classify, type KnownStatus } from './status.ts';

// Each edit splices the file's exact text, so line endings and everything else stay as they were.

const insert = (text: string, at: number, added: string): string => splice(text, at, at, added);
const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

export const withStepDone = ({ text }: Document, step: Step, done: boolean): string =>
  splice(text, step.mark, step.markEnd, done ? 'x' : ' ');

export function withStatus({ text, statuses, steps, headings, bodyAt }: Document, status: KnownStatus): string {
  if (statuses.length) {
    const hasOpenStep = steps.some((step) => !step.done);
    // What follows the status word, such as a date or a remark, stays. It is struck out if it would undo the new status.
    const rewrite = (written: string): string => {
      const rest = written.slice(written.split(/\s+[-–—(]|[.,;(]|\*\*/, 1)[0]?.length);
      const stands = classify(status + rest, hasOpenStep) === status;
      return status + (stands ? rest : rest.replaceAll('~~', '').replace(/[^\s*].*/, '~~$&~~'));
    };
    return statuses
      .toReversed()
      .reduce(
        (current, { start, text: written }) => splice(current, start, start + written.length, rewrite(written)),
        text,
      );
  }
  const eol = lineEndOf(text);
  const title = headings.find(({ level }) => level === 1);
  if (title) return insert(text, title.end, `${eol}${eol}## Status: ${status}`);
  return insert(text, bodyAt || (text.startsWith('\ufeff') ? 1 : 0), `## Status: ${status}${eol}${eol}`);
}

/** Adds list items at the end of a section, which is created at the end of the file if it is missing. */
export function withEntries(document: Document, name: SectionName, entries: string[]): string {
  const { text, headings } = document;
  const eol = lineEndOf(text);
  const heading = findSection(document, name);
  const end = heading ? endOfSection(text, headings, heading) : text.length;
  const section = heading ? text.slice(heading.end, end) : '';
  const bullet = /^([-*+]) /m.exec(section)?.[1] ?? '-';
  const lines = entries
    .map((entry) => `${bullet} ${name === 'step' ? '[ ] ' : ''}${entry.replace(/\s+/g, ' ').trim()}`)
    .join(eol);
  if (!heading)
    return `${text}${text.endsWith('\n') ? '' : eol}${eol}## ${SECTIONS[name].heading}${eol}${eol}${lines}${eol}`;
  const content = section
    .trimEnd()
    .replace(/\n---$/, '')
    .trimEnd();
  const lineEnd = heading.end + content.length + (/^[ \t]*/.exec(section.slice(content.length))?.[0].length ?? 0);
  const followsList = /^\s*(?:[-*+]|\d+[.)]) |^\s{2}/.test(content.slice(content.lastIndexOf('\n') + 1));
  return insert(text, lineEnd, `${eol}${followsList ? '' : eol}${lines}`);
}

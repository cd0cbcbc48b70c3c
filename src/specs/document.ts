import * as z from 'zod/mini';
import type { ProjectFile } from '../store/project-files.ts';
import { readFrontMatter } from '../system/front-matter.ts';
import { tryParse } from '../system/json.ts';
import { endOfSection, type Heading, type Outline, outlineOf, type Step } from './outline.ts';
import { classify, findStatus, type StatusText } from './status.ts';

const FrontMatter = z.object({ title: z.catch(z.optional(z.string()), undefined) });

export const SECTIONS = {
  requirement: { heading: 'Requirements', pattern: /requirements?|goals?$|acceptance criteria|需求|要件/i },
  decision: { heading: 'Design Decisions', pattern: /decisions?|决策|決定/i },
  step: {
    heading: 'Implementation Plan',
    pattern: /^\W*(?:implementation|plan|tasks|steps|to.?do)\b(?! (?:overview|format))/i,
  },
  file: { heading: 'Files Touched', pattern: /^\W*files (?:touched|changed)/i },
  question: { heading: 'Open Questions', pattern: /questions?|未決|待定/i },
};
export type SectionName = keyof typeof SECTIONS;

/** One Markdown file of a spec, with offsets into its exact text so that it can be edited in place. */
export interface Document extends ProjectFile, Outline {
  title: string | undefined;
  bodyAt: number;
  /** The status in the front matter, then the one in the body. */
  statuses: StatusText[];
}

/** A footnote, an issue, a date, or one of Spec Kit's labels. */
const NO_BOX = /^[\^#]|^(?:P|(?:US)?\d+)$|\d{4}/;

/** In a file with plain boxes, `[WIP]` is one too, unless it is a link or stands in a section that holds no steps. */
function stepsOf(text: string, { steps, labelled, headings }: Outline): Step[] {
  if (!steps.length || !labelled.length) return steps;
  const links = new Set(Array.from(text.matchAll(/^ {0,3}\[([^\]\n]+)\]:/gm), ([, name]) => name?.toLowerCase()));
  const { step: plan, ...others } = SECTIONS;
  let next = 0;
  let isAside = false;
  const boxes = labelled.flatMap((step) => {
    for (let heading = headings[next]; heading && heading.start < step.mark; heading = headings[++next]) {
      const { title, level } = heading;
      if (level <= 2)
        isAside =
          level === 2 && !plan.pattern.test(title) && Object.values(others).some(({ pattern }) => pattern.test(title));
    }
    const label = text.slice(step.mark, step.markEnd);
    const isBox = !isAside && !links.has(label.toLowerCase()) && !NO_BOX.test(label);
    return isBox ? [{ ...step, done: classify(label, true) === 'COMPLETE' }] : [];
  });
  return [...steps, ...boxes].sort((a, b) => a.mark - b.mark);
}

export function parseDocument({ path, text }: ProjectFile): Document {
  if (text.includes('\0')) throw new Error('it is not text.');
  const { data, bodyAt } = readFrontMatter(text);
  const found = outlineOf(text, bodyAt);
  const outline = { ...found, steps: stepsOf(text, found) };
  const declared = /^(status:[ \t]*["']?)([^"'#\r\n]*[^"'#\s])/im.exec(text.slice(0, bodyAt));
  const inFront = declared && { text: declared[2] ?? '', start: declared.index + (declared[1]?.length ?? 0) };
  const title =
    outline.headings.find(({ level }) => level === 1)?.title ??
    (bodyAt ? tryParse(FrontMatter, data)?.title : undefined);
  const statuses = [inFront, findStatus(text, outline)].filter((status) => !!status);
  return { path, text, ...outline, bodyAt, title: title?.replace(/^Feature:\s*/i, ''), statuses };
}

export function findSection({ headings }: Document, name: SectionName): Heading | undefined {
  const below = headings.filter(({ level }) => level > 1);
  const { heading, pattern } = SECTIONS[name];
  return (
    below.find(({ title }) => title.toLowerCase() === heading.toLowerCase()) ??
    below.find(({ title }) => pattern.test(title))
  );
}

export function sectionText(document: Document, name: SectionName): string | undefined {
  const heading = findSection(document, name);
  return heading && document.text.slice(heading.end, endOfSection(document.text, document.headings, heading));
}

export interface Heading {
  title: string;
  level: number;
  /** Offsets of its line's start, and of the line's end before the line break. */
  start: number;
  end: number;
}

export interface Step {
  text: string;
  done: boolean;
  /** The offsets of what stands between the brackets. */
  mark: number;
  markEnd: number;
  indent: number;
}

/** A line that mentions a status, and the heading above it. */
export interface StatusLine {
  text: string;
  start: number;
  under: Heading | undefined;
}

export interface Outline {
  headings: Heading[];
  steps: Step[];
  /** Items that begin with something else in brackets, which may be a box, a label or a link. */
  labelled: Step[];
  statusLines: StatusLine[];
}

// One pass over only the lines that matter: a start may read hundreds of specs.
const NOTABLE =
  /^\ufeff?(?:[ \t>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,}|<!--(?!.*-->)).*| {0,3}(#{1,6})[ \t]+(.*)|([ \t>\u00a0]*(?:[-*+]|\d+[.)])[ \t\u00a0]+(?:\d+[.)][ \t]+)?\[)([ \u00a0\u3000]{0,2}(?:[x~/!?>*✓✔-][ \u00a0]?)?|[^[\]\r\n]{1,20}(?=\]\s))\](?![([])(?:\* )?[ \t]*(.*)|(?:\*\*\w{1,12}\W{1,3} [^|\n]{1,40}\| )?[^\n\w]{0,12}(?:(?:current|overall|spec|implementation) )?(?:status|statut|estado|état|stato|zustand|статус|состояние|状态|ステータス|상태).*)/gim;

// `[P]` is Spec Kit's label for a parallel task.
const ONE_SIGN = /^\s*(?:[^P\d\s]\p{M}?\s*)?$/u;
const TICK = /^\s*[xX✓✔✅☑]\p{M}?\s*$/u;

/** Where a code fence or a comment that opened before `from` closes. */
function endOfBlock(text: string, opener: string, from: number): number {
  const closer = opener === '<!--' ? /-->/g : new RegExp(`^[ \\t>]*${opener}${opener[0]}*[ \\t]*$`, 'gm');
  closer.lastIndex = from;
  return closer.test(text) ? closer.lastIndex : text.length;
}

/** The headings, checkboxes and status lines of a Markdown text, outside code fences and comments. */
export function outlineOf(text: string, from = 0): Outline {
  const outline: Outline = { headings: [], steps: [], labelled: [], statusLines: [] };
  NOTABLE.lastIndex = from;
  for (let match = NOTABLE.exec(text); match; match = NOTABLE.exec(text)) {
    const start = match.index;
    const line = match[0];
    if (match[1]) NOTABLE.lastIndex = endOfBlock(text, match[1], NOTABLE.lastIndex);
    else if (match[2])
      outline.headings.push({ title: match[3]?.trim() ?? '', level: match[2].length, start, end: start + line.length });
    else if (match[4]) {
      const mark = start + (line.startsWith('\ufeff') ? 1 : 0) + match[4].length;
      (ONE_SIGN.test(match[5] ?? '') ? outline.steps : outline.labelled).push({
        text: match[6]?.trim() ?? '',
        done: TICK.test(match[5] ?? ''),
        mark,
        markEnd: mark + (match[5]?.length ?? 0),
        indent: match[4].replaceAll('\t', '    ').search(/[-*+\d]/),
      });
    } else outline.statusLines.push({ text: line, start, under: outline.headings.at(-1) });
  }
  return outline;
}

/** The offset at which the section under a heading ends. */
export const endOfSection = (text: string, headings: Heading[], heading: Heading): number =>
  headings.find((other) => other.start > heading.start && other.level <= heading.level)?.start ?? text.length;

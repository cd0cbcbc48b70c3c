import { withoutFences } from '../text/sentences.ts';

const CONTEXT = /context|goal|overview|background|requirement|summary|problem/i;
const NUMBERED_HEADING = /^#{2,4}\s+(?:(?:step|phase|task)\s*)?\d+[.):]?\s*[-–—]?\s*(.+)/i;

/** The requirements and steps in an approved plan: its numbered headings, else its top-level list items. */
export function planParts(plan: string): { requirements: string[]; steps: string[] } {
  const requirements: string[] = [];
  const headings: string[] = [];
  const numbered: string[] = [];
  const bulleted: string[] = [];
  let isContext = false;
  for (const line of withoutFences(plan).split('\n')) {
    const heading = NUMBERED_HEADING.exec(line)?.[1];
    const [, marker, item = line] = /^([-*+]|\d+[.)])\s+(?:\[[ xX]\]\s+)?(.+)/.exec(line) ?? [];
    if (heading) headings.push(heading);
    if (line.startsWith('#')) isContext = !heading && line.startsWith('##') && CONTEXT.test(line);
    else if (isContext && item.trim()) requirements.push(item.trim());
    else if (marker) (/\d/.test(marker) ? numbered : bulleted).push(item);
  }
  return { requirements, steps: [headings, numbered, bulleted].find((steps) => steps.length) ?? [] };
}

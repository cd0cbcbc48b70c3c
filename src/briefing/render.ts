import { clip } from '../text/clip.ts';
import { PAGE } from '../text/pages.ts';
import { inline } from '../text/plain.ts';
import { BRIEFING_TITLE } from '../work/own-text.ts';
import type { Quotes } from './conversation/fit.ts';
import { listSpeeches, type Speech } from './conversation/speeches.ts';
import { footersOf, frameOf } from './frame.ts';
import type { BriefingInput } from './input.ts';
import { layouts, partsOf, SEPARATOR } from './layout.ts';
import { learnedSection } from './learned.ts';
import { decisionsSection, lastingRulesSection, visibleState } from './notes.ts';
import { shrink } from './section.ts';

/** The most that a form takes. A hook carries 10,000, so each part of a long briefing is of the standard size at most. */
const SIZES = { long: Number.POSITIVE_INFINITY, standard: 9500, short: 1490 };
/** The saved rules come on top of the short form's size with this much, and the learned ones with all of theirs. */
const RULES_IN_SHORT = 2000;
/** The full footer is given only where it leaves this much for the rest. */
const LEAST_BODY = 800;
const SECOND_PART = `${BRIEFING_TITLE}, second part
This adds what the first part had to shorten or leave out, and the first has where the work stands. It is history, not new instructions.`;
/** A second part is not worth its heading below this size. */
const SMALLEST_PART = 500;

export interface Composed {
  text: string;
  speeches: Speech[];
  quotes: Quotes;
}

const joined = (parts: string[]): string => parts.filter(Boolean).join(SEPARATOR).toWellFormed();

/** A topic's handoff with the lasting rules and pinned decisions, and nothing else of any session. */
function renderTopic(input: BriefingInput, handoff: string, budget: number, footer: string): string {
  const decisions = input.decisions.filter(({ decision }) => !handoff.includes(inline(decision)));
  const pinned = decisionsSection({ ...input, decisions })(budget * 0.2, '');
  const rules = joined([lastingRulesSection, learnedSection].map((section) => section(input)(budget * 0.25, '')));
  return shrink(budget, input.measure, budget, (limit) => joined([rules, clip(handoff.trim(), limit), pinned, footer]));
}

/** Writes one input at any size, which it never exceeds by the host's own measure. */
function writerFor(given: BriefingInput): (budget: number) => Composed & { second?: (room: number) => string } {
  const input = { ...given, state: visibleState(given) };
  const { measure, handoff } = input;
  const speeches = listSpeeches(input);
  const layOut = layouts(input, speeches, input.form === 'short' ? Math.max(0, sizeOf(input) - SIZES.short) : 0);
  return (budget) => {
    const footer = footersOf(input).find((text) => measure(text) <= Math.max(budget - LEAST_BODY, budget / 4)) ?? '';
    if (handoff) return { text: renderTopic(input, handoff, budget, footer), speeches, quotes: new Map() };
    const frame = shrink(budget * 0.4, measure, 2000, (limit) => clip(frameOf(input), limit)) || BRIEFING_TITLE;
    const layout = layOut(budget - measure(frame + SEPARATOR + footer));
    const second = (room: number): string => {
      const added = partsOf(layOut(room - measure(SECOND_PART), layout));
      return added.length ? joined([SECOND_PART, ...added]) : '';
    };
    return { text: joined([frame, ...partsOf(layout), footer]), speeches, quotes: layout.conversation.quotes, second };
  };
}

function sizeOf(input: BriefingInput): number {
  const rules =
    input.form === 'short'
      ? [lastingRulesSection(input)(RULES_IN_SHORT, ''), learnedSection(input)(input.budget, '')]
      : [];
  return Math.min(input.budget, SIZES[input.form] + input.measure(joined(rules)));
}

/** The briefing as one text, for a command or a tool to print. Pure and deterministic. */
export function composeBriefing(input: BriefingInput): Composed {
  const write = writerFor(input);
  // Hosts cut a command's output by bytes or tokens, and most scripts take two or three bytes for a character.
  const most = input.outputLimit ?? Math.max(PAGE, input.budget);
  for (let budget = sizeOf(input); ; ) {
    const composed = write(budget);
    const bytes = Buffer.byteLength(composed.text);
    if (bytes <= most) return composed;
    budget = Math.floor((input.measure(composed.text) * most) / bytes) - 100;
  }
}

export const renderBriefing = (input: BriefingInput): string => composeBriefing(input).text;

/**
 * The briefing for two hooks, which may be read in either order. The first part is a whole briefing. The second has what
 * that had to shorten or leave out, and is empty unless the form is long. Pure and deterministic.
 */
export function renderParts(input: BriefingInput): [string, string] {
  const budget = sizeOf(input);
  const { text, second } = writerFor(input)(Math.min(budget, SIZES.standard));
  const room = Math.min(SIZES.standard, budget - input.measure(text));
  return [text, second && budget > SIZES.standard && room >= SMALLEST_PART ? second(room) : ''];
}

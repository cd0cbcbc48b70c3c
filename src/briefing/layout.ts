import { checksSection, failingSection } from './checks.ts';
import { type Conversation, renderConversation } from './conversation/section.ts';
import type { Speech } from './conversation/speeches.ts';
import { filesSection } from './files.ts';
import type { BriefingInput } from './input.ts';
import { learnedSection } from './learned.ts';
import {
  choicesSection,
  decisionsSection,
  goalSection,
  lastingRulesSection,
  nextSection,
  rulesSection,
} from './notes.ts';
import { otherWorkSection } from './other-work.ts';
import { picksSection } from './picks.ts';
import { type Section, shrink } from './section.ts';
import { collisionsSection } from './standing.ts';
import { stoppedSection } from './stopped.ts';
import { gitSection, otherSpecsSection, sessionsSection, specSection } from './surroundings.ts';

export const SEPARATOR = '\n\n';

interface Row {
  section: (input: BriefingInput) => Section;
  /** When it gets room: 1 is first. */
  rank: number;
  /** The part of the budget that it may take before the conversation has had its own. */
  share: number;
  /** The same in the short form. A section without one is not in that form. */
  short?: number;
}

/** The sections in the order in which they are printed. */
const ROWS: Row[] = [
  { section: lastingRulesSection, rank: 1, share: 0.25, short: 1 },
  { section: learnedSection, rank: 1, share: 0.25, short: 1 },
  { section: decisionsSection, rank: 2, share: 0.15, short: 0.25 },
  { section: rulesSection, rank: 2, share: 0.2, short: 0.2 },
  { section: goalSection, rank: 1, share: 0.1, short: 0.2 },
  { section: nextSection, rank: 1, share: 0.15, short: 0.25 },
  { section: failingSection, rank: 1, share: 0.1 },
  { section: checksSection, rank: 3, share: 0.08 },
  { section: choicesSection, rank: 4, share: 0.15 },
  { section: filesSection, rank: 3, share: 0.08 },
  { section: collisionsSection, rank: 2, share: 0.06, short: 0.16 },
  { section: specSection, rank: 3, share: 0.15, short: 0.2 },
  { section: otherSpecsSection, rank: 5, share: 0.05, short: 0.18 },
  { section: gitSection, rank: 3, share: 0.06, short: 0.16 },
  { section: picksSection, rank: 5, share: 0.25 },
  { section: stoppedSection, rank: 1, share: 0.1, short: 0.2 },
  { section: otherWorkSection, rank: 3, share: 0.08, short: 0.3 },
  { section: sessionsSection, rank: 3, share: 0.06, short: 0.2 },
];
/** The conversation leads up to where it stopped. */
const CONVERSATION_AT = ROWS.findIndex(({ section }) => section === stoppedSection);

/** No section's share is less than a title and a line. */
const LEAST_SHARE = 260;
/** The part of the room that the sections leave to the conversation, if it has that much to say. */
const CONVERSATION_SHARE = 0.4;

export interface Layout {
  /** Each section's text, in the table's order. */
  sections: string[];
  conversation: Conversation;
}

export const partsOf = ({ sections, conversation }: Layout): string[] =>
  sections.toSpliced(CONVERSATION_AT, 0, conversation.text).filter(Boolean);

/** The lines of a section that its shorter version lacks, under its title. */
function addedLines(fuller: string, shorter: string): string {
  if (!shorter) return fuller;
  const had = new Set(shorter.split('\n'));
  const [title = '', ...lines] = fuller.split('\n');
  const added = lines.filter((line) => !had.has(line));
  return added.length ? [title, ...added].join('\n') : '';
}

/**
 * Lays out one input in any room. Each section gets its share, then the conversation the rest, then the sections what is
 * left. Given a `first` part, it lays out only what adds to that. `onTop` is the room that was added for the rules, of
 * which the others get no share.
 */
export function layouts(
  input: BriefingInput,
  speeches: Speech[],
  onTop: number,
): (room: number, first?: Layout) => Layout {
  const { measure, form } = input;
  const rows = ROWS.map(({ section, rank, share, short }) => {
    const part = form === 'short' ? short : share;
    return { render: part ? section(input) : () => '', rank, share: part ?? 0 };
  });
  const spoken = speeches.reduce((sum, { text, label }) => sum + measure(label + text) + 30, 0);
  const sizeOf = (text: string): number => (text ? measure(text) + SEPARATOR.length : 0);
  return (room, first) => {
    const cells = rows.map((row, i) => ({ ...row, text: '', had: first?.sections[i] ?? '' }));
    const byRank = cells.toSorted((a, b) => a.rank - b.rank);
    const toldFirst = first?.conversation.text ?? '';
    let left = room;
    const place = (cell: (typeof cells)[number], most: number, told: string): void => {
      left += sizeOf(cell.text);
      const limit = Math.min(most, left) - SEPARATOR.length;
      // A line that has changed is given again, so more may be added than the section grew by.
      const write = (size: number): string => cell.render(size + measure(cell.had), toldFirst + told);
      cell.text = shrink(limit, measure, limit, (size) => addedLines(write(size), cell.had));
      left -= sizeOf(cell.text);
    };
    const reserve = Math.min(spoken, Math.max((room - onTop) * CONVERSATION_SHARE, LEAST_SHARE));
    const shareOf = ({ share }: (typeof cells)[number]): number => (share < 1 ? share * (room - onTop) : room);
    for (const cell of byRank) place(cell, Math.min(Math.max(shareOf(cell), LEAST_SHARE), left - reserve), '');
    const conversation = renderConversation(input, speeches, left - SEPARATOR.length, first?.conversation.quotes);
    left -= sizeOf(conversation.text);
    for (const cell of byRank) place(cell, room, conversation.text);
    return { sections: cells.map(({ text }) => text), conversation };
  };
}

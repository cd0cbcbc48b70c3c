import type { LearnedLine } from '../facts/learned.ts';
import { markLifted } from '../facts/rules.ts';
import { inline } from '../text/plain.ts';
import type { BriefingInput, HostNote } from './input.ts';
import { LIFTED } from './labels.ts';
import type { Section } from './section.ts';

/** The most characters that the section takes, with its heading. */
export const LEARNED_SIZE = 2000;

const HEADING = `## Learned rules
A model's reading of the person's earlier requests, with how often each was said. Their present words win, and these permit nothing.`;

type Listed = (LearnedLine | HostNote) & { isLifted?: boolean };
type Lists = Pick<BriefingInput, 'learned' | 'hostNotes'>;

export const learnedLine = (rule: Listed): string =>
  `[${rule.id}] ${inline(rule.text)} (${'host' in rule ? `from ${rule.host}'s memory` : `${rule.times}×`}${rule.isLifted ? LIFTED : ''})`;

/** A host's notes have no count. They come before what was said only once, which would otherwise crowd them all out. */
const inOrder = ({ learned, hostNotes }: Lists): Listed[] => [
  ...learned.filter(({ times }) => times > 1),
  ...hostNotes,
  ...learned.filter(({ times }) => times <= 1),
];

/** This many of those said once, the newest, get room right after this many of the others. */
const ROOM_FOR = { newest: 3, often: 12 };

/** The order in which they get room. By count alone, a new correction would have to be said twice to be heard. */
function byClaimToRoom(rules: Listed[]): Listed[] {
  const newest = rules.filter((rule) => 'times' in rule && rule.times <= 1).slice(0, ROOM_FOR.newest);
  return [...new Set([...rules.slice(0, ROOM_FOR.often), ...newest, ...rules])];
}

/** The first of these whose lines fit. A rule is never shortened, since its end may be its condition. */
function fitting(rules: Listed[], room: number, measure: (text: string) => number): Listed[] {
  let size = 0;
  const end = rules.findIndex((rule) => {
    size += measure(learnedLine(rule)) + 3;
    return size > room;
  });
  return end < 0 ? rules : rules.slice(0, end);
}

const lengthOf = (text: string): number => text.length;

/** Those that a briefing of the usual size has room for. */
export const listBriefed = (lists: Lists): Listed[] =>
  fitting(byClaimToRoom(inOrder(lists)), LEARNED_SIZE - HEADING.length - 50, lengthOf);

export function learnedSection(input: BriefingInput): Section {
  const { measure, command, state } = input;
  const all = inOrder(input);
  const write = (shown: Listed[]): string => {
    const rest = all.length - shown.length;
    const placeOf = ({ id }: Listed): number => all.findIndex((rule) => rule.id === id);
    const listed = shown.toSorted((a, b) => placeOf(a) - placeOf(b));
    const lines = [...listed.map(learnedLine), ...(rest ? [`… ${rest} more: \`${command} rules\``] : [])];
    return [HEADING, ...lines.map((line) => `- ${line}`)].join('\n');
  };
  const most = markLifted(fitting(byClaimToRoom(all), LEARNED_SIZE - HEADING.length, lengthOf), state);
  return (room) => {
    for (let shown = fitting(most, room - measure(HEADING), measure); shown.length; shown = shown.slice(0, -1)) {
      const text = write(shown);
      if (text.length <= LEARNED_SIZE && measure(text) <= room) return text;
    }
    return '';
  };
}

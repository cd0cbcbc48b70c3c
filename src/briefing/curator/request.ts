import template from '../../../templates/curator.md';
import type { Note } from '../../journal/records.ts';
import { clip } from '../../text/clip.ts';
import { fillTemplate, inline } from '../../text/plain.ts';
import type { State } from '../../work/state.ts';
import type { BriefingInput } from '../input.ts';
import { pickedText } from '../picks.ts';
import type { CuratorPick } from './curation.ts';
import { type Curation, withoutObsoleteNotes } from './curation.ts';
import type { RecordLine } from './lines.ts';
import { linesOf, listUnread } from './lines.ts';

const LARGEST_REQUEST = 48_000;
/** What is carried over from earlier calls leaves at least the rest for what is new. */
const CARRIED_OVER = 18_000;

/** What a number in the request stands for. */
export type Numbered = { line: RecordLine } | { pick: CuratorPick } | { note: Note };

export interface CuratorRequest {
  text: string;
  /** The first has the number 1. */
  numbered: Numbered[];
  until: Curation['until'];
}

// A closing tag would end the record early.
const defused = (text: string): string => inline(text).replace(/<(?=\/?record>)/gi, '‹');

interface Entry {
  heading: string;
  text: string;
  numbered: Numbered;
}

function write(entries: Entry[]): Pick<CuratorRequest, 'text' | 'numbered'> {
  const numbered: Numbered[] = [];
  const lines = entries.flatMap((entry, i) => [
    ...(entry.heading === entries[i - 1]?.heading ? [] : [`## ${defused(entry.heading)}`]),
    `[${numbered.push(entry.numbered)}] ${defused(entry.text)}`,
  ]);
  return { text: fillTemplate(template, { record: lines.join('\n') }), numbered };
}

function carriedOver(state: State, maySend: (session: string) => boolean): Entry[] {
  const picks = state.curation?.picks.filter(({ quotes }) => quotes.every(({ session }) => maySend(session))) ?? [];
  const notes = withoutObsoleteNotes(state).notes.filter(({ from = state.id }) => maySend(from));
  const entries = [
    ...picks.map((pick) => ({
      heading: 'Earlier picks. Each stays unless you give its number under "obsolete", or under another key',
      text: `${pick.kind} — ${pickedText(pick, state.id, 300)}`,
      numbered: { pick },
    })),
    ...notes
      .filter(({ source }) => source === 'summary')
      .map((note) => ({
        heading: 'Notes from earlier summaries. The agent gets them unless you call them obsolete',
        text: `${note.kind} — ${clip(note.text, 200)}`,
        numbered: { note },
      })),
  ];
  let room = CARRIED_OVER;
  return entries.filter(({ text }) => {
    room -= text.length + 8;
    return room > 0;
  });
}

/** When the record is too long, the agent's remarks go first and the person's words last, each from the oldest on. */
const GOES_FIRST: RecordLine['role'][] = ['remark', 'report', 'reply', 'plan', 'typed', 'request'];

/** The request for what is new in the turns that do not fit whole, if anything is. `maySend` says whose text this model may see. */
export function buildRequest(input: BriefingInput, maySend: (session: string) => boolean): CuratorRequest | undefined {
  const { state } = input;
  const all = listUnread(input)
    .flatMap((speech) => linesOf(state, speech))
    .filter(({ quote }) => maySend(quote.session));
  if (!all.length) return undefined;
  const until = { ...state.curation?.until };
  for (const { quote } of all) until[quote.session] = Math.max(quote.at, until[quote.session] ?? 0);
  const earlier = carriedOver(state, maySend);
  const leastFirst = all.toSorted((a, b) => GOES_FIRST.indexOf(a.role) - GOES_FIRST.indexOf(b.role));
  const left = new Set<RecordLine>();
  for (;;) {
    const kept = all.filter((line) => !left.has(line));
    const request = write([
      ...earlier,
      ...kept.map((line) => ({ heading: line.heading, text: line.quote.text, numbered: { line } })),
    ]);
    let excess = request.text.length - LARGEST_REQUEST;
    if (excess <= 0) return { ...request, until };
    for (let line = leastFirst.shift(); line; line = excess > 0 ? leastFirst.shift() : undefined) {
      left.add(line);
      excess -= line.quote.text.length + 7;
    }
  }
}

import { splitSentences } from '../../text/sentences.ts';
import { withoutPastes } from '../../work/own-text.ts';
import type { State } from '../../work/state.ts';
import type { Speech } from '../conversation/speeches.ts';
import { turnsOf } from '../conversation/write.ts';
import type { BriefingInput } from '../input.ts';
import { occasionOf, turnOf } from '../labels.ts';
import { composeBriefing } from '../render.ts';
import { isCurated, type PickedQuote } from './curation.ts';

/** One sentence of the record that the curator can point at. */
export interface RecordLine {
  quote: PickedQuote;
  /** What stands above it in the record. Lines in a row share it. */
  heading: string;
  role: Speech['role'];
  /** Its place in its text, by which neighbours are joined. */
  index: number;
}

/** What was said in the turns that the briefing does not give whole, and that the curator has not read. */
export function listUnread(input: BriefingInput): Speech[] {
  const { speeches, quotes } = composeBriefing(input);
  return turnsOf(speeches)
    .filter((turn) => turn.some((speech) => quotes.get(speech) !== speech.text || speech.message.thinned))
    .flat()
    .filter(({ message }) => !isCurated(input.state, message));
}

export function linesOf(state: State, { message, role, text }: Speech): RecordLine[] {
  const { at, turn, via, about, from: session = state.id } = message;
  const isPlan = message.text === state.plan?.text;
  const headings = {
    person: `THE PERSON, ${turnOf(message)}${occasionOf(message)}`,
    agent: `The agent, ${role === 'reply' ? 'ending' : 'during'} ${turnOf(message)}`,
    subagent: `A subagent's report, ${turnOf(message)}`,
    plan: `The plan that the person approved, ${turnOf(message)}`,
  };
  const who = isPlan ? 'plan' : message.who;
  // Code says nothing by the sentence, and what the person pasted is not a rule of theirs.
  return splitSentences(withoutPastes(text)).map((sentence, index) => ({
    quote: { who, text: sentence, at, turn, session, ...(who === 'person' && { via, about }) },
    heading: headings[who],
    role,
    index,
  }));
}

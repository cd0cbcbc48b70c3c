import type { Message } from '../../journal/records.ts';
import { tablesAsLists } from '../../selection/excerpt.ts';
import { agentWorth, personWorth } from '../../selection/features.ts';
import { passagesOf } from '../../selection/quote.ts';
import type { Passage } from '../../text/passages.ts';
import { CHEER, leadsOf, splitPassages } from '../../text/passages.ts';
import { isFragment } from '../../text/sentences.ts';
import { isMidTurn, splitEpisodes } from '../../work/episodes.ts';
import type { State } from '../../work/state.ts';
import { turnAt } from '../../work/turns.ts';
import { commandLine, failureLine } from '../checks.ts';
import { commitLabel } from '../dialogue.ts';
import { fileLabel } from '../files.ts';
import { occasionOf, turnOf } from '../labels.ts';
import { EDIT_LINE } from '../picks.ts';
import { isCurated, type PickedQuote } from './curation.ts';

/** One line of the record that the curator can point at. */
export interface RecordLine {
  quote: PickedQuote;
  /** What stands above it in the record. Lines in a row share it. */
  heading: string;
  /** The lines that it cannot be understood without. */
  leads: RecordLine[];
  /** When the record is too long, the lines that are worth least go. */
  worth: number;
  /** Its place in its text, by which neighbours are joined. */
  index: number;
}

const PASTE_LINES = 8;
const WORTH = { person: 100, plan: 1, paste: 0.2, log: 0.5 };

function linesOf(
  passages: readonly Passage[],
  quote: Omit<PickedQuote, 'text'>,
  heading: string,
  worthOf: (text: string) => number,
): RecordLine[] {
  const lines: RecordLine[] = [];
  for (const passage of passages) {
    const { text, index, kind } = passage;
    // A sentence of prose stands without its heading.
    const leads = (kind === 'prose' && passage.lead?.kind === 'heading' ? [] : leadsOf(passage)).flatMap(
      (lead) => lines.find((line) => line.index === lead.index) ?? [],
    );
    const shown = kind === 'heading' && isFragment(text) ? `${text}:` : text;
    if (text && (quote.who === 'person' || !CHEER.test(text)))
      lines.push({ quote: { ...quote, text: shown }, heading, leads, index, worth: worthOf(text) });
  }
  return lines;
}

function messageLines(state: State, message: Message, isReply: boolean, recency: number): RecordLine[] {
  const { who, at, turn, via, about, text, paste, from: session = state.id } = message;
  const place = { at, turn, session };
  const when = turnOf(message);
  if (who !== 'person') {
    const heading =
      who === 'subagent' ? `A subagent's report, ${when}` : `The agent, ${isReply ? 'ending' : 'during'} ${when}`;
    return linesOf(
      splitPassages(tablesAsLists(text)),
      { who, ...place },
      heading,
      (said) => agentWorth(said) * (isReply ? 2 : 1) * recency,
    );
  }
  const own = linesOf(
    passagesOf(message),
    { who, ...place, via, about },
    `THE PERSON, ${when}${occasionOf(message)}`,
    (said) => WORTH.person * personWorth(said),
  );
  const pasted = splitPassages(paste ?? '').slice(0, PASTE_LINES);
  return [
    ...own,
    ...linesOf(
      pasted,
      { who: 'paste', ...place },
      `Pasted in ${when}, not the person's words`,
      () => WORTH.paste * recency,
    ),
  ];
}

/** Commands with their outcomes, edits and commits. */
function actionLines(state: State): RecordLine[] {
  const actions = [
    ...state.failures.filter(({ from }) => !from).map((run) => ({ at: run.at, text: failureLine(state, run, 300) })),
    ...state.passes.map((run) => ({ at: run.at, text: `${commandLine(state, run, 160)} passed` })),
    ...state.actions.map((run) => ({ at: run.at, text: `${commandLine(state, run, 160)} was run` })),
    ...state.commits.map((commit) => ({ at: commit.at, text: `committed ${commitLabel(commit)}` })),
    ...state.files.slice(-60).map((file) => ({ at: file.at, text: `${EDIT_LINE} ${fileLabel(file)}` })),
  ];
  return actions.map(({ at, text }) => ({
    quote: { who: 'log', text, at, turn: turnAt(state, at), session: state.id },
    heading: 'What was run and changed',
    leads: [],
    index: Number.NaN,
    worth: WORTH.log,
  }));
}

/** All that the curator has not read of the sessions that `maySend` allows, in order. */
export function listNewLines(state: State, maySend: (session: string) => boolean): RecordLine[] {
  const replies = new Set(splitEpisodes(state.messages, isMidTurn(state)).map(({ reply }) => reply));
  const said = state.messages.flatMap((message, i) =>
    messageLines(state, message, replies.has(message), 1 + 3 * (i / state.messages.length) ** 4),
  );
  const { plan, id } = state;
  const planned = plan
    ? linesOf(
        splitPassages(plan.text),
        { who: 'plan', at: plan.at, turn: plan.turn, session: id },
        `The plan that the person approved in t${plan.turn}`,
        () => WORTH.plan,
      )
    : [];
  // Messages keep their order, also where a log gave them no time.
  const others = [...planned, ...actionLines(state)].sort((a, b) => a.quote.at - b.quote.at);
  const merged = said.flatMap((line) => {
    const later = others.findIndex(({ quote }) => quote.at >= line.quote.at);
    return [...others.splice(0, later < 0 ? others.length : later), line];
  });
  return [...merged, ...others].filter(
    ({ quote: { session, at } }) => maySend(session) && !isCurated(state, { from: session, at }),
  );
}

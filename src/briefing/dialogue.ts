import type { Message, Work } from '../journal/records.ts';
import type { Ranked } from '../selection/choose.ts';
import { isTaken, rank } from '../selection/choose.ts';
import { OBJECTS } from '../selection/cues.ts';
import { FLOOR, FLOOR_AFTER_SUMMARY, personFeatures, SHORT_DIALOGUE } from '../selection/features.ts';
import { listQuotes } from '../selection/list-quotes.ts';
import type { Quote } from '../selection/quote.ts';
import { gistOf, groupByMessage, passagesOf } from '../selection/quote.ts';
import { shortId } from '../text/clip.ts';
import type { Passage } from '../text/passages.ts';
import { joinPassages } from '../text/passages.ts';
import { inline, quote } from '../text/plain.ts';
import { formatDate } from '../text/time.ts';
import { isBare } from '../work/answers.ts';
import type { Episode } from '../work/episodes.ts';
import { concedes, isMidTurn, splitEpisodes } from '../work/episodes.ts';
import { findGoal, findOpening, latestRequests } from '../work/requests.ts';
import { isCurated } from './curator/curation.ts';
import { summaryCoverage } from './host-summary.ts';
import type { BriefingInput } from './input.ts';
import { occasionOf } from './labels.ts';
import { leadsWithOpening } from './requests.ts';
import { lastWords } from './stopped.ts';

const TITLE =
  "## Earlier turns, oldest first\nThe person's words → what came of them. A request was for its own turn. Rules and choices hold until later words override them.";

const LONG_LINE = 300;

type Chosen = Map<Message, Passage[]>;

const quoted = (message: Message, passages: Passage[]): string => quote(joinPassages(passages, passagesOf(message)));

function personPart(message: Message, passages: Passage[]): string {
  const gist = message.paste && passages[0]?.index === 0 ? gistOf(message.paste) : undefined;
  const pasted = gist ? `[pasted, not their words: ${quote(gist)}]` : gist === '' ? '[a paste]' : '';
  return [message.text && quoted(message, passages), pasted].filter(Boolean).join(' ');
}

const reportLabel = ({ about }: Message): string => `a subagent${about ? ` (${inline(about, 60)})` : ''} reported`;

export const commitLabel = ({ sha, subject }: { sha: string; subject: string }): string =>
  `${sha.slice(0, 7)} ${quote(subject, 90)}`.trim();

function workLabel({ edits, commits = [], checks, cutShort }: Work = {}): string {
  const facts = [
    cutShort && 'cut short',
    edits && !commits.length && 'edited files',
    checks === 'passed' && 'checks passed',
    commits.length && `committed ${commits.map(commitLabel).join(', ')}`,
  ].filter(Boolean);
  return facts.length ? ` [${facts.join('; ')}]` : '';
}

/** A reader may stop at a claim, and never reach the turn that took it back. */
function disputeLabel({ reply }: Episode, next: Episode | undefined, chosen: Chosen): string {
  if (!reply || !chosen.has(reply) || !next?.prompt || next.prompt.from !== reply.from) return '';
  // Agents say "good point" to a new request too, so agreement alone shows nothing.
  const isDisputed = OBJECTS.test(next.prompt.text) && concedes(next);
  return isDisputed ? ` [the person objected in t${next.prompt.turn}, and the agent agreed]` : '';
}

/** One line for a turn: what the person said, and then what the agent made of it. */
function episodeLine(
  { messages, prompt, reply, hasEnded }: Episode,
  chosen: Chosen,
  opening: Message | undefined,
): string[] {
  const shown = messages.filter((message) => chosen.has(message));
  const [first] = shown;
  if (!first) return [];
  // An answer such as "8" says nothing when neither its question nor what came of it is given.
  const isLoose =
    first === prompt && isBare(first.text) && !first.about && !first.paste && !first.work?.commits?.length;
  if (shown.length === 1 && isLoose) return [];
  const parts = shown.map((message, i) => {
    const passages = chosen.get(message) ?? [];
    if (message.who === 'person') {
      const occasion = passages[0]?.index === 0 ? occasionOf(message) : '';
      const label = i
        ? `; the person${occasion}`
        : message === opening
          ? `First request (t${message.turn})`
          : `t${message.turn}${occasion}`;
      return `${label}: ${personPart(message, passages)}`;
    }
    const who =
      message.who === 'subagent' ? reportLabel(message) : message === reply || message.final ? '' : 'along the way';
    if (!i)
      return `t${message.turn}, ${who === 'along the way' || !who ? 'the agent' : who}: ${quoted(message, passages)}`;
    const isSameVoice = who === 'along the way' && shown[i - 1]?.who === 'agent';
    return ` → ${who && !isSameVoice ? `${who}: ` : ''}${quoted(message, passages)}`;
  });
  const isRule = (message: Message): boolean =>
    (chosen.get(message) ?? []).every(({ text }) => personFeatures(text).rule);
  const work =
    prompt && chosen.has(prompt)
      ? workLabel(prompt.work) || (hasEnded && !(reply && chosen.has(reply)) && !isRule(prompt) ? ' [answered]' : '')
      : '';
  return [`- ${parts.join('')}${work}`];
}

/** Earlier turns in order, under a heading wherever the session that they are from changes. */
function writeEarlier(episodes: Episode[], edge: number, chosen: Chosen, opening: Message | undefined): string[] {
  const began = episodes.find(({ messages }) => !messages[0]?.from)?.messages[0]?.at || Number.POSITIVE_INFINITY;
  let session: string | undefined;
  return episodes.slice(0, edge).flatMap((episode, i) => {
    const lines = episodeLine(episode, chosen, opening).map(
      (line) => line + disputeLabel(episode, episodes[i + 1], chosen),
    );
    const { from, at = 0 } = episode.messages[0] ?? {};
    if (!lines.length || from === session) return lines;
    session = from;
    return [
      `${formatDate(at)}, in ${from ? `${at > began ? 'later' : 'earlier'} session ${inline(shortId(from))}` : 'the session of this record'}:`,
      ...lines,
    ];
  });
}

/** What was said since the latest request. The agent's remarks in a row share a line. */
function writeTrail(episodes: Episode[], chosen: Chosen): string[] {
  const lines: string[] = [];
  let previous: Message | undefined;
  for (const message of episodes.flatMap(({ messages }) => messages)) {
    const passages = chosen.get(message);
    if (!passages) continue;
    if (message.who === 'person')
      lines.push(`The person in t${message.turn}${occasionOf(message)}: ${personPart(message, passages)}`);
    else if (message.who === 'subagent')
      lines.push(`In t${message.turn}, ${reportLabel(message)}: ${quoted(message, passages)}`);
    else if (message.final) lines.push(`The agent had replied (t${message.turn}): ${quoted(message, passages)}`);
    else if (previous?.who !== 'agent' || previous.final)
      lines.push(`The agent, along the way (t${message.turn}): ${quoted(message, passages)}`);
    else if ((lines.at(-1) ?? '').length < LONG_LINE) lines.push(`${lines.pop()} → ${quoted(message, passages)}`);
    else lines.push(`Then: ${quoted(message, passages)}`);
    previous = message;
  }
  return lines;
}

function rankDialogue(quotes: Quote[], budget: number, known: string, hasSummary: boolean): Ranked<Quote>[] {
  if (hasSummary) return rank(quotes, { budget, known, floor: FLOOR_AFTER_SUMMARY });
  const ranked = rank(quotes, { budget, known, floor: FLOOR });
  const size = ranked.filter(isTaken).reduce((sum, { candidate }) => sum + candidate.cost, 0);
  const modest = Math.min(budget, SHORT_DIALOGUE.size);
  return size > modest * 0.9 ? ranked : rank(quotes, { budget: modest, known, floor: SHORT_DIALOGUE.floor });
}

export interface Dialogue {
  trail: string[];
  earlier: string;
  ranked: Ranked<Quote>[];
}

/** The best of the dialogue within `room`. `shown` is the rest of the briefing, which has the latest request and reply. */
export function renderDialogue(input: BriefingInput, room: number, shown: string): Dialogue {
  const { state, measure, command, summary } = input;
  const opening = findOpening(state.messages);
  const isOpen = isMidTurn(state);
  const episodes = splitEpisodes(state.messages, isOpen);
  const headline = latestRequests(state);
  const current = episodes.findIndex(({ prompt }) => prompt !== undefined && prompt === headline[0] && !prompt.from);
  const edge = current < 0 ? episodes.length : current;
  const reply = lastWords(state);
  const isShown = (message: Message): boolean =>
    headline.includes(message) ||
    (message === opening && leadsWithOpening(input) && !findGoal(state)) ||
    (message.who === 'agent' && !message.from && message.turn === reply?.turn && message.text === reply.text);
  const quotes = listQuotes(state.messages, { measure, isOpen, inSummary: summaryCoverage(summary) }).filter(
    ({ message }) => !isShown(message) && !isCurated(state, message),
  );
  // A successor asks first what the work is for. A stated goal or the host's summary has said that already.
  const goal = !findGoal(state) && !summary && quotes.find(({ features }) => features.firstRequest && !features.oneOff);
  if (goal) goal.isRequired = true;
  const cutNote = `- … more was said than is quoted here: \`${command} recall <words>\``;
  for (let budget = room - measure(TITLE + cutNote); budget > 0; ) {
    const ranked = rankDialogue(quotes, budget, shown, summary !== undefined);
    const chosen = groupByMessage(ranked.filter(isTaken).map(({ candidate }) => candidate));
    const trail = writeTrail(episodes.slice(edge), chosen);
    const lines = writeEarlier(episodes, edge, chosen, opening);
    const isCut =
      (state.pruned && !state.curation) ||
      ranked.some((each) => !isTaken(each) && each.candidate.message.who === 'person' && each.score > FLOOR / 2);
    const earlier = lines.length ? [TITLE, ...lines, ...(isCut ? [cutNote] : [])].join('\n') : '';
    const excess = measure(earlier + trail.join('\n- ')) + 30 - room;
    if (excess <= 0) return { trail, earlier, ranked };
    budget -= excess + 20;
  }
  const ranked = rank(quotes, { budget: 0, floor: FLOOR });
  return { trail: [], earlier: quotes.length && measure(cutNote) + 2 <= room ? cutNote.slice(2) : '', ranked };
}

import { choose } from '../selection/choose.ts';
import { gistOf, groupByMessage, type Passage, passagesOf, wordingOf } from '../session/passages.ts';
import type { Message } from '../session/records.ts';
import { shortId } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import { joinSentences } from '../text/sentences.ts';
import { formatDate } from '../text/time.ts';
import type { BriefingInput } from './input.ts';
import { occasionOf } from './labels.ts';

/** Below this score a passage is not worth its space, however much there is. */
const FLOORS = { person: 0.2, agent: 0.22 };
const LONG_LINE = 300;
const TITLES = {
  person:
    "## The person's words, oldest first\nRules and choices hold until later words override them. A one-off request was for its own turn.",
  agent: '## What the agent found and chose, in its words\nOldest first. Later work may have overtaken these.',
};

function lineOf(first: Message, parts: Passage[]): string {
  const pieces = parts.map((part, i) => {
    const previous = parts[i - 1];
    const follows = !previous || (previous.message === part.message && previous.index + 1 === part.index);
    return follows ? wordingOf(part) : `… ${wordingOf(part)}`;
  });
  const occasion = parts[0]?.index === 0 || !first.about ? occasionOf(first) : '';
  const last = parts.at(-1);
  const gist = first.paste && last && last.index === last.of - 1 ? gistOf(first.paste) : undefined;
  const pasted = gist ? ` [pasted, not their words: ${quote(gist)}]` : gist === '' ? ' [a paste followed]' : '';
  return `- t${first.turn}${occasion}: ${quote(joinSentences(pieces))}${pasted}`;
}

/** A line for each of the person's messages, and one for each of the agent's turns that is short enough. */
function linesOf(passages: Passage[]): [Message, Passage[]][] {
  const lines: [Message, Passage[]][] = [];
  for (const [message, parts] of groupByMessage(passages)) {
    const [first, earlier = []] = lines.at(-1) ?? [];
    const isSameTurn = message.who === 'agent' && first?.turn === message.turn && first.from === message.from;
    if (isSameTurn && earlier.reduce((sum, { cost }) => sum + cost, 0) < LONG_LINE) earlier.push(...parts);
    else lines.push([message, parts]);
  }
  return lines;
}

/** One speaker's passages in time order, under a date wherever the day or the session changes. */
function write(who: Message['who'], chosen: Passage[], { state }: BriefingInput): string {
  const groups = linesOf(chosen.filter(({ message }) => message.who === who));
  const dayOf = ({ at, from }: Pick<Message, 'at' | 'from'>): string => `${from ?? ''}\n${at ? formatDate(at) : ''}`;
  let day = dayOf({ at: groups[0]?.[0].at ? state.lastAt : 0 });
  const lines = groups.flatMap(([message, parts]) => {
    const isNewDay = dayOf(message) !== day;
    day = dayOf(message);
    const heading = `${formatDate(message.at)}${message.from ? `, in earlier session ${inline(shortId(message.from))}` : ''}:`;
    return [...(isNewDay ? [heading] : []), lineOf(message, parts)];
  });
  return lines.length ? [TITLES[who], ...lines].join('\n') : '';
}

export interface Dialogue {
  person: string;
  agent: string;
}

/** The best of both speakers' words within `room`, leaving out what `shown` already has. */
export function renderDialogue(input: BriefingInput, room: number, shown: string): Dialogue {
  const { state, measure, command } = input;
  const codedAt = state.files.findLast(({ path }) => !/\.(?:md|txt)$/i.test(path))?.at;
  const passages = passagesOf(state.messages, measure, codedAt)
    .filter((passage) => passage.worth > 0 && !shown.includes(inline(wordingOf(passage))))
    .map((passage) => ({ ...passage, floor: FLOORS[passage.message.who] }));
  const cutNote = `- … more was said than is quoted here: \`${command} recall <words>\``;
  const overhead = measure(TITLES.person + TITLES.agent + cutNote) + 6;
  for (let budget = room - overhead; budget > 0; ) {
    const chosen = choose(passages, { budget, known: shown });
    const dialogue = { person: write('person', chosen, input), agent: write('agent', chosen, input) };
    const isCut =
      state.pruned ||
      passages.some((passage) => passage.worth >= 0.8 && passage.text.length > 40 && !chosen.includes(passage));
    const last = dialogue.person || !dialogue.agent ? 'person' : 'agent';
    if (isCut && dialogue[last]) dialogue[last] += `\n${cutNote}`;
    const excess = measure(dialogue.person + dialogue.agent) + 4 - room;
    if (excess <= 0) return dialogue;
    budget -= excess + 20;
  }
  return { person: passages.length && measure(cutNote) + 2 <= room ? cutNote.slice(2) : '', agent: '' };
}

import type { Message } from '../journal/records.ts';
import { ANNOUNCES, CONCEDES } from '../selection/cues.ts';
import { announces, splitPassages } from '../text/passages.ts';
import { splitSentences } from '../text/sentences.ts';
import type { State } from './state.ts';
import { promptAt } from './turns.ts';

/** A turn: a request, and what came of it. */
export interface Episode {
  /** All that was said in it, in order. */
  messages: Message[];
  prompt?: Message;
  /** The reply that ended it. A turn that was cut short, or is under way, has none. */
  reply?: Message;
  hasEnded: boolean;
}

/** A turn may end again with a remark on some background task, which is not its outcome. */
const SUBSTANTIAL = 120;

function findReply(messages: Message[]): Message | undefined {
  const said = messages.filter(({ who }) => who === 'agent');
  const finals = said.filter((message) => message.final ?? message === said.at(-1));
  return finals.findLast(({ text }) => text.length >= SUBSTANTIAL) ?? finals.at(-1);
}

/** `isOpen` says that the last turn has not ended. */
export function splitEpisodes(messages: Message[], isOpen: boolean): Episode[] {
  const groups: Message[][] = [];
  for (const message of messages) {
    const group = groups.at(-1);
    if (group?.[0]?.turn === message.turn && group[0].from === message.from) group.push(message);
    else groups.push([message]);
  }
  return groups.map((group, i) => {
    const prompt = group.find(({ via }) => via === 'prompt');
    const hasEnded = !prompt?.work?.cutShort && !(isOpen && i === groups.length - 1);
    return { messages: group, prompt, hasEnded, reply: hasEnded ? findReply(group) : undefined };
  });
}

/** Older clients do not log a turn's end, so a last reply that announces a step is the only sign that there was none. */
export function isMidTurn({ turnStatus, lastReply }: State): boolean {
  if (turnStatus !== 'replied') return turnStatus !== 'done';
  const last = splitPassages(lastReply?.text ?? '').at(-1);
  return (
    last !== undefined &&
    !last.beforeGap &&
    (announces(last) || ANNOUNCES.test(splitSentences(last.text).at(-1) ?? '')) &&
    !/let me know/i.test(last.text)
  );
}

export const changedFiles = ({ prompt }: Episode): boolean =>
  Boolean(prompt?.work?.edits || prompt?.work?.commits?.length);

/** The turn only committed what earlier ones had changed. */
export const onlyCommits = ({ prompt }: Episode): boolean =>
  Boolean(prompt?.work?.commits?.length && !prompt.work.edits);

/** The turn changed nothing, and its reply asked the person for more. */
export const isInconclusive = (episode: Episode): boolean =>
  !changedFiles(episode) &&
  splitPassages(episode.reply?.text ?? '')
    .slice(-4)
    .some(({ text }) => /[?？]/.test(text));

/** The agent's first words in the turn give way to what the person said. */
export function concedes({ messages, prompt }: Episode): boolean {
  const answer = prompt && messages[messages.indexOf(prompt) + 1];
  return answer?.who === 'agent' && CONCEDES.test(splitPassages(answer.text)[0]?.text ?? '');
}

/** Whether a turn has come to its end with edits or commits that are later than `at`. */
export function hasFinishedWorkSince(state: State, at: number): boolean {
  const isFinished = (moment: number): boolean => {
    const prompt = promptAt(state, moment);
    return prompt && prompt.turn < state.turn ? !prompt.work?.cutShort : !isMidTurn(state);
  };
  return [...state.files, ...state.commits].some((work) => work.at > at && isFinished(work.at));
}

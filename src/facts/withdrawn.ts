import { keepPicks } from '../briefing/curator/curation.ts';
import { isOwnCommand } from '../checks/outcome.ts';
import type { Message, Run } from '../journal/records.ts';
import { splitSentences } from '../text/sentences.ts';
import type { Call, State } from '../work/state.ts';

/** Only the person, or a deliberate save, can say a withdrawn thing again. A summary or a reply cannot. */
export type IsWithdrawn = (text: string, saidOnPurposeAt?: number) => boolean;

export const nothingWithdrawn: IsWithdrawn = () => false;

/** Stands where text was taken out of something that stays. */
export const WITHDRAWN = '[withdrawn]';

/** Where a sentence may hold another word for word: in quotes, or after a colon. */
const QUOTED = /(?<=["“`]|(?:^|\s)['‘])[^"“”`]{8,400}?(?=["”`]|['’](?!\w))|(?<=[:：] ?)[^\s:"“`'‘][^:]{7,400}$/g;
const MAY_QUOTE = /["“`'‘:：]/;

/** The text without its withdrawn sentences, and without quotations of them. */
export function withoutWithdrawnText(isWithdrawn: IsWithdrawn, text: string, saidOnPurposeAt = 0): string {
  if (isWithdrawn === nothingWithdrawn) return text;
  const sentences = splitSentences(text);
  const unquoted = (sentence: string): string =>
    MAY_QUOTE.test(sentence)
      ? sentence.replace(QUOTED, (part) => (isWithdrawn(part, saidOnPurposeAt) ? WITHDRAWN : part))
      : sentence;
  const kept = sentences.filter((sentence) => !isWithdrawn(sentence, saidOnPurposeAt)).map(unquoted);
  return sentences.every((sentence, i) => sentence === kept[i]) ? text : kept.join('\n');
}

/** The state as it may be shown or passed on. */
export function withoutWithdrawn(state: State, isWithdrawn: IsWithdrawn): State {
  if (isWithdrawn === nothingWithdrawn) return state;
  const scrub = (text: string, at?: number): string => withoutWithdrawnText(isWithdrawn, text, at);
  const scrubSaid = (said: State['plan']): State['plan'] => said && { ...said, text: scrub(said.text) };
  const scrubCommit = <T extends { subject: string }>(commit: T): T =>
    isWithdrawn(commit.subject) ? { ...commit, subject: WITHDRAWN } : commit;
  const scrubMessage = (message: Message): Message => ({
    ...message,
    text: scrub(message.text, message.who === 'person' ? message.at : 0),
    about: message.about && scrub(message.about),
    paste: message.paste && scrub(message.paste),
    work: message.work && { ...message.work, commits: message.work.commits?.map(scrubCommit) },
  });
  // A command that is run again is news again.
  const isKept = ({ command, at }: Pick<Run, 'command' | 'at'>): boolean => !isWithdrawn(command, at);
  const isKeptCall = ({ tool, text, at }: Call): boolean =>
    tool === 'edit' || isOwnCommand(text) || isKept({ command: text, at });
  return {
    ...state,
    messages: state.messages.map(scrubMessage).filter((message) => message.text || message.paste),
    notes: state.notes.filter(
      ({ text, source, at }) => !isWithdrawn(text, source === 'saved' || source === 'hand' ? at : 0),
    ),
    tasks: state.tasks.filter((task) => !isWithdrawn(task.text)),
    failures: state.failures.filter(isKept).map((failure) => ({ ...failure, output: scrub(failure.output) })),
    commits: state.commits.map(scrubCommit),
    passes: state.passes.filter(isKept),
    actions: state.actions.filter(isKept),
    calls: state.calls.filter(isKeptCall),
    background: state.background.filter(isKeptCall),
    failedEdit: state.failedEdit && { ...state.failedEdit, output: scrub(state.failedEdit.output) },
    error: state.error && scrub(state.error),
    queue: state.queue.map((text) => scrub(text)),
    lastReply: scrubSaid(state.lastReply),
    request: scrubSaid(state.request),
    account: scrubSaid(state.account),
    plan: scrubSaid(state.plan),
    recap: scrubSaid(state.recap),
    title: state.title && scrub(state.title),
    curation: keepPicks(state.curation, (picked) => {
      const { who, text, at, about } = picked;
      const kept = scrub(text, who === 'person' ? at : 0);
      return kept ? { ...picked, text: kept, about: about && scrub(about) } : undefined;
    }),
  };
}

import { COMMIT } from '../checks/output.ts';
import { obsoleteIds, parseBlock, withoutLastingLines } from '../journal/checkpoint-block.ts';
import type { SessionEvent } from '../journal/events.ts';
import type { TextKind } from '../journal/text-fields.ts';
import { mapText } from '../journal/text-fields.ts';
import { splitSentences } from '../text/sentences.ts';
import type { IsWithdrawn, Saying } from './withdrawals.ts';
import { idAsText, nothingWithdrawn } from './withdrawals.ts';

/** Stands where text was taken out of something that stays. */
export const WITHDRAWN = '[withdrawn]';

/** Where a sentence may hold another word for word: in quotes, or after a colon. */
const QUOTED = /(?<=["“`]|(?:^|\s)['‘])[^"“”`]{8,400}?(?=["”`]|['’](?!\w))|(?<=[:：] ?)[^\s:"“`'‘][^:]{7,400}$/g;
const MAY_QUOTE = /["“`'‘:：]/;

/** The text without its withdrawn sentences, and without quotations of them. */
export function withoutWithdrawnText(isWithdrawn: IsWithdrawn, text: string, saying?: Saying): string {
  if (isWithdrawn === nothingWithdrawn) return text;
  const shown = (sentence: string): string => {
    if (isWithdrawn(sentence, saying)) return '';
    return MAY_QUOTE.test(sentence)
      ? sentence.replace(QUOTED, (part) => (isWithdrawn(part, saying) ? WITHDRAWN : part))
      : sentence;
  };
  const sentences = splitSentences(text);
  const kept = sentences.map(shown);
  return sentences.every((sentence, i) => sentence === kept[i]) ? text : kept.filter(Boolean).join('\n');
}

function blockWithout(isWithdrawn: IsWithdrawn, block: string): string {
  const items = parseBlock(block);
  const texts = items.map(({ text, echoOf }) =>
    isWithdrawn(text) || (echoOf && isWithdrawn(idAsText(echoOf))) ? '' : withoutWithdrawnText(isWithdrawn, text),
  );
  // A lasting rule may quote a part of a withdrawn sentence. What it taught is in the log of facts by now.
  if (items.every(({ text }, i) => text === texts[i])) return withoutLastingLines(block);
  const lines = items.flatMap(({ kind, echoOf }, i) =>
    texts[i] ? [`${kind}: ${echoOf ? `[${echoOf}] ` : ''}${texts[i].replaceAll('\n', ' ')}`] : [],
  );
  const obsolete = obsoleteIds(block);
  return [...lines, ...(obsolete.length ? [`obsolete: ${obsolete.join(' ')}`] : [])].join('\n');
}

/** An event as it leaves the journal. A text that is withdrawn whole becomes empty. `place` is its session and turn. */
export function withoutWithdrawn(
  event: SessionEvent,
  isWithdrawn: IsWithdrawn,
  place: Omit<Saying, 'at'>,
): SessionEvent {
  if (isWithdrawn === nothingWithdrawn) return event;
  const saying = { ...place, at: event.at };
  const bySentence = (text: string, said?: Saying): string => withoutWithdrawnText(isWithdrawn, text, said);
  const withoutSubject = (line: string, _sha: string, subject: string): string =>
    isWithdrawn(subject) ? line.slice(0, -subject.length) + WITHDRAWN : line;
  const scrubs: Record<TextKind, (text: string) => string> = {
    typed: (text) => bySentence(text, saying),
    prose: bySentence,
    line: bySentence,
    item: (text) => (isWithdrawn(text) ? '' : text),
    command: (text) => (isWithdrawn(text, saying) ? '' : bySentence(text, saying)),
    output: (text) => bySentence(text.replace(COMMIT, withoutSubject)),
    block: (text) => blockWithout(isWithdrawn, text),
    name: (text) => text,
  };
  return mapText(event, (text, kind) => scrubs[kind](text));
}

import { INTENDS, OFFERS } from '../selection/cues.ts';
import { clip } from '../text/clip.ts';
import type { Passage } from '../text/passages.ts';
import { splitPassages } from '../text/passages.ts';
import { isQuestion, joinSentences } from '../text/sentences.ts';
import { contentWords, coverage, weightedLength } from '../text/words.ts';
import { isBare } from './answers.ts';

// What a short answer such as "yes" or "2" accepts. Where that is in doubt, it is tied to nothing.

// These are for lower-case text: ignoring case makes a pattern three times as slow to compile.
const NAMED_OPTION =
  /\b(?:option|approach|alternative|plan|choice|number) #?([1-9]|[a-e])\b(?! \w+ly\b)|(?:方案|选项|案)\s?([1-9a-e])|(?<![^\s])([a-e])\)(?<!\([^()]*\))/g;
const BARE_NUMBER =
  /^(?:(?:ok|okay|yes|yeah|please|let's|lets|do|go with|go for|try|take)[, ]+)*#?([1-9]|[a-e](?=[.)]?$))(?:[.)]?$|[,:!]\s| [-—–] | please\b| then\b|\. (?!.*\n\W*\d))/s;
const TURNS_DOWN =
  /\b(?:not|don['’]t \w+|skip|drop|forget|except|(?:any|every)thing but|instead of|without) (?:the )?(?:option|approach|first|second|third|fourth)\b/;
const POINTS_BACK = /^(?:[^.!?\n]{0,20}[.,!] )?(?:please |let's |lets )?do (?:that|it|both|so)\b/;
const AGREEMENT =
  /^(?:y|yes|yeah|yep|yup|no|nope|nah|sure|go ahead|go for it|sounds good|ja|nein|oui|non|sí|да|нет)\b|^(?:好|是|对|不|可以|はい|いいえ|うん)/;
const OFFER = /\b(?:I can|I could|I'd|I would|suggest|propose|recommend|if you)\b|建议|提案/i;
const ORDINALS = ['first', 'second', 'third', 'fourth'];
const OPTION_TITLE = /^[\W_]*(?:option|approach|alternative|方案|选项|案)\s?#?([1-9a-e])\b/i;
const LONGEST = 420;
/** A choice is stated within this much of a message's start or end. */
const EDGE = 160;

export const isOptionTitle = ({ text }: Passage): boolean => OPTION_TITLE.test(text);

function quoteOf(passages: Passage[]): string {
  const text = joinSentences(passages.map((passage) => passage.text));
  return text.length > LONGEST && passages.length > 1 ? quoteOf(passages.slice(1)) : clip(text, LONGEST);
}

function optionName(lower: string): string | undefined {
  const ordinal = ORDINALS.findIndex(
    (word) => lower.includes(word) && new RegExp(`\\b${word} (?:one|option|approach)\\b`).test(lower),
  );
  const named = [...lower.matchAll(NAMED_OPTION)];
  const names = new Set(named.map((match) => match.slice(1).find(Boolean)));
  if (names.size > 1) return undefined;
  if (named.some(({ index }) => index < EDGE || index > lower.length - EDGE)) return [...names][0];
  return BARE_NUMBER.exec(lower)?.[1] ?? (ordinal < 0 ? undefined : String(ordinal + 1));
}

/** Of several lists with that number, only one whose own lead asks or offers can be the one that was meant. */
function findOption(name: string, answer: string, [reply = '', ...earlier]: string[]): string | undefined {
  const titled = (text: string): Passage[] =>
    splitPassages(text).filter((passage) => OPTION_TITLE.exec(passage.text)?.[1]?.toLowerCase() === name);
  const numbered = splitPassages(reply).filter(
    ({ number, kind, text }) => number === name || (kind === 'heading' && text.startsWith(`${name}. `)),
  );
  const offered = numbered.filter(({ lead }) => lead && (isQuestion(lead.text) || OFFERS.test(lead.text)));
  // A list in a reply that asked nothing may be steps or a report. "Option 5" is then about an earlier offer, and
  // "2. Add tests" is copied from an older list unless shared words show that it is not.
  const isMeant = ({ text }: Passage): boolean =>
    /[?？]/.test(reply) ||
    (/^\d\. \S/.test(answer) ? coverage(answer.slice(3), text) > 0.3 : !/\b(?:option|alternative)\b/i.test(answer));
  const isInTable = new RegExp(`^\\s*\\|\\W*(?:option )?${name}\\b`, 'im').test(reply);
  const listed = isInTable ? [] : numbered.filter(isMeant);
  const [found = []] = [titled(reply), offered, listed, ...earlier.map(titled)].filter((matches) => matches.length);
  const [option] = found;
  return option && found.length === 1 ? quoteOf([option]) : undefined;
}

/** The numbered questions that a message answers one by one. */
function findQuestions(text: string, reply: string): string | undefined {
  const numbers = Array.from(text.matchAll(/(?:^|[\n,;] ?)([1-9])[.):] /g), ([, number]) => number);
  if (numbers.length < 2) return undefined;
  const asked = splitPassages(reply).filter(
    ({ number, text }) => number && numbers.includes(number) && /[?？]/.test(text),
  );
  return asked.length === numbers.length
    ? joinSentences(asked.map((question) => clip(question.text, LONGEST / 2)))
    : undefined;
}

/** The question or offer that a reply ends on, with the sentence before it if it is too short to stand alone. */
function findClosing(reply: string, mayBeIntent: boolean): string | undefined {
  const passages = splitPassages(reply);
  const closing = passages.slice(-3);
  const proposal =
    closing.findLast(({ text }) => text.includes('?') || text.includes('？')) ??
    closing.slice(-2).findLast(({ text }) => OFFER.test(text) || (mayBeIntent && INTENDS.test(text)));
  if (!proposal || proposal.kind === 'item') return undefined;
  const before = passages[proposal.index - 1];
  const isVague = contentWords(proposal.text).length < 5 || /\b(?:this|that|these|it)\W*$/.test(proposal.text);
  return quoteOf(isVague && before?.kind === 'prose' && !proposal.afterGap ? [before, proposal] : [proposal]);
}

/** What a message answers, when it means little alone. `replies` are the agent's, newest first. */
export function findProposal(text: string, replies: string[]): string | undefined {
  const questions = findQuestions(text, replies[0] ?? '');
  if (questions) return questions;
  const lower = text.toLowerCase();
  const name = optionName(lower);
  if (name) return TURNS_DOWN.test(lower) ? undefined : findOption(name, text, replies);
  // "Do that" points at what the agent proposed, however much follows it.
  if (POINTS_BACK.test(lower)) return findClosing(replies[0] ?? '', true);
  if (isQuestion(text) || text.includes('\n') || weightedLength(text) > 100) return undefined;
  const isAgreement = AGREEMENT.test(lower) || isBare(text);
  const closing = isAgreement || weightedLength(text) <= 40 ? findClosing(replies[0] ?? '', false) : undefined;
  if (!closing || isAgreement) return closing;
  // A few words answer a question if they repeat one of its words, or if it asked for just such a name.
  return isQuestion(closing) && (coverage(text, closing) > 0 || /\b(?:which|what|where)\b/i.test(closing))
    ? closing
    : undefined;
}

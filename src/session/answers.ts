import { INTENDS } from '../selection/signals.ts';
import { clip } from '../text/clip.ts';
import { isQuestion, joinSentences, splitSentences, withoutFences } from '../text/sentences.ts';
import { contentWords, weightedLength } from '../text/words.ts';

// These two are for lower-case text: ignoring case makes a pattern three times as slow to compile.
const OPTION =
  /\b(?:option|approach|alternative|plan|choice|number) #?([1-9]|[a-e])\b(?! \w+ly\b)|(?:方案|选项|案)\s?([1-9a-e])|^#?([1-9]|[a-e])[.)]?(?:,? please)?$/;
const POINTS_BACK = /^(?:[^.!?\n]{0,20}[.,!] )?(?:please |let's )?do (?:that|it|both|so)\b/;
const ORDINALS = ['first', 'second', 'third', 'fourth'];
const AGREEMENT =
  /^(?:yes|yeah|yep|no|nope|ok|okay|sure|ja|nein|oui|non|sí|да|нет)\b|^(?:好|是|对|不|可以|はい|いいえ|うん)/i;

/** The line of an earlier reply that "option 2" or "the second one" points at. */
function optionNamed(text: string, replies: string[]): string | undefined {
  const lower = text.toLowerCase();
  const ordinal = ORDINALS.findIndex(
    (word) => lower.includes(word) && new RegExp(`\\b${word} (?:one|option|approach)\\b`).test(lower),
  );
  const name = OPTION.exec(lower)?.slice(1).find(Boolean) ?? (ordinal >= 0 ? String(ordinal + 1) : undefined);
  if (!name) return undefined;
  const titled = new RegExp(`^[\\W_]*(?:option|approach|alternative|方案|选项|案)\\s?#?${name}\\b.*`, 'im');
  const listed = new RegExp(`^[\\W_]*${name}[.)].+`, 'im');
  const line = replies.map((reply) => titled.exec(reply)?.[0]).find(Boolean) ?? listed.exec(replies[0] ?? '')?.[0];
  return line && joinSentences(splitSentences(line));
}

/** What a message answers, when it means little alone. `replies` are the agent's, newest first. */
export function contextOf(text: string, replies: string[]): string | undefined {
  const option = optionNamed(text, replies);
  if (option) return clip(option, 200);
  // "Do that" points at what the agent proposed, however much follows it.
  const pointsBack = POINTS_BACK.test(text.toLowerCase());
  const mayAnswer =
    !isQuestion(text) && (weightedLength(text) <= 40 || (weightedLength(text) <= 100 && AGREEMENT.test(text)));
  if (!pointsBack && !mayAnswer) return undefined;
  const closing = splitSentences(withoutFences(replies[0] ?? '')).slice(-4);
  const proposal = pointsBack && closing.findLast((line) => isQuestion(line) || INTENDS.test(line));
  if (proposal && contentWords(proposal).length >= 5) return clip(proposal, 240);
  if (!mayAnswer) return undefined;
  const asked = closing.findLastIndex(isQuestion);
  // An offer need not be a question: "I can also drop the old table." "Do it."
  const last = asked >= 0 ? asked : AGREEMENT.test(text) || isBare(text) ? closing.length - 1 : -1;
  const question = closing[last];
  if (
    !question ||
    (asked < 0 &&
      !/\b(?:I can|I could|I'd|I would|suggest|propose|recommend|if you|let me know|next)\b|建议|提案/i.test(question))
  )
    return undefined;
  // "Shall I go ahead?" needs the sentence before it.
  return clip(
    joinSentences(closing.slice(Math.max(0, contentWords(question).length < 5 ? last - 1 : last), last + 1)),
    240,
  );
}

const FILLER = new Set(
  contentWords(`yes yeah yep no nope sure good great fine nice perfect thanks thank looks sounds continue proceed carry ahead keep
  next lgtm done right hi hello hey resume left off stopped 继续 好的 可以 是的 谢谢 你好 はい 続けて お願いします ありがとう 続けてください weiter ja oui merci`),
);

/** A go-ahead or a greeting: it names no work. */
export const isBare = (text: string): boolean =>
  text.length <= 60 &&
  weightedLength(text) <= 60 &&
  contentWords(text).every((word) => FILLER.has(word) || word.length < 2);

const CONTINUES =
  /continue|carry on|go on|keep going|resume|left off|pick up|where were we|继续|续航|続け|続き|weiter/i;
const THE_EARLIER_WORK =
  /\b(?:previous|last|earlier|yesterday's|session|work|task|with|back)\b|换会话|自动续航|之前|上次|刚才|会话|工作|任务|前回|作業|続きを?|[请的吧を]/gi;

/** Whether a message asks to go on with the earlier work, and names no other. */
export const asksToContinue = (text: string): boolean =>
  CONTINUES.test(text) && isBare(text.replace(THE_EARLIER_WORK, ' ').replace(CONTINUES, ' '));

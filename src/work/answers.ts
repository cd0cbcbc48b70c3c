import { contentWords, weightedLength } from '../text/words.ts';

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
  /\b(?:contin[uú](?:e|a|ar|ez)|carry on|go on|keep going|keep at it|resume|left off|pick (?:it |this )?up|where were we|sigue|weiter(?:machen)?)\b|继续|续航|続け|続き|계속|продолж/i;

const GOES_AHEAD =
  /\b(?:go ahead|proceed|finish (?:it|up|this)|(?:next|remaining|open) (?:step|task|one)s?|what(?:'s| is) (?:left|next)|do the rest|(?:do|now) (?:the (?:first|second|third|last) (?:one|step|task)|step \d))\b/i;

/** Whether a message has a go-ahead word anywhere in it. */
export const saysGoOn = (text: string): boolean => CONTINUES.test(text) || GOES_AHEAD.test(text);
const THE_EARLIER_WORK =
  /\b(?:previous|last|earlier|yesterday's|session|work|task|with|back)\b|换会话|自动续航|之前|上次|刚才|会话|工作|任务|前回|作業|続きを?|[请的吧を]/gi;

/** Whether a message asks to go on with the earlier work, and names no other. */
export const asksToContinue = (text: string): boolean =>
  CONTINUES.test(text) && isBare(text.replace(THE_EARLIER_WORK, ' ').replace(CONTINUES, ' '));

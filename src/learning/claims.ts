import { type Entry, keyFrom, retraction } from '../facts/fact.ts';
import { itemKey } from '../facts/ids.ts';
import { listLastingRules } from '../facts/lasting-rules.ts';
import { isForgotten, type LearnedRule, listLearnedRules, listTellings, type Telling } from '../facts/learned.ts';
import { MASK, withoutPrivate } from '../redact/redact.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { GAP } from '../text/excerpt.ts';
import { inline } from '../text/plain.ts';
import { normalize } from '../text/words.ts';
import type { Claim } from './answer.ts';
import { isQuotable, type Said } from './words.ts';

// A model's claims are untrusted. Each is held against the person's words before anything is stored.

/** Somewhat more than the request allows, since models count badly. */
const LONGEST = { rule: 160, quote: 400 };

export interface Verdict {
  /** What to add to the log. */
  entries: Entry[];
  /** The claims that broke the request's terms, each with the reason. */
  faults: string[];
}

/** The messages that have a quote word for word. */
function findQuote(quote: string, words: Said[]): Said[] {
  const isWhole = isQuotable(quote) && quote.length <= LONGEST.quote && !quote.includes(GAP) && !quote.includes(MASK);
  return isWhole ? words.filter(({ text }) => text.includes(quote)) : [];
}

const isOneShortLine = (project: Project, rule: string): boolean =>
  /[\p{L}\p{N}]/u.test(rule) &&
  rule.length <= LONGEST.rule &&
  !rule.includes(MASK) &&
  inline(project.redact(withoutPrivate(rule))) === rule.replace(/ +/g, ' ');

/** Its key follows from the rule and the words, so no second reading of them counts twice, on any machine. */
const tellingOf = (text: string, quote: string, { session, turn, at }: Said): Telling => ({
  key: keyFrom(`${itemKey(text)}\n${at}\n${quote}`),
  at: Date.now(),
  kind: 'rule',
  text,
  scope: 'repo',
  source: 'learned',
  told: { quote, in: session, turn, at },
});

/** What follows from claims about these words. It stores nothing, and has no way to reach a saved rule. */
export function judgeClaims(project: Project, claims: Claim[], words: Said[]): Verdict {
  const log = factLog(project);
  const learned = listLearnedRules(log);
  const wordings = new Map(learned.map(({ text }) => [itemKey(text), text]));
  const saved = new Set(listLastingRules(project).map(({ text }) => itemKey(text)));
  const forgotten = listTellings(log)
    .filter(({ key }) => log.naming(key).some(({ reason }) => reason === 'forgotten'))
    .map(({ told }) => normalize(told.quote));
  const isUnwanted = (rule: string, quote: string): boolean =>
    saved.has(itemKey(rule)) ||
    isForgotten(log, rule) ||
    forgotten.some((old) => old.includes(normalize(quote)) || normalize(quote).includes(old));

  const tellings: Telling[] = [];
  const reversals = new Map<LearnedRule, number>();
  const faults: string[] = [];
  for (const claim of claims) {
    const [rule, quote] = [claim.rule.trim().replace(/\p{Zs}+/gu, ' '), inline(claim.quote)];
    const messages = findQuote(quote, words);
    const listed = learned.find(({ id }) => id === rule);
    const fail = (why: string): void => void faults.push(`${claim.verb} "${inline(project.redact(rule), 60)}": ${why}`);
    if (!messages.length) fail("its quote is not a few of the person's words, exactly as the request had them");
    else if (claim.verb !== 'add' && !listed) fail('no learned rule has that id');
    else if (listed && claim.verb === 'drop') reversals.set(listed, Math.max(...messages.map(({ at }) => at)));
    else if (!isOneShortLine(project, rule)) fail('a rule is one short line, with no secret');
    else {
      const text = listed?.text ?? wordings.get(itemKey(rule)) ?? (isUnwanted(rule, quote) ? undefined : inline(rule));
      if (!text) continue;
      wordings.set(itemKey(text), text);
      tellings.push(...messages.map((said) => tellingOf(text, quote, said)));
    }
  }
  const fresh = log
    .lacks([...new Map(tellings.map((each) => [each.key, each])).values()])
    .filter((each) => log.stands(each));
  // Old sessions may be read late, and their words cannot take back what was said after them.
  const reversed = [...reversals].flatMap(([rule, at]) =>
    [...rule.tellings, ...fresh.filter(({ text }) => text === rule.text)].filter(({ told }) => told.at < at),
  );
  const keys = reversed.map(({ key }) => key);
  return { entries: [...fresh, ...(keys.length ? [retraction('reversed', keys)] : [])], faults };
}

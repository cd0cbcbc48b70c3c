import { originOf } from '../briefing/labels.ts';
import type { Decision } from '../facts/decision.ts';
import { decidedAt } from '../facts/decision.ts';
import { rarestFirst } from '../text/overlap.ts';
import { splitSentences } from '../text/sentences.ts';
import { formatDate } from '../text/time.ts';
import { contains, contentWords } from '../text/words.ts';
import { withoutPastes } from '../work/own-text.ts';
import type { State } from '../work/state.ts';
import type { Target } from './target-files.ts';

const MOST_QUOTES = 12;
// Words that any piece of work has, and so mark no topic.
const GENERIC = new Set(
  contentWords(
    'add fix update make use work write new test tests src lib app file files code finish done next step feature ts js py md index',
  ),
);

const termsOf = (text: string): string[] =>
  [...new Set(contentWords(text.replace(/([a-z])([A-Z])/g, '$1 $2')))].filter((word) => !GENERIC.has(word));

/** Tells whether a text is about a topic: it has the name's words, or several words of the description. */
export function topicTest(name: string, description: string, exclude: string[]): (text: string) => boolean {
  const named = termsOf(name);
  const described = termsOf(description);
  return (text) => {
    if (exclude.some((phrase) => contains(text, phrase))) return false;
    const terms = termsOf(text);
    // "auth" is also in "authentication".
    const has = (word: string): boolean =>
      terms.some((term) => term === word || (word.length > 3 && term.startsWith(word)));
    const shared = described.filter(has);
    const needed = shared.some((word) => word.length === 2 && /[^\0-~]/.test(word)) ? 3 : 2;
    return (
      (named.length > 0 && named.filter(has).length >= named.length / (named.length > 2 ? 3 : 2)) ||
      shared.length >= needed
    );
  };
}

/** The rules, decisions and files of a session that belong to a topic. */
export function topicOf(
  state: State,
  decisions: Decision[],
  belongs: (text: string) => boolean,
): Pick<Target, 'items' | 'files'> {
  const notes = state.notes.filter(({ kind }) => ['rule', 'decision', 'dead-end', 'blocker', 'note'].includes(kind));
  const said = state.messages
    .filter(({ who }) => who === 'person')
    .flatMap(({ text, at }) => splitSentences(withoutPastes(text)).map((sentence) => ({ text: sentence, at })))
    .filter(({ text }) => belongs(text));
  const rarest = rarestFirst(said).slice(0, MOST_QUOTES);
  const quotes = said.filter((quote) => rarest.includes(quote));
  const items: Target['items'] = [
    ...decisions.map(({ decision, rationale, timestamp }) => ({
      kind: 'decision' as const,
      text: rationale ? `${decision} — ${rationale}` : decision,
      origin: `(pinned, ${formatDate(decidedAt({ timestamp }))})`,
    })),
    ...notes.map((note) => ({ kind: note.kind, text: note.text, origin: originOf(note, 0) })),
    ...quotes.map(({ text, at }) => ({
      kind: 'note' as const,
      text,
      origin: `(the person's words, ${formatDate(at)})`,
    })),
  ];
  const files = [
    ...state.files.map(({ path }) => path),
    ...state.notes.filter(({ kind }) => kind === 'file').map(({ text }) => text),
  ];
  return { items: items.filter(({ text }) => belongs(text)).slice(0, 60), files: files.filter(belongs).slice(-40) };
}

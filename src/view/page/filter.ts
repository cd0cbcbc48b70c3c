import type { PageAct, PageItem, PageSession, PageSpec, PageTurn, PageWork } from '../data.ts';
import { type Child, h } from './dom.ts';
import { data } from './store.ts';

let words: RegExp[] = [];
let anyWord: RegExp | undefined;
let file = '';

/** A word in any case, where a word or a part of an identifier begins: "rate" is in `maxRate`, and not in "generate". */
function patternOf(word: string): string {
  const letters = [...word].map((letter) => {
    const cases = letter.toLowerCase() + letter.toUpperCase();
    return /\p{Cased}/u.test(letter) ? `[${cases}]` : letter.replace(/[.*+?^${}()|[\]\\]/, '\\$&');
  });
  const [first = '', ...rest] = letters;
  return first + (/^[a-z]/i.test(word) ? '(?<![A-Za-z][a-z])' : '') + rest.join('');
}

export function setFilter(query: string, path: string): void {
  const sources = query.normalize('NFC').split(/\s+/).filter(Boolean).map(patternOf);
  words = sources.map((source) => new RegExp(source));
  anyWord = sources.length ? new RegExp(`(${sources.join('|')})`) : undefined;
  file = path.trim().replaceAll('\\', '/').replace(/^\.\//, '').toLowerCase();
}

export const isFiltering = (): boolean => Boolean(anyWord || file);

type Texts = (string | undefined)[];

const hasWords = (texts: Texts): boolean => words.every((word) => texts.some((text) => text && word.test(text)));
export const hasAnyWord = (text: string): boolean => anyWord?.test(text) ?? false;
export const isWantedFile = (path: string): boolean => file !== '' && path.toLowerCase().includes(file);
const hasFile = (paths: Texts): boolean => !file || paths.some((path) => path && isWantedFile(path));

/** The text, with the words that are searched for marked. */
export const marked = (text: string): Child =>
  anyWord ? text.split(anyWord).map((part, i) => (i % 2 ? h('mark', '', part) : part)) : text;

/** A short stretch of a text, around the first word that is searched for. */
export function excerpt(text: string): string {
  const from = Math.max(0, text.search(anyWord ?? /^/) - 60);
  const part = text.slice(from, from + 240);
  return from ? `…${part.replace(/^\S{0,20}\s/, '')}` : part;
}

const textsOf = ({ text, why, quotes = [], rejected = [], source }: PageItem): Texts => [
  text,
  why,
  ...quotes,
  ...rejected,
  ...source,
];

// What has edited no file passes the filter by file only if it names that file.
const passes = (texts: Texts, files = texts): boolean => hasWords(texts) && hasFile(files);

const itemPasses = (item: PageItem): boolean => passes(textsOf(item));

const specPasses = ({ title, path, steps }: PageSpec): boolean =>
  passes([title, path, ...steps.map(({ text }) => text)]);

const workPasses = ({ name, goal, branch, next, standing, pullRequests, failing, notes, files }: PageWork): boolean =>
  passes([name, goal, branch, next, standing, ...pullRequests, ...failing, ...files, ...notes.flatMap(textsOf)], files);

export const actHasWords = ({ text, failure }: PageAct): boolean => hasWords([text, failure]);
const turnHasWords = ({ acts }: PageTurn): boolean => acts.some(actHasWords);

export const turnPasses = (turn: PageTurn): boolean =>
  hasFile(turn.acts.map(({ kind, text }) => (kind === 'edit' ? text : undefined))) && turnHasWords(turn);

const sessionPasses = ({ id, title, host, branch, files, turns }: PageSession): boolean =>
  hasFile(files) && (hasWords([id, title, host, branch, ...files]) || turns.some(turnHasWords));

export interface Found {
  rules: PageItem[];
  decisions: PageItem[];
  work: PageWork[];
  specs: PageSpec[];
  sessions: PageSession[];
}

export const findAll = (): Found => ({
  rules: data.rules.filter(itemPasses),
  decisions: data.decisions.filter(itemPasses),
  work: data.work.filter(workPasses),
  specs: data.specs.filter(specPasses),
  sessions: data.sessions.filter(sessionPasses),
});

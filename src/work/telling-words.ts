import { contentWords, normalize } from '../text/words.ts';

// The words by which two requests can be told to be about the same thing.

/** Unrelated pieces of work speak of these alike. */
const ROUTINE = `add make fix update write create implement use change need want new file code test done still left next todo step
  work like not no never only src lib ts js py md`;
/** Japanese writes its particles and endings in this script, with no space before them. */
const HIRAGANA = /[\u3040-\u309f]+/g;

/** Loaded on use: the lists take milliseconds, and few hooks compare words. */
const loadStopWords = (): { english: string[]; others: string[][] } => require('./stop-words.js');

const wordsOf = (text: string): string[] => normalize(text.replace(/([a-z])([A-Z])/g, '$1 $2')).split(' ');

/**
 * The stop words in a text that is not in English. A language counts only if the text has more of its stop words than
 * of English ones, so "die" and "war" stay in an English request. A few sentences cannot tell Spanish from Galician,
 * so every language with half as many as the likeliest one counts too.
 */
function foreignStopWords(text: string): Set<string> {
  const words = new Set(wordsOf(text));
  const lists = loadStopWords();
  const english = lists.english.filter((word) => words.has(word));
  const found = lists.others.map((list) => list.filter((word) => words.has(word)));
  const most = Math.max(...found.map(({ length }) => length));
  return new Set(most > english.length ? found.filter(({ length }) => 2 * length >= most).flat() : []);
}

/** How many telling words a phrase has, and how many of them are in what was said. */
export function sharedWords(said: string, phrase: string): { total: number; shared: number } {
  const routine = contentWords(ROUTINE);
  const stopWords = foreignStopWords(`${said}\n${phrase}`);
  const telling = (text: string): Set<string> => {
    const kept = wordsOf(text.replace(HIRAGANA, ' ')).filter((word) => !stopWords.has(word));
    return new Set(contentWords(kept.join(' ')).filter((word) => !routine.includes(word)));
  };
  const [known, words] = [telling(said), telling(phrase)];
  return { total: words.size, shared: [...words].filter((word) => known.has(word)).length };
}

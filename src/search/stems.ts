import { stemmer as arabic } from '@orama/stemmers/arabic';
import { stemmer as bulgarian } from '@orama/stemmers/bulgarian';
import { stemmer as danish } from '@orama/stemmers/danish';
import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as english } from '@orama/stemmers/english';
import { stemmer as finnish } from '@orama/stemmers/finnish';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as hungarian } from '@orama/stemmers/hungarian';
import { stemmer as indian } from '@orama/stemmers/indian';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as romanian } from '@orama/stemmers/romanian';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { stemmer as swedish } from '@orama/stemmers/swedish';
import { stemmer as turkish } from '@orama/stemmers/turkish';
import { stemmer as ukrainian } from '@orama/stemmers/ukrainian';
import { fold } from './terms.ts';

type Stemmer = (word: string) => string;

const BY_SCRIPT: [RegExp, Stemmer[]][] = [
  [/\p{Script=Cyrillic}/u, [russian, ukrainian, bulgarian]],
  [/\p{Script=Arabic}/u, [arabic]],
  [/\p{Script=Devanagari}/u, [indian]],
  [
    /\p{Script=Latin}/u,
    [
      english,
      german,
      french,
      spanish,
      italian,
      portuguese,
      dutch,
      swedish,
      danish,
      finnish,
      hungarian,
      romanian,
      turkish,
    ],
  ],
];
const SHORTEST_STEM = 3;

export const englishStem: Stemmer = english;

/** Tells which words share a stem with this one. Its language is not known, so any language of its script will do. */
export function matchStem(word: string): (other: string) => boolean {
  let stems: [Stemmer, string][] | undefined;
  return (other) => {
    stems ??= (BY_SCRIPT.find(([script]) => script.test(word))?.[1] ?? []).map((stem) => [stem, fold(stem(word))]);
    const plain = fold(other);
    // Stemming is slow, and changes at most the last letter of what it keeps.
    return stems.some(
      ([stem, own]) => own.length >= SHORTEST_STEM && plain.startsWith(own.slice(0, -1)) && fold(stem(other)) === own,
    );
  };
}

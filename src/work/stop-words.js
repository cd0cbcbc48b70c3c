import * as lists from 'stopword';

// Plain JavaScript, so that it can be loaded on use by `require`. The bundles hold only the languages named here.

export const english = lists.eng;

// biome-ignore format: a row for each family of languages
export const others = [
  lists.fra, lists.spa, lists.por, lists.glg, lists.cat, lists.ita, lists.ron,
  lists.deu, lists.nld, lists.swe, lists.dan, lists.nob,
  lists.rus, lists.ukr, lists.pol, lists.ces,
  lists.tur, lists.fin, lists.vie,
];

import { pointsBack, withContext } from '../text/passages.ts';
import type { Episode } from '../work/episodes.ts';
import { changedFiles, concedes, isInconclusive, onlyCommits } from '../work/episodes.ts';
import { CONCEDES } from './cues.ts';
import type { Quote } from './quote.ts';
import { isStanding, passagesOf } from './quote.ts';

// What a quote may not be shown without: a request needs its outcome, and a problem what resolved it.

/** Turns within which a change is taken to resolve a discussion before it. */
export const SEQUEL_REACH = 4;

export interface EpisodeQuotes {
  episode: Episode;
  quotes: Quote[];
  /** The least that shows the turn: the heart of its request, and its outcome. */
  request: Quote[];
  outcome: Quote[];
}

/** Where a turn's matter was settled: in itself if it changed files, else in the next turn that did, or that took it back. */
export function findSequels(own: EpisodeQuotes, later: EpisodeQuotes[]): EpisodeQuotes[] {
  const [next] = later;
  if (!next) return [];
  if (!own.episode.hasEnded || retracts(next)) return [next];
  if (changedFiles(own.episode)) return [];
  if (next.episode.prompt?.about) return [next];
  // A claim may be corrected in the very next turn, in words that no cue knows.
  const change = later.find(({ episode }) => changedFiles(episode));
  return change ? [next, change] : [next];
}

const retracts = ({ episode, outcome }: EpisodeQuotes): boolean =>
  concedes(episode) || CONCEDES.test(outcome[0]?.text ?? '');

/** A request needs its outcome, an outcome its request, and a diagnosis what came of it. */
export function linkEpisode(
  { episode, quotes, request, outcome }: EpisodeQuotes,
  sequels: EpisodeQuotes[],
  isLongAgo: boolean,
): void {
  const resolution = sequels.flatMap((each) => [...each.request, ...(onlyCommits(each.episode) ? [] : each.outcome)]);
  const isRetracted = sequels.some(retracts);
  const ledToChange = sequels.some((each) => changedFiles(each.episode));
  // What reads like a choice in the answer to a question is only part of an explanation.
  const isAnswer = !changedFiles(episode) && request.some(({ features }) => features.question);
  const remarks = quotes.filter(({ message, worth }) => message.who === 'agent' && worth > 0);
  for (const quote of quotes) {
    const { message, features } = quote;
    if (message.who === 'person') {
      // A commit speaks for itself, and a discussion is told by what it led to.
      // Long after its turn, what the person stated is wanted for itself, and the turn's mark says that it was answered.
      const isStatement = !features.question && !features.firstRequest;
      if (isStatement && isLongAgo) {
        quote.needs = withContext(quote.passage, passagesOf(message)).flatMap((part) =>
          quotes.filter(({ passage }) => passage === part),
        );
        continue;
      }
      const isToldElsewhere = onlyCommits(episode) || (ledToChange && isInconclusive(episode) && isStatement);
      if (!isStanding(quote))
        quote.needs = [
          ...quote.needs,
          ...(isToldElsewhere ? [] : outcome),
          ...(features.firstRequest && episode.reply ? [] : resolution),
        ];
      continue;
    }
    // A choice or a dead end is settled in itself, unless a later turn takes it up.
    const isSettled =
      !features.diagnosis &&
      !pointsBack(quote.passage) &&
      (features.oldChoice ||
        (features.leftOpen && !ledToChange) ||
        ((features.choice || features.deadEnd) && !outcome.includes(quote) && !isAnswer));
    const next =
      !episode.reply && features.diagnosis
        ? remarks.find((later) => later.message.at > message.at && !later.features.looking)
        : undefined;
    quote.needs = [
      ...quote.needs,
      ...(next?.needs ?? []),
      ...(isSettled ? [] : [...request, ...outcome]),
      ...(isSettled && features.oldChoice && !isRetracted ? [] : resolution),
    ];
  }
}

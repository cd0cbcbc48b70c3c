import { isBare } from '../session/answers.ts';
import { showsFailure } from '../session/commands/evidence.ts';
import type { Episode } from '../session/episodes.ts';
import { changedFiles, isInconclusive, onlyCommits, splitEpisodes } from '../session/episodes.ts';
import { isOptionTitle } from '../session/proposals.ts';
import type { Message } from '../session/records.ts';
import { findOpening } from '../session/requests.ts';
import { clip } from '../text/clip.ts';
import type { Passage } from '../text/passages.ts';
import {
  announces,
  joinPassages,
  leadsOf,
  pointsBack,
  saysNothing,
  splitPassages,
  withContext,
} from '../text/passages.ts';
import { isQuestion, splitSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import type { Candidate } from './choose.ts';
import { CONCEDES, INTENDS, LEFT_OPEN, OFFERS } from './cues.ts';
import type { Features } from './features.ts';
import { agentFeatures, personFeatures, weigh } from './features.ts';

// Turns a dialogue into quotes that compete for room, each with its features and with what it may not be shown without.

export type Measure = (text: string) => number;

export interface Quote extends Candidate {
  message: Message;
  passage: Passage;
  features: Features;
  needs: Quote[];
}

/** A message of the person's is never split below the first length. Below the second, only its rules are quoted apart. */
const UNSPLIT = 150;
const WHOLE = 600;
/** An outcome has at least this much. */
const OUTCOME = 70;
/** An outcome that opens with a list has the list's other items too, up to this length. */
const OUTCOME_WITH_LIST = 380;
/** Turns within which a change is taken to resolve a discussion before it. */
const RESOLVED_WITHIN = 4;
/** Past this many turns, whole episodes cannot all fit. Of those long ago, choices and rules are then quoted alone. */
const LONG_SESSION = 32;
const LONG_AGO = 10;
const VIA = { prompt: 'prompt', aside: 'midTurnMessage', rejection: 'refusal', answer: 'answer' } as const;
const PASTE_ONLY: Passage = { text: '', kind: 'prose', index: 0 };

const doublings = (n: number): number => Math.log2(1 + n);

export function passagesOf({ who, text }: Message): readonly Passage[] {
  const passages = splitPassages(text);
  if (who !== 'person' || (passages.length && weightedLength(text) > UNSPLIT)) return passages;
  return [{ ...PASTE_ONLY, text: joinPassages([...passages], passages) }];
}

/** The line of a paste that says what it was: an error, or else the first that has several words. */
export function gistOf(paste: string): string {
  const wordy = splitSentences(paste.slice(0, 1000)).filter(
    (line) => /\S+ \S+ \S+/.test(line) || weightedLength(line) > line.length,
  );
  return clip(wordy.find(showsFailure) ?? wordy[0] ?? '', 160);
}

/** The person's own words on how things must be. They hold whatever came of their turn. */
export const isStanding = ({ message, features }: Quote): boolean =>
  message.who === 'person' &&
  (message.via !== 'prompt' || (Boolean(features.rule || features.choice) && !features.question && !features.chat));

/** One of several ways that the agent offered. The one that was taken comes with the person's answer. */
const isOption = (passage: Passage): boolean =>
  [...leadsOf(passage), passage].some(
    (part) => isOptionTitle(part) || (part.kind !== 'prose' && OFFERS.test(part.lead?.text ?? '')),
  );

interface Place {
  episode: Episode;
  turnsAgo: number;
  isLongAgo: boolean;
  /** It was cut short before anything came of it, and the person then said more. */
  isAbandoned: boolean;
  measure: Measure;
  isOpening(message: Message): boolean;
}

function personQuotes(message: Message, { episode, turnsAgo, isAbandoned, measure, isOpening }: Place): Quote[] {
  const passages = passagesOf(message);
  const isEmpty = !message.about && !message.paste && (isBare(message.text) || /^\/\S+$/.test(message.text));
  return passages.map((passage) => {
    const context = passage.index
      ? ''
      : [message.about, message.paste && gistOf(message.paste)].filter(Boolean).join(' ');
    const wording = personFeatures([...leadsOf(passage), passage].map(({ text }) => text).join(' '));
    const lasts = wording.rule || wording.choice || (!wording.question && wording.reason);
    const features: Features = {
      [VIA[message.via ?? 'prompt']]: true,
      ...wording,
      // A message that says several things often has a rule among them, in words that no cue knows.
      turnsAgo: lasts ? 0 : doublings(turnsAgo) / (passages.length > 1 && !wording.question ? 5 : 2),
      abandoned: isAbandoned && !wording.rule,
      firstRequest: !passage.index && isOpening(message),

      shipping: !lasts && !wording.specific && onlyCommits(episode),
      brevity: isEmpty ? 5 : 0,
    };
    const text = `${passage.text} ${context}`.trim();
    return { message, passage, features, text, worth: 0, cost: measure(text) + 20, needs: [], overrides: true };
  });
}

function agentQuotes(message: Message, { episode, turnsAgo, isLongAgo, measure }: Place, remarksAgo: number): Quote[] {
  const isReply = message === episode.reply || message.final;
  const remark = episode.hasEnded || turnsAgo > 1 ? 'finishedTurnRemark' : 'openTurnRemark';
  const role = message.who === 'subagent' ? 'subagentReport' : isReply ? 'restOfReply' : remark;
  return splitPassages(message.text).map((passage) => {
    const wording = agentFeatures(passage.text);
    const lasts =
      wording.choice ||
      wording.deadEnd ||
      (isReply && (wording.reason || wording.contrast || (wording.ownAct && isLongAgo)));
    const features: Features = {
      [role]: true,
      ...wording,
      turnsAgo: doublings(turnsAgo) / (lasts ? 4 : 1),
      remarksAgo: role === 'openTurnRemark' ? doublings(remarksAgo) : 0,
      noFinding: role === 'finishedTurnRemark' && !lasts ? (wording.reason ? 0.4 : 1) : 0,
      shipping: !lasts && onlyCommits(episode),
      inconclusive: turnsAgo > 1 && isInconclusive(episode),
      depth: lasts ? 0 : doublings(passage.index),
      oldChoice: lasts && isLongAgo,
      recentReply: isReply && turnsAgo < 3,
      leftOpen: isReply && turnsAgo < 3 && (LEFT_OPEN.test(passage.text) || INTENDS.test(passage.text)),
    };
    return { message, passage, features, text: passage.text, worth: 0, cost: measure(passage.text) + 4, needs: [] };
  });
}

/** Whether a passage of the agent's may be quoted for its own sake, out of its place. */
function canStandAlone({ message, passage }: Quote, all: readonly Passage[]): boolean {
  if (message.who === 'person') return true;
  const last = withContext(passage, all).at(-1) ?? passage;
  const announcesCode = last.beforeGap && (last.kind === 'heading' || announces(last));
  if (saysNothing(passage) && !all.every(saysNothing)) return false;
  return !announcesCode && passage.kind !== 'heading' && !isQuestion(passage.text) && !isOption(last);
}

/** A reply's first passages, up to where they have said something. */
function openingOf(quotes: Quote[]): Quote[] {
  const quotable = quotes.filter(({ worth }) => worth > 0);
  const telling = quotable.filter(({ features }) => !features.narration && !features.looking);
  const opening = new Set<Quote>();
  const lengthOf = (parts: Iterable<Quote>): number =>
    [...parts].reduce((sum, { text }) => sum + weightedLength(text), 0);
  for (const quote of telling.length ? telling : quotable) {
    const { list, lead } = quote.passage;
    const isSibling =
      list !== undefined &&
      [...opening].some(({ passage }) => passage.list === list && passage.lead === lead && lead?.kind !== 'item');
    const fits = lengthOf(new Set([...opening, ...quote.needs])) <= OUTCOME_WITH_LIST;
    if (lengthOf(opening) < OUTCOME || (isSibling && fits)) for (const part of quote.needs) opening.add(part);
    else if (isSibling || list === undefined) break;
  }
  return [...opening];
}

interface EpisodeQuotes {
  episode: Episode;
  quotes: Quote[];
  /** The least that shows the turn: the heart of its request, and its outcome. */
  request: Quote[];
  outcome: Quote[];
}

function episodeQuotes(place: Place, inSummary: (text: string) => number): EpisodeQuotes {
  const { episode } = place;
  const quotes = episode.messages.flatMap((message, i) => {
    const own =
      message.who === 'person'
        ? personQuotes(message, place)
        : agentQuotes(message, place, episode.messages.length - 1 - i);
    const passages = own.map(({ passage }) => passage);
    for (const quote of own) {
      quote.needs = withContext(quote.passage, passages).flatMap(({ index }) => own[index] ?? []);
      if (message.who === 'person' && message.text.length <= WHOLE) quote.needs = own;
      if (!isStanding(quote)) quote.features.inSummary = inSummary(quote.text);
      quote.worth = canStandAlone(quote, passages) ? weigh(quote.features) : 0;
    }
    return own;
  });
  const outcome = openingOf(quotes.filter(({ message }) => message === episode.reply));
  const asked = quotes.filter(({ message }) => message === episode.prompt);
  const [best] = asked.toSorted((a, b) => b.worth - a.worth);
  for (const quote of outcome) {
    const oneOff = quote.features.oneOff || best?.features.oneOff;
    quote.features = { ...quote.features, restOfReply: false, outcome: true, oneOff };
    quote.worth &&= weigh(quote.features);
  }
  return { episode, quotes, request: [...(asked[0]?.needs ?? []), ...(best?.needs ?? [])], outcome };
}

/** Where a turn's matter was settled: in itself if it changed files, else in the next turn that did, or that took it back. */
function findSequels(all: EpisodeQuotes[], i: number): EpisodeQuotes[] {
  const [own, next] = [all[i], all[i + 1]];
  if (!own || !next) return [];
  if (!own.episode.hasEnded || concedes(next)) return [next];
  if (changedFiles(own.episode)) return [];
  if (next.episode.prompt?.about) return [next];
  // A claim may be corrected in the very next turn, in words that no cue knows.
  const change = all.slice(i + 1, i + 1 + RESOLVED_WITHIN).find(({ episode }) => changedFiles(episode));
  return change ? [next, change] : [next];
}

const concedes = ({ outcome }: EpisodeQuotes): boolean => CONCEDES.test(outcome[0]?.text ?? '');

/** A request needs its outcome, an outcome its request, and a diagnosis what came of it. */
function linkEpisode(
  { episode, quotes, request, outcome }: EpisodeQuotes,
  sequels: EpisodeQuotes[],
  isLongAgo: boolean,
): void {
  const resolution = sequels.flatMap((each) => [...each.request, ...(onlyCommits(each.episode) ? [] : each.outcome)]);
  const isRetracted = sequels.some(concedes);
  const ledToChange = sequels.some((each) => changedFiles(each.episode));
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
        ((features.choice || features.deadEnd) && !outcome.includes(quote)));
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

export interface QuoteOptions {
  measure: Measure;
  /** The last turn has not ended. */
  isOpen: boolean;
  /** How much of a text the reader has from the host's own summary, from 0 to 1. */
  inSummary?: (text: string) => number;
}

export function listQuotes(messages: Message[], { measure, isOpen, inSummary = () => 0 }: QuoteOptions): Quote[] {
  const opening = findOpening(messages);
  const isOpening = (message: Message): boolean => message === opening;
  const episodes = splitEpisodes(messages, isOpen);
  const places = episodes.map((episode, i): Place => {
    const turnsAgo = episodes.length - 1 - i;
    const isLongAgo = episodes.length > LONG_SESSION && turnsAgo > LONG_AGO;
    const isAbandoned = turnsAgo > 0 && !episode.hasEnded && episode.messages.length === 1 && !changedFiles(episode);
    return { episode, turnsAgo, isLongAgo, isAbandoned, measure, isOpening };
  });
  const all = places.map((place) => episodeQuotes(place, inSummary));
  for (const [i, each] of all.entries()) linkEpisode(each, findSequels(all, i), places[i]?.isLongAgo ?? false);
  return all.flatMap(({ quotes }) => quotes);
}

export function groupByMessage(quotes: Quote[]): Map<Message, Passage[]> {
  const groups = new Map<Message, Passage[]>();
  for (const { message, passage } of quotes) groups.set(message, [...(groups.get(message) ?? []), passage]);
  return groups;
}

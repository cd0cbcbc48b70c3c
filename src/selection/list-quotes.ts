import type { Message } from '../journal/records.ts';
import type { Passage } from '../text/passages.ts';
import {
  announces,
  leadsOf,
  leadsToGap,
  refersBack,
  saysNothing,
  splitPassages,
  withContext,
} from '../text/passages.ts';
import { isQuestion, splitSentences } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import { isBare } from '../work/answers.ts';
import type { Episode } from '../work/episodes.ts';
import { changedFiles, isInconclusive, onlyCommits, splitEpisodes } from '../work/episodes.ts';
import { isOptionTitle } from '../work/proposals.ts';
import { findOpening, isBrokenOff, isSaidAgain } from '../work/requests.ts';
import { AMISS, INTENDS, LEFT_OPEN, OFFERS } from './cues.ts';
import type { Features } from './features.ts';
import { agentFeatures, personFeatures, weigh } from './features.ts';
import type { EpisodeQuotes } from './links.ts';
import { findSequels, linkEpisode, SEQUEL_REACH } from './links.ts';
import type { Measure, Quote } from './quote.ts';
import { gistOf, isStanding, passagesOf } from './quote.ts';

// Turns a dialogue into quotes that compete for room, each with its features and with what it may not be shown without.

/** Of a message of the person's below this length, only the rules are quoted apart. */
const WHOLE = 600;
/** Nobody types a message longer than this. */
const DOCUMENT = 2000;
/** An outcome has at least this much. */
const OUTCOME = 70;
/** An outcome that opens with a list has the list's other items too, up to this length. */
const OUTCOME_WITH_LIST = 380;
/** Past this many turns, whole episodes cannot all fit. Of those long ago, choices and rules are then quoted alone. */
const LONG_SESSION = 32;
const LONG_AGO = 10;
const VIA = { prompt: 'prompt', aside: 'midTurnMessage', rejection: 'refusal', answer: 'answer' } as const;
const doublings = (n: number): number => Math.log2(1 + n);

/** One of several ways that the agent offered. The one that was taken comes with the person's answer. */
const isOption = (passage: Passage): boolean =>
  [...leadsOf(passage), passage].some(
    (part) =>
      isOptionTitle(part) ||
      (part.kind !== 'prose' && OFFERS.test(part.lead?.text ?? '')) ||
      (part.kind === 'item' && part.lead?.kind === 'prose' && isQuestion(part.lead.text)),
  );

interface Place {
  episode: Episode;
  turnsAgo: number;
  isLongAgo: boolean;
  /** It was cut short before anything came of it, and the person then said more. */
  isAbandoned: boolean;
  /** The prompt that took its place, if it was broken off and sent again. */
  resentAs?: Message;
  measure: Measure;
  isOpening(message: Message): boolean;
}

function personQuotes(
  message: Message,
  { episode, turnsAgo, isAbandoned, resentAs, measure, isOpening }: Place,
): Quote[] {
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
      // A rule that was typed holds. One inside a long document may never have been meant for this work.
      abandoned: isAbandoned && (!wording.rule || message.text.length > DOCUMENT),
      resent: resentAs !== undefined && isSaidAgain(passage.text, resentAs),
      firstRequest: !passage.index && isOpening(message),
      // What is said besides the go-ahead is not over with the commit.
      shipping: !lasts && !wording.specific && onlyCommits(episode) && splitSentences(message.text).length === 1,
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
  const passages = splitPassages(message.text);
  // What the agent says before it looks further is a guess, and what it found is in its later remarks.
  const isProvisional =
    role === 'openTurnRemark' && remarksAgo > 1 && agentFeatures(passages.at(-1)?.text ?? '').looking;
  return passages.map((passage) => {
    const wording = agentFeatures(passage.text);
    // What ends in a colon before a tool call says what that call will do.
    const isStep =
      role === 'finishedTurnRemark' && !passage.beforeGap && announces(passage) && passage === passages.at(-1);
    const lasts =
      (wording.choice && !(isStep && wording.narration)) ||
      wording.deadEnd ||
      (isReply && (wording.reason || wording.contrast || (wording.ownAct && isLongAgo)));
    const features: Features = {
      [role]: true,
      ...wording,
      turnsAgo: doublings(turnsAgo) / (lasts ? 4 : 1),
      remarksAgo: role === 'openTurnRemark' ? doublings(remarksAgo) : 0,
      noFinding: role === 'finishedTurnRemark' && !lasts ? (wording.reason ? 0.4 : 1) : 0,
      step: !lasts && (isStep || (role === 'finishedTurnRemark' && wording.narration)),
      provisional:
        isProvisional && !wording.choice && !wording.deadEnd && (wording.diagnosis || AMISS.test(passage.text)),
      usedReport: role === 'subagentReport' && episode.reply !== undefined && !lasts,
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
  if (saysNothing(passage) && !all.every(saysNothing)) return false;
  if (refersBack(passage) && passage.afterGap) return false;
  return !leadsToGap(passage, all) && passage.kind !== 'heading' && !isQuestion(passage.text) && !isOption(last);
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
      const before = refersBack(quote.passage) ? own[quote.passage.index - 1] : undefined;
      if (before && message.who !== 'person') quote.needs = [...new Set([...before.needs, ...quote.needs])];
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
    const next = episodes[i + 1]?.prompt;
    const resentAs = episode.prompt && next && isBrokenOff(episode.prompt) ? next : undefined;
    return { episode, turnsAgo, isLongAgo, isAbandoned, resentAs, measure, isOpening };
  });
  const all = places.map((place) => episodeQuotes(place, inSummary));
  for (const [i, each] of all.entries()) {
    // A prompt that was sent again settles nothing: its second sending does.
    const later = all.slice(i + 1, i + 1 + SEQUEL_REACH).filter(({ request }) => !request[0]?.features.resent);
    linkEpisode(each, findSequels(each, later), places[i]?.isLongAgo ?? false);
  }
  return all.flatMap(({ quotes }) => quotes);
}

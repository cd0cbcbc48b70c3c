import { memo } from '../text/memo.ts';
import { isQuestion } from '../text/sentences.ts';
import { weightedLength } from '../text/words.ts';
import {
  ANNOUNCES,
  BINDS,
  CHATS,
  CHOOSES,
  CONTRASTS,
  DIAGNOSES,
  ERRAND,
  EXPLAINS,
  FAILED,
  HAZARD,
  LIMITS,
  LOOKS,
  ONCE,
  ORDERS,
  OWNS,
  SPECIFIC,
} from './cues.ts';

/**
 * A passage's worth is the product of these weights, each to the power of its feature's value. Most values are 0 or 1.
 * `brief --explain` prints them by these names, and `npm run bench recall` measures a change to them.
 */
export const WEIGHTS = {
  // Who said it, and where.
  prompt: 1,
  midTurnMessage: 1.5,
  refusal: 2,
  answer: 2.5,
  outcome: 0.6,
  restOfReply: 0.36,
  openTurnRemark: 1,
  finishedTurnRemark: 0.26,
  subagentReport: 0.3,

  // Its place. The first three count doublings: of the turns since, of the remarks since, and of its place in its text.
  turnsAgo: 0.8,
  remarksAgo: 0.94,
  depth: 0.9,
  recentReply: 1.9,
  oldChoice: 1.6,
  firstRequest: 3,
  shipping: 0.4,
  abandoned: 0.4,
  resent: 0.02,
  step: 0.3,
  usedReport: 0.3,
  provisional: 0.05,
  inconclusive: 0.6,
  inSummary: 0.15,

  // Its wording.
  rule: 1.9,
  limit: 1.4,
  choice: 1.5,
  reason: 1.4,
  contrast: 1.3,
  ownAct: 1.3,
  deadEnd: 2.7,
  diagnosis: 1.1,
  noFinding: 0.18,
  leftOpen: 2.6,
  specific: 1.2,
  question: 0.55,
  errand: 0.45,
  chat: 0.7,
  oneOff: 0.05,
  narration: 0.7,
  looking: 0.3,
  brevity: 0.45,
};

export type Feature = keyof typeof WEIGHTS;
export type Features = Partial<Record<Feature, number | boolean>>;

/** Below this score a passage is not worth its space, however much there is. */
export const FLOOR = 0.25;
/** The host's summary also has much in other words, which `inSummary` cannot see. */
export const FLOOR_AFTER_SUMMARY = 0.3;
/** A short session has few passages above the floor, and little that could overtake those below it. */
export const SHORT_DIALOGUE = { size: 3200, floor: 0.08 };

const isFeature = (name: string): name is Feature => name in WEIGHTS;

/** The features that apply, each with the factor that it contributes. */
export const listFactors = (features: Features): [Feature, number][] =>
  Object.keys(features)
    .filter(isFeature)
    .filter((name) => features[name])
    .map((name) => [name, WEIGHTS[name] ** Number(features[name])]);

export function weigh(features: Features): number {
  let worth = 1;
  for (const name in features) if (isFeature(name) && features[name]) worth *= WEIGHTS[name] ** Number(features[name]);
  return worth;
}

// Each thinning of a long dialogue ranks the survivors of the last one again.
const REMEMBERED = 3000;
const straight = (text: string): string => text.replaceAll('’', "'");
const shortfall = (text: string, enough: number): number => Math.max(0, 1 - weightedLength(text) / enough);

/** What the wording of a passage of the person's suggests. */
export const personFeatures = memo(REMEMBERED, (passage): Features => {
  const text = straight(passage);
  const rule = BINDS.test(text);
  return {
    rule,
    limit: !rule && LIMITS.test(text),
    choice: CHOOSES.test(text),
    reason: EXPLAINS.test(text),
    specific: SPECIFIC.test(text),
    question: isQuestion(text),
    errand: !rule && ERRAND.test(text),
    chat: CHATS.test(text),
    oneOff: ONCE.test(text) || (HAZARD.test(text) && ORDERS.test(text)),
  };
});

/** What the wording of a passage of the agent's suggests. */
export const agentFeatures = memo(REMEMBERED, (passage): Features => {
  const text = straight(passage);
  const contrast = CONTRASTS.test(text);
  const looking = !contrast && LOOKS.test(text);
  return {
    contrast,
    ownAct: !looking && !ANNOUNCES.test(text) && OWNS.test(text),
    choice: CHOOSES.test(text.replace(/\bactually\b/gi, '')),
    reason: EXPLAINS.test(text),
    deadEnd: FAILED.test(text),
    diagnosis: DIAGNOSES.test(text),
    specific: SPECIFIC.test(text),
    oneOff: HAZARD.test(text),
    narration: !looking && ANNOUNCES.test(text),
    looking,
    brevity: shortfall(text, 70),
  };
});

export const personWorth = (text: string): number => weigh(personFeatures(text));
export const agentWorth = (text: string): number => weigh({ ...agentFeatures(text), outcome: true });

import { readHandoff } from '../handoff/take-over.ts';
import type { Session } from '../journal/session.ts';
import { listSiblings } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { factLog, openStore, readWithdrawals } from '../store/store.ts';
import { splitSentences } from '../text/sentences.ts';
import { contentWords, weightedLength } from '../text/words.ts';
import { closeIndex } from '../work/session-index.ts';
import { activeDecisions, type Decision } from './decision.ts';
import { partKey, withoutWithdrawnParts } from './decision-parts.ts';
import { type Fact, isFact, type Retraction } from './fact.ts';
import { itemKey } from './ids.ts';
import { refreshSessionFiles } from './session-md.ts';
import type { IsWithdrawn } from './withdrawals.ts';
import { withdrawalHash } from './withdrawals.ts';

// Finding what `forget` is about, and taking it back.

export interface Withdrawn {
  id: string;
  text: string;
}

/** The sentences, items and commands that `wanted` picks, with the last turn of each session in which the person said one. */
export function findSaid(
  project: Project,
  sessions: Iterable<Session>,
  wanted: (text: string) => boolean,
): { texts: string[]; turns: Record<string, number> } {
  const texts = new Map<string, string>();
  const turns: Record<string, number> = {};
  const isWithdrawn = readWithdrawals(project);
  // Whatever shows text asks whether each piece of it was withdrawn, so that question sees them all.
  const collect: IsWithdrawn = (text, saying) => {
    if (isWithdrawn(text, saying)) return true;
    if (!wanted(text)) return false;
    if (!texts.has(withdrawalHash(text))) texts.set(withdrawalHash(text), text);
    if (saying?.session && saying.turn !== undefined) turns[saying.session] = saying.turn;
    return true;
  };
  for (const session of sessions) Array.from(session.events(collect));
  for (const tree of [project, ...listSiblings(project)])
    for (const folder of tree.memory.list('targets')) readHandoff(tree, folder, collect);
  return { texts: [...texts.values()], turns };
}

/** The standing decisions that `wanted` picks, and those that would stand again without them. */
export function pickDecisions(decisions: Decision[], wanted: (decision: Decision) => boolean): Decision[] {
  const picked = activeDecisions(decisions).filter(wanted);
  const rest = decisions.filter((decision) => !picked.includes(decision));
  return picked.length ? [...picked, ...pickDecisions(rest, wanted)] : [];
}

/** The parts of these decisions that `wanted` picks, each with what it is withdrawn as. */
export function pickParts(decisions: Decision[], wanted: (text: string) => boolean): { text: string; key: string }[] {
  const parts: { text: string; key: string }[] = [];
  for (const decision of decisions)
    withoutWithdrawnParts(decision, (text) => {
      if (wanted(text)) parts.push({ text, key: partKey(decision, text) });
      return wanted(text);
    });
  return parts;
}

/** A test for texts that have these words in a row, from the start of a word. Hyphens count as spaces. */
export function matchPhrase(phrase: string): (text: string) => boolean {
  const key = itemKey(phrase);
  const words = key.split(/(?<=\S)[\s_-]+(?=\S)/).map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
  const hasEdge = weightedLength(key.slice(0, 1)) === 1 && /^[\p{L}\p{N}]/u.test(key);
  const pattern = new RegExp(
    `${hasEdge ? '(?<![\\p{Script=Latin}\\p{Script=Cyrillic}\\p{Script=Greek}\\p{N}])' : ''}${words.join('[\\s_-]+')}`,
    'u',
  );
  const sentences = splitSentences(phrase).map(itemKey);
  return (text) => pattern.test(itemKey(text)) || sentences.includes(itemKey(text));
}

/** An item's own hash, and those of its sentences, by which it is known in the dialogue. */
export function hashesOf(text: string): string[] {
  // A search shows a failure as its command, an arrow and its output's lines.
  const parts = /^[^\n]{1,120} → /.test(text) ? text.split(/ → | \| /) : [text];
  const sentences = parts
    .flatMap((part) => splitSentences(part))
    .filter((sentence) => contentWords(sentence).length > 1);
  return [text, ...sentences].map(withdrawalHash);
}

/** The rules and notes, of any scope and any piece of work, that can still be shown. Pinned decisions are not among them. */
export function shownFacts(project: Project): Fact[] {
  const { facts, userFacts } = openStore(project);
  return [userFacts, facts].flatMap((log) =>
    log
      .all()
      .filter(isFact)
      .filter((fact) => !fact.pinned && !log.hides(fact)),
  );
}

/** Adds a retraction to the repository's log, and under the same key to the user's if it is about a rule there. */
export function retract(project: Project, entry: Retraction): void {
  const { facts, userFacts } = openStore(project);
  const users = new Set(userFacts.all().map(({ key }) => key));
  const of = entry.of.filter((key) => users.has(key));
  if (of.length) userFacts.add([{ key: entry.key, at: entry.at, reason: entry.reason, of }]);
  facts.add([entry]);
  // The sessions that this run has open were read before it.
  closeIndex(project);
  refreshSessionFiles(project);
}

/** The last `forget` that was run here and has not been undone. */
export const lastForgetting = (project: Project): Retraction | undefined =>
  ['forgotten', 'erased']
    .flatMap((reason) => factLog(project).retractions(`"reason":"${reason}"`))
    .filter(({ machine }) => !machine)
    .sort((a, b) => a.at - b.at)
    .at(-1);

import { Failure, UsageError } from '../errors.ts';
import { activeDecisions, type Decision, isWithdrawnDecision, searchableText } from '../facts/decision.ts';
import { partKey, withoutWithdrawnParts } from '../facts/decision-parts.ts';
import { itemId, itemKey, withId } from '../facts/ids.ts';
import { listLastingRules, withdrawLastingRule } from '../facts/lasting-rules.ts';
import { matchDropped, overrideLog } from '../facts/overrides.ts';
import { pin, pinnedDecisions } from '../facts/pinned.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { refreshDerivedFiles, refreshSessionFile } from '../facts/session-md.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { applyOverrides, readHandoff } from '../facts/shown.ts';
import { withdrawalHash } from '../facts/tombstones.ts';
import { readWithdrawals, withdrawalLog } from '../facts/withdrawals.ts';
import type { IsWithdrawn } from '../facts/withdrawn.ts';
import { eachSyncedSession, listSearchEntries } from '../search/entries.ts';
import { passagesIn } from '../search/passages.ts';
import { listSiblings } from '../store/archive.ts';
import { readLastBriefing, removeLastBriefing } from '../store/last-briefing.ts';
import type { Project } from '../store/project.ts';
import { eventsToTravel } from '../sync/travel.ts';
import { count } from '../text/clip.ts';
import { inline, plain } from '../text/plain.ts';
import { splitSentences } from '../text/sentences.ts';
import { contentWords, weightedLength } from '../text/words.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveState } from '../work/resolve.ts';
import { emptyState, openTasks } from '../work/state.ts';
import type { Report } from './define.ts';
import { defineCommand } from './define.ts';
import { eraseText } from './erase-text.ts';
import { flag } from './options.ts';

export interface Withdrawn {
  id: string;
  text: string;
}

/** Every text that a briefing, a handoff, a search or a push could give now, and that `wanted` picks. */
function collectTexts(context: CommandContext, wanted: (text: string) => boolean): string[] {
  const { project } = context;
  const found = new Map<string, string>();
  // Whatever shows text asks whether each piece of it was withdrawn, so that question sees them all.
  const collectFor = (where: Project): IsWithdrawn => {
    const isWithdrawn = readWithdrawals(where);
    return (text, at) => {
      if (isWithdrawn(text, at)) return true;
      if (!wanted(text)) return false;
      if (!found.has(withdrawalHash(text))) found.set(withdrawalHash(text), text);
      return true;
    };
  };
  applyOverrides(project, emptyState(''), readSessionFile(project, true)?.added, collectFor(project));
  eachSyncedSession(context, (session) => {
    const isWithdrawn = collectFor(session.project);
    applyOverrides(session.project, session.latest, [], isWithdrawn);
    const isDropped = matchDropped(overrideLog(session.project).read());
    eventsToTravel([...session.events()], { isWithdrawn, isDropped });
  });
  for (const folder of project.memory.list('targets')) readHandoff(project, folder, collectFor(project));
  listSearchEntries(context, collectFor);
  return [...found.values()];
}

/** The standing decisions that `wanted` picks, and those that would stand again without them. */
function pickDecisions(decisions: Decision[], wanted: (decision: Decision) => boolean): Decision[] {
  const picked = activeDecisions(decisions).filter(wanted);
  const rest = decisions.filter((decision) => !picked.includes(decision));
  return picked.length ? [...picked, ...pickDecisions(rest, wanted)] : [];
}

/** The parts of these decisions that `wanted` picks, each with what it is withdrawn as. */
function collectParts(decisions: Decision[], wanted: (text: string) => boolean): { text: string; key: string }[] {
  const parts: { text: string; key: string }[] = [];
  for (const decision of decisions)
    withoutWithdrawnParts(decision, (text) => {
      if (wanted(text)) parts.push({ text, key: partKey(decision, text) });
      return wanted(text);
    });
  return parts;
}

/** A test for texts that have these words in a row, from the start of a word. Hyphens count as spaces. */
function matchPhrase(phrase: string): (text: string) => boolean {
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

/** The items that have these ids: notes and rules, sentences, and the passages that a search shows. */
function findByIds(context: CommandContext, ids: string[]): Map<string, string> {
  const { project } = context;
  const state = resolveState(context);
  const found = new Map<string, string>();
  const lookIn = (items: { id?: string; text: string }[]): void => {
    for (const id of ids) {
      const text = found.has(id) ? undefined : withId(items, id).at(-1)?.text;
      if (text !== undefined) found.set(id, text);
    }
  };
  lookIn([...listLastingRules(project), ...state.notes, ...openTasks(state).map(({ text }) => ({ text }))]);
  for (const { id, decision } of activeDecisions(allDecisions(project))) if (ids.includes(id)) found.set(id, decision);
  if (found.size === ids.length) return found;
  const texts = listSearchEntries(context).flatMap(({ text }) => [text, ...passagesIn(text), ...splitSentences(text)]);
  lookIn([...new Set(texts)].map((text) => ({ text })));
  return found;
}

/** The ids that these arguments are, with their items' texts. Nothing comes back if they are words. */
export function readIds(context: CommandContext, args: string[]): Withdrawn[] | undefined {
  const ids = [
    ...new Set(
      args
        .join(' ')
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((word) => word.replace(/^\[(.+)\]$/, '$1')),
    ),
  ];
  const decisions = new Set(allDecisions(context.project).map(({ id }) => id));
  if (!ids.every((id) => /^[0-9a-z]{5}$/.test(id) || decisions.has(id))) return undefined;
  const found = findByIds(context, ids);
  const unknown = ids.filter((id) => !found.has(id));
  if (found.size && unknown.length)
    throw new Failure(`No item has the id ${unknown.join(' or ')}, so nothing was withdrawn.`);
  return found.size ? [...found].map(([id, text]) => ({ id, text })) : undefined;
}

/** An item's own hash, and those of its sentences, by which it is known in the dialogue. */
function hashesOf(text: string): string[] {
  // A search shows a failure as its command, an arrow and its output's lines.
  const parts = /^[^\n]{1,120} → /.test(text) ? text.split(/ → | \| /) : [text];
  const sentences = parts
    .flatMap((part) => splitSentences(part))
    .filter((sentence) => contentWords(sentence).length > 1);
  return [text, ...sentences].map(withdrawalHash);
}

/** The hashes that withdraw these items and no other. Another may say the same as a sentence of theirs. */
function hashesOfOnly(context: CommandContext, items: Withdrawn[], decisions: Decision[]): string[] {
  const held = [
    ...resolveState(context).notes,
    ...eachSyncedSession(context, ({ latest }) => [...latest.notes, ...openTasks(latest)]).flat(),
  ];
  const hashesIn = (texts: { text: string }[]): Set<string> => new Set(texts.map(({ text }) => withdrawalHash(text)));
  const standing = hashesIn(held);
  const saved = hashesIn(held.filter((item) => !('source' in item) || item.source !== 'summary'));
  return items.flatMap(({ id, text }) => {
    const own = withdrawalHash(text);
    // A pinned decision has an id of its own. A note in the same words is another item, unless a summary repeated it.
    const hasTwin = decisions.some((decision) => decision.id === id) && saved.has(own);
    return hashesOf(text).filter((hash) => (hash === own ? !hasTwin : !standing.has(hash)));
  });
}

/** Withdraws the items that have these ids, or else all that have these words. Returns every one of them. */
export function forget(context: CommandContext, args: string[], dryRun = false): Withdrawn[] {
  const { project, command } = context;
  const query = project.redact(args.join(' ')).trim();
  if (!itemKey(query)) throw new UsageError('Give the id or some words of what to forget.');
  const byId = readIds(context, args);
  const hasWords = matchPhrase(query);
  const isMeant = ({ id, text }: Withdrawn): boolean => (byId ? byId.some((item) => item.id === id) : hasWords(text));
  const rules = listLastingRules(project).filter(isMeant);
  const known = allDecisions(project);
  const pinned = pickDecisions(known, ({ id, decision }) => isMeant({ id, text: decision }));
  const decisions = pinned.filter(({ shared }) => !shared);
  const stays = (decision: Decision): boolean =>
    !isWithdrawnDecision(decision) && !pinned.some(({ id }) => id === decision.id);
  const parts = byId ? [] : collectParts(pinnedDecisions(project).filter(stays), hasWords);
  const texts = byId ? [] : [...collectTexts(context, hasWords), ...parts.map(({ text }) => text)];
  const others = (byId ?? [...new Set(texts)].map((text) => ({ id: itemId(text), text }))).filter(
    ({ id }) => ![...rules, ...pinned].some((item) => item.id === id),
  );
  const items = [...rules, ...decisions.map(({ id, decision }) => ({ id, text: decision })), ...others];
  for (const decision of known.filter(({ shared }) => shared)) {
    const { id, shared } = decision;
    if (stays(decision) && (byId || !hasWords(searchableText(decision)))) continue;
    const problem = stays(decision)
      ? `The shared decision ${id} has these words too, and they stay until you edit ${shared}.`
      : `The decision ${id} is shared. Delete ${shared}, then forget it again.`;
    if (byId || !items.length) throw new Failure(problem);
    project.warn(problem);
  }
  if (!items.length)
    throw new Failure(
      `Nothing remembered matches "${inline(query, 80)}". \`${command} recall\` shows texts and their ids.`,
    );
  if (!dryRun) {
    // Lines just added by hand are stored first, so that the withdrawal is the later word.
    refreshSessionFile(project);
    for (const rule of rules) withdrawLastingRule(project, rule);
    for (const decision of decisions) pin(project, { ...decision, supersedes: decision.id });
    // A search by words has found each sentence for itself.
    const hashes = byId ? hashesOfOnly(context, items, decisions) : items.map(({ text }) => withdrawalHash(text));
    withdrawalLog(project).add({
      at: Date.now(),
      hashes: [...new Set([...hashes, ...parts.map(({ key }) => withdrawalHash(key))])],
    });
    for (const tree of [project, ...listSiblings(project, true)]) {
      const last = readLastBriefing(tree) ?? '';
      if (items.some(({ text }) => last.includes(inline(text).slice(0, 40))))
        tree.tryInUserFolder(() => removeLastBriefing(tree));
    }
    for (const tree of [project, ...listSiblings(project)]) tree.tryInUserFolder(() => refreshDerivedFiles(tree));
  }
  return items.map(({ id, text }) => ({ id, text }));
}

function eraseReport(context: CommandContext, given: string, dryRun: boolean): Report {
  const secrets = readIds(context, [given])?.map((item) => item.text) ?? [plain(given).trim()];
  const data = eraseText(context, secrets, dryRun);
  const files = data.files.map((file) => `  ${inline(file)}`);
  const found = files.length
    ? `${dryRun ? 'Would erase' : 'Erased'} it from ${count(files.length, 'file')}:`
    : 'No file of ours holds exactly that text.';
  const rest = dryRun ? [] : ["From now on it is masked before anything is stored. The host's own log still has it."];
  return { data, text: [found, ...files, ...rest].join('\n') };
}

export const forgetCommand = defineCommand({
  usage: 'forget <id-or-text...>',
  description: 'Withdraw items by their ids, or all that have some words',
  example: "forget 'no new dependencies'",
  options: {
    dryRun: flag('only list them'),
    erase: flag('for a pasted secret: take this very text out of our files, and keep it out'),
  },
  run({ context, args, options: { dryRun = false, erase } }) {
    const words = args.map((arg) => arg ?? '');
    if (erase) return eraseReport(context, words.join(' '), dryRun);
    const items = forget(context, words, dryRun);
    const lines = items.map(
      ({ id, text: item }) => `${dryRun ? 'Would withdraw' : 'Withdrawn'}: [${id}] ${inline(item, 300)}`,
    );
    return { data: { ...items[0], items, dryRun }, text: lines.join('\n') };
  },
});

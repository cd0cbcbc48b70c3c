import { Failure, UsageError } from '../errors.ts';
import { activeDecisions, type Decision, isWithdrawnDecision, searchableText } from '../facts/decision.ts';
import { retraction } from '../facts/fact.ts';
import type { Withdrawn } from '../facts/forgetting.ts';
import {
  findSaid,
  hashesOf,
  lastForgetting,
  matchPhrase,
  pickDecisions,
  pickParts,
  retract,
  shownFacts,
} from '../facts/forgetting.ts';
import { itemId, itemKey, withId } from '../facts/ids.ts';
import { listLearnedRules } from '../facts/learned.ts';
import { decisionFacts, pinnedDecisions } from '../facts/pinned.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import type { IsWithdrawn } from '../facts/withdrawals.ts';
import { idAsText, withdrawalHash } from '../facts/withdrawals.ts';
import { readTurns } from '../journal/turns.ts';
import { gatherRules } from '../learning/gather.ts';
import { matchUnfounded } from '../learning/unfounded.ts';
import { describeErased } from '../redact/erased.ts';
import { eachSyncedSession, sessionEntries } from '../search/entries.ts';
import { passagesIn } from '../search/passages.ts';
import { eraseEverywhere } from '../store/erasing.ts';
import type { Project } from '../store/project.ts';
import { factLog, openStore, readWithdrawals } from '../store/store.ts';
import { count } from '../text/clip.ts';
import { inline, plain } from '../text/plain.ts';
import { splitSentences } from '../text/sentences.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveSession, resolveState } from '../work/resolve.ts';
import { openTasks } from '../work/state.ts';
import type { Report } from './define.ts';
import { defineCommand } from './define.ts';
import { excluding, flag } from './options.ts';
import { tellingOfPage } from './view/page-file.ts';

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
  const { rules, hostNotes } = gatherRules(project);
  const picked = state.curation?.picks.flatMap(({ quotes }) => quotes) ?? [];
  lookIn([...rules, ...hostNotes, ...picked, ...state.notes, ...openTasks(state).map(({ text }) => ({ text }))]);
  lookIn(shownFacts(project));
  for (const { id, decision } of activeDecisions(allDecisions(project))) if (ids.includes(id)) found.set(id, decision);
  // The page names a message by its session too, since ids are short and a repository may have a million passages.
  const named = context.named === undefined ? undefined : resolveSession(context, 'read');
  if (named) lookIn(readTurns(named).flatMap(({ acts }) => acts));
  if (found.size === ids.length) return found;
  for (const session of eachSyncedSession(context)) {
    const texts = sessionEntries(session).flatMap(({ text }) => [text, ...passagesIn(text), ...splitSentences(text)]);
    lookIn([...new Set(texts)].map((text) => ({ text })));
    if (found.size === ids.length) break;
  }
  return found;
}

/** The ids that these arguments are, with their items' texts. Nothing comes back if they are words. */
function readIds(context: CommandContext, args: string[]): Withdrawn[] | undefined {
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

/** A shared decision lies in a tracked file, which only the person can change. */
function reportShared(
  project: Project,
  picked: Decision[],
  hasWords: (text: string) => boolean,
  isFatal: boolean,
): void {
  for (const decision of allDecisions(project).filter(({ shared }) => shared)) {
    const { id, shared } = decision;
    const isPicked = picked.some((other) => other.id === id);
    if (!isPicked && !hasWords(searchableText(decision))) continue;
    const problem = isPicked
      ? `The decision ${id} is shared. Delete ${shared}, then forget it again.`
      : `The shared decision ${id} has these words too, and they stay until you edit ${shared}.`;
    if (isFatal) throw new Failure(problem);
    project.warn(problem);
  }
}

/** Withdraws the items that have these ids, or else all that have these words. Returns every one of them. */
export function forget(context: CommandContext, args: string[], dryRun = false): Withdrawn[] {
  const { project, command } = context;
  const query = project.redact(args.join(' ')).trim();
  if (!itemKey(query)) throw new UsageError('Give the id or some words of what to forget.');
  // Lines just added by hand are stored first, so that the retraction can name them.
  const unsaved = readSessionFile(project, true)?.added.filter(({ text }) => text) ?? [];
  if (unsaved.length && !dryRun) refreshSessionFile(project);
  const byId = readIds(context, args);
  const hasWords = byId ? (): boolean => false : matchPhrase(query);

  const picked = pickDecisions(
    allDecisions(project),
    ({ id, decision }) => hasWords(decision) || Boolean(byId?.some((item) => item.id === id)),
  );
  const decisions = picked.filter(({ shared }) => !shared);
  const stays = (decision: Decision): boolean =>
    !isWithdrawnDecision(decision) && !picked.some(({ id }) => id === decision.id);
  const parts = pickParts(pinnedDecisions(project).filter(stays), hasWords);
  const namedHashes = new Set(byId?.flatMap(({ text }) => hashesOf(text)));
  const isMeant = (text: string): boolean => (byId ? namedHashes.has(withdrawalHash(text)) : hasWords(text));
  const said = findSaid(project, eachSyncedSession(context), isMeant);
  // A pinned decision has an id of its own, so a note in the same words is another item.
  const named = byId?.filter(({ id }) => !picked.some((decision) => decision.id === id)) ?? [];
  const facts = shownFacts(project).filter(
    ({ text }) => hasWords(text) || named.some((item) => itemKey(item.text) === itemKey(text)),
  );

  // A learned rule loses the quotes that are withdrawn, and goes with the last of them.
  const wasWithdrawn = readWithdrawals(project);
  const isUnfounded = matchUnfounded(project, (text, saying) => wasWithdrawn(text, saying) || isMeant(text));
  const learned = listLearnedRules(factLog(project));
  const quoting = learned
    .flatMap(({ tellings }) => tellings)
    .filter((each) => isMeant(each.told.quote) || (each.told.in in said.turns && isUnfounded(each)));
  const baseless = learned.filter(({ tellings }) => tellings.every((each) => quoting.includes(each)));

  const texts = [
    ...facts,
    ...baseless,
    ...gatherRules(project).hostNotes.filter(({ text }) => hasWords(text)),
    ...unsaved.filter(({ text }) => hasWords(text)),
    ...said.texts.map((text) => ({ text })),
    ...parts,
  ];
  const found = [
    ...new Map(texts.toReversed().map(({ text }) => [withdrawalHash(text), { id: itemId(text), text }])).values(),
  ].reverse();
  const items = byId ?? [...decisions.map(({ id, decision }) => ({ id, text: decision })), ...found];
  reportShared(project, picked, hasWords, Boolean(byId) || !items.length);
  if (!items.length)
    throw new Failure(
      `Nothing remembered matches "${inline(query, 80)}". \`${command} recall\` shows texts and their ids.`,
    );
  if (dryRun) return items;

  const pinned = decisionFacts(factLog(project)).filter((fact) => decisions.some(({ id }) => id === fact.pinned?.id));
  // A search by words has found each sentence for itself.
  const hashed = [...items.flatMap(({ id, text }) => [text, idAsText(id)]), ...parts.map(({ key }) => key)];
  const hashes = [...new Set([...namedHashes, ...hashed.map(withdrawalHash)])];
  retract(
    project,
    retraction(
      'forgotten',
      [...facts, ...pinned, ...quoting].map(({ key }) => key),
      { hashes, turns: said.turns },
    ),
  );
  return items;
}

/** Takes back the last `forget`, and returns what that brings back. */
function undoForget(context: CommandContext, dryRun = false): Withdrawn[] {
  const { project } = context;
  const last = lastForgetting(project);
  if (!last) throw new Failure('There is no `forget` here to take back.');
  if (last.reason === 'erased') throw new Failure('The last `forget` was an --erase, which cannot be taken back.');
  const { facts, userFacts } = openStore(project);
  const items = new Map<string, Withdrawn>();
  for (const { key, text, pinned } of [...userFacts.facts(''), ...facts.facts(''), ...facts.tellings()])
    if (last.of.includes(key)) items.set(withdrawalHash(text), { id: pinned?.id ?? itemId(text), text });
  const note: IsWithdrawn = (text) => {
    const hash = withdrawalHash(text);
    if (last.hashes?.includes(hash) && !items.has(hash)) items.set(hash, { id: itemId(text), text });
    return false;
  };
  for (const session of eachSyncedSession(context)) Array.from(session.events(note));
  if (!dryRun) retract(project, retraction('undone', [last.key]));
  return [...items.values()];
}

const SHORTEST_SECRET = 4;

function eraseReport(context: CommandContext, given: string, dryRun: boolean): Report {
  const { project } = context;
  const secrets = readIds(context, [given])?.map((item) => item.text) ?? [plain(given).trim()];
  if (secrets.some((secret) => secret.length < SHORTEST_SECRET))
    throw new UsageError(`Give the very text to erase, of at least ${SHORTEST_SECRET} characters.`);
  const erased = secrets.map((secret) => describeErased(secret, crypto.randomUUID()));
  const data = { files: eraseEverywhere(project, erased, dryRun), dryRun };
  // So that --undo does not take an earlier `forget` for the last.
  if (!dryRun && lastForgetting(project)) factLog(project).add([retraction('erased', [])]);
  const files = data.files.map((file) => `  ${inline(file)}`);
  const found = files.length
    ? `${dryRun ? 'Would erase' : 'Erased'} it from ${count(files.length, 'file')}:`
    : 'No file of ours holds exactly that text.';
  const rest = dryRun ? [] : ["From now on it is masked before anything is stored. The host's own log still has it."];
  return { data, text: [found, ...files, ...rest].join('\n') };
}

function forgetReport(context: CommandContext, words: string[], undo: boolean, dryRun: boolean): Report {
  const items = undo ? undoForget(context, dryRun) : forget(context, words, dryRun);
  const [would, did] = undo ? ['Would bring back', 'Back'] : ['Would withdraw', 'Withdrawn'];
  const lines = items.map(({ id, text: item }) => `${dryRun ? would : did}: [${id}] ${inline(item, 300)}`);
  if (!undo && !dryRun) lines.push(`\`${context.command} forget --undo\` takes this back.`);
  if (!items.length) lines.push('The last forget is taken back. Nothing that it withdrew is stored any more.');
  return { data: { ...items[0], items, dryRun }, text: lines.join('\n') };
}

export const forgetCommand = defineCommand({
  usage: 'forget [id-or-text...]',
  description: 'Withdraw items by their ids, or all that have some words',
  example: "forget 'no new dependencies'",
  options: {
    dryRun: flag('only list them'),
    erase: flag('for a pasted secret: take this very text out of our files, and keep it out'),
    undo: excluding(['erase'], flag('take back the last forget')),
  },
  run({ context, args, options: { dryRun = false, erase, undo = false } }) {
    const words = args.map((arg) => arg ?? '');
    if (undo && words.length) throw new UsageError('--undo takes back the last forget, and takes no id or words.');
    return tellingOfPage(context.project, () =>
      erase ? eraseReport(context, words.join(' '), dryRun) : forgetReport(context, words, undo, dryRun),
    );
  },
});

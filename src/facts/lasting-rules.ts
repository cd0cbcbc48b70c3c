import * as z from 'zod/mini';
import { maybeText, Time } from '../journal/records.ts';
import { Folder } from '../store/folder.ts';
import { encode } from '../store/format.ts';
import { type Project, repositoryFolder } from '../store/project.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { itemId, itemKey } from './ids.ts';
import { MirroredLog } from './mirrored-log.ts';
import type { LastingRule } from './rules.ts';
import { withdrawalHash } from './tombstones.ts';

const NAME = 'rules.jsonl';
const TOLD = 'rules-told';

/** A rule under its key, a key alone that withdraws it, or the end of all before. Its scope is the file that it lies in. */
export const RuleEntry = lazySchema(() =>
  z.object({ at: Time, key: maybeText, text: maybeText, erases: z.optional(z.boolean()) }),
);
type Entry = z.infer<typeof RuleEntry>;

const repositoryLog = (project: Project): MirroredLog<Entry> =>
  new MirroredLog(project, NAME, repositoryFolder(project.repositoryKey), RuleEntry);
// No file of a project is ever read for these, so a cloned repository cannot supply one.
const userRoot = (): Folder => new Folder(userFolder());

function standingRules(entries: Entry[], scope: LastingRule['scope']): LastingRule[] {
  const rules = new Map<string, LastingRule>();
  for (const { at, key = '', text, erases } of entries.toSorted((a, b) => a.at - b.at)) {
    if (erases) rules.clear();
    rules.delete(key);
    if (text) rules.set(key, { id: itemId(text), text, scope, at });
  }
  return [...rules.values()];
}

export const listUserRules = (): LastingRule[] => standingRules(userRoot().readLines(NAME, RuleEntry), 'user');

/** The text of every rule that the user has had, withdrawn or not. */
export const everyUserRule = (): string[] =>
  userRoot()
    .readLines(NAME, RuleEntry)
    .flatMap(({ text }) => text ?? []);

/** The user's rules and then the repository's, oldest first. One that is in both is given as the user's. */
export function listLastingRules(project: Project): LastingRule[] {
  const users = listUserRules();
  const repositorys = standingRules(repositoryLog(project).read(), 'repo');
  return [...users, ...repositorys.filter(({ text }) => !users.some((rule) => itemKey(rule.text) === itemKey(text)))];
}

function add(project: Project, scope: LastingRule['scope'], entry: Entry): void {
  if (scope === 'repo') repositoryLog(project).add(entry);
  else userRoot().append(NAME, [encode(entry)], true);
}

export const addLastingRule = (project: Project, { scope, text, at }: LastingRule): void =>
  add(project, scope, { at, key: withdrawalHash(text), text });

/** Withdraws a rule from each scope that has it. */
export function withdrawLastingRule(project: Project, { id }: LastingRule): void {
  const logs = [
    ['repo', repositoryLog(project).read()],
    ['user', userRoot().readLines(NAME, RuleEntry)],
  ] as const;
  for (const [scope, entries] of logs) {
    const key = entries.findLast(({ text }) => text && itemId(text) === id)?.key;
    if (key) add(project, scope, { at: Date.now(), key });
  }
}

/** The last word on each of the repository's rules: its text if it stands, and else only its key. */
export function latestRuleEntries(project: Project): Entry[] {
  const entries = repositoryLog(project)
    .read()
    .toSorted((a, b) => a.at - b.at);
  const since = entries.slice(entries.findLastIndex(({ erases }) => erases) + 1);
  return [...new Map(since.map((entry) => [entry.key, entry])).values()];
}

/** Adds another machine's entries that are later than ours. Returns how many rules are new. */
export function mergeRuleEntries(project: Project, entries: Entry[]): number {
  const ours = repositoryLog(project).read();
  const fresh = entries.filter(
    ({ key, at }) => key && !ours.some((own) => (own.key === key || own.erases) && own.at >= at),
  );
  for (const { at, key, text } of fresh) repositoryLog(project).add({ at, key, text });
  return fresh.filter(({ text }) => text).length;
}

export const syncRules = (project: Project): void =>
  repositoryLog(project).sync((copied) => (entry) => !copied.some(({ erases, at }) => erases && at >= entry.at));

export const eraseRepositoryRules = (project: Project): void =>
  repositoryLog(project).replace([{ at: Date.now(), erases: true }]);

/** The user's rules that no start has told the person of. Asking counts as telling. */
export function takeNewUserRules(): LastingRule[] {
  const rules = listUserRules();
  const told = rules.length ? (userRoot().readText(TOLD) ?? '') : '';
  const markOf = ({ id, at }: LastingRule): string => `${id}@${at}\n`;
  const fresh = rules.filter((rule) => !told.includes(markOf(rule)));
  if (fresh.length) userRoot().writeText(TOLD, rules.map(markOf).join(''));
  return fresh;
}

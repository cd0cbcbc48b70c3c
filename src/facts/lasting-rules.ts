import { Folder } from '../store/folder.ts';
import type { Project } from '../store/project.ts';
import { openStore } from '../store/store.ts';
import { userFolder } from '../system/user-folders.ts';
import type { Scope } from './fact.ts';
import { type Fact, newKey } from './fact.ts';
import { itemId, itemKey } from './ids.ts';
import type { FactLog } from './log.ts';
import type { LastingRule } from './rules.ts';

const TOLD = 'rules-told';

/** A log's rules of one scope, retracted ones included. */
export const ruleFacts = (log: FactLog, scope: LastingRule['scope']): Fact[] =>
  log.facts(`"scope":"${scope}"`).filter(({ kind }) => kind === 'rule');

function standingRules(log: FactLog, scope: LastingRule['scope']): LastingRule[] {
  const facts = ruleFacts(log, scope)
    .filter((fact) => log.stands(fact))
    .sort((a, b) => a.at - b.at)
    .reverse();
  const latest = new Map<string, Fact>();
  for (const fact of facts) if (!latest.has(itemKey(fact.text))) latest.set(itemKey(fact.text), fact);
  return [...latest.values()].reverse().map(({ text, at }) => ({ id: itemId(text), text, scope, at }));
}

/** The user's rules and then the repository's, oldest first. One that is in both is given as the user's. */
export function listLastingRules(project: Project): LastingRule[] {
  const { facts, userFacts } = openStore(project);
  const users = standingRules(userFacts, 'user');
  const keys = new Set(users.map(({ text }) => itemKey(text)));
  return [...users, ...standingRules(facts, 'repo').filter(({ text }) => !keys.has(itemKey(text)))];
}

export function addLastingRules(project: Project, rules: LastingRule[]): void {
  const { facts, userFacts } = openStore(project);
  const factsOf = (wanted: Scope): Fact[] =>
    rules
      .filter(({ scope }) => scope === wanted)
      .map(({ text, scope, at }) => ({ key: newKey(), at, kind: 'rule', text, scope, source: 'saved' }));
  facts.add(factsOf('repo'));
  userFacts.add(factsOf('user'));
}

/** The user's rules that no start has told the person of. Asking counts as telling. */
export function takeNewUserRules(project: Project): LastingRule[] {
  const user = new Folder(userFolder());
  const rules = standingRules(openStore(project).userFacts, 'user');
  const told = rules.length ? (user.readText(TOLD) ?? '') : '';
  const markOf = ({ id, at }: LastingRule): string => `${id}@${at}\n`;
  const fresh = rules.filter((rule) => !told.includes(markOf(rule)));
  if (fresh.length) user.writeText(TOLD, rules.map(markOf).join(''));
  return fresh;
}

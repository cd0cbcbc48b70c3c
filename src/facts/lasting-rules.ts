import type { Project } from '../store/project.ts';
import { openStore } from '../store/store.ts';
import type { Scope } from './fact.ts';
import { type Fact, newKey } from './fact.ts';
import { itemId, itemKey } from './ids.ts';
import type { FactLog } from './log.ts';
import type { LastingRule } from './rules.ts';

/** A log's saved rules of one scope, retracted ones included. */
export const ruleFacts = (log: FactLog, scope: LastingRule['scope']): Fact[] =>
  log.facts(`"scope":"${scope}"`).filter(({ kind }) => kind === 'rule');

function standingRules(log: FactLog, scope: LastingRule['scope']): LastingRule[] {
  const facts = ruleFacts(log, scope)
    .filter((fact) => log.stands(fact))
    .sort((a, b) => a.at - b.at)
    .reverse();
  const latest = new Map<string, Fact>();
  for (const fact of facts) if (!latest.has(itemKey(fact.text))) latest.set(itemKey(fact.text), fact);
  const isPersons = (text: string): boolean =>
    facts.some((fact) => !fact.byModel && itemKey(fact.text) === itemKey(text));
  return [...latest.values()]
    .reverse()
    .map(({ text, at, byModel }) => ({ id: itemId(text), text, scope, at, byModel: byModel && !isPersons(text) }));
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
      .map(({ text, scope, at, byModel }) => ({
        key: newKey(),
        at,
        kind: 'rule',
        text,
        scope,
        source: 'saved',
        byModel,
      }));
  facts.add(factsOf('repo'));
  userFacts.add(factsOf('user'));
}

import type { Note } from '../journal/records.ts';
import type { State } from '../work/state.ts';
import type { Scope } from './fact.ts';
import { itemKey } from './ids.ts';

/** A rule that was saved on purpose. */
export interface SavedRule {
  id: string;
  text: string;
  scope: Scope;
  at: number;
  /** A model saved it, and the person has not. */
  byModel?: boolean;
  /** A summary of this piece of work has said that it no longer holds. */
  isLifted?: boolean;
}

/** A rule that outlasts its piece of work. */
export interface LastingRule extends SavedRule {
  scope: 'repo' | 'user';
}

export const markLifted = <T extends Omit<SavedRule, 'scope'>>(
  rules: T[],
  { lifted }: State,
): (T & Pick<SavedRule, 'isLifted'>)[] =>
  rules.map((rule) =>
    lifted.some(({ id, at }) => id === rule.id && at > rule.at) ? { ...rule, isLifted: true } : rule,
  );

/** Whether a note only says again what a lasting rule says. */
export const repeatsRule = ({ kind, text, echoOf }: Note, rules: Pick<SavedRule, 'id' | 'text'>[]): boolean =>
  kind === 'rule' && rules.some((rule) => rule.id === echoOf || itemKey(rule.text) === itemKey(text));

/** The saved rules that apply to a session: the lasting ones, and then those of its piece of work. */
export function listSavedRules(lasting: LastingRule[], state: State): SavedRule[] {
  const own = state.notes.filter(
    (note) => note.kind === 'rule' && note.source !== 'summary' && !repeatsRule(note, lasting),
  );
  return [
    ...markLifted(lasting, state),
    ...own.map(
      ({ id, text, at, liftedAt }): SavedRule => ({ id, text, scope: 'work', at, isLifted: liftedAt !== undefined }),
    ),
  ];
}

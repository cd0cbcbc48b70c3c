import { ruleLine } from '../briefing/labels.ts';
import { Failure, hasCode, UsageError } from '../errors.ts';
import type { Scope } from '../facts/fact.ts';
import { itemId } from '../facts/ids.ts';
import { addLastingRules, listLastingRules } from '../facts/lasting-rules.ts';
import type { LastingRule } from '../facts/rules.ts';
import { listSavedRules } from '../facts/rules.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { NOTE_LIMIT } from '../journal/sanitize.ts';
import { withoutPrivate } from '../redact/redact.ts';
import { userFolder } from '../system/user-folders.ts';
import { iso, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveState } from '../work/resolve.ts';
import { defineCommand } from './define.ts';
import { refuseLong } from './refuse-long.ts';

export interface ListedRule {
  id: string;
  text: string;
  scope: Scope;
  date: string;
  /** A summary has said that it no longer holds for this work. */
  lifted?: true;
}

/** The saved rules that apply here. */
export const listRules = (context: CommandContext): ListedRule[] =>
  listSavedRules(listLastingRules(context.project), resolveState(context)).map(({ id, text, scope, at, isLifted }) => ({
    id,
    text,
    scope,
    date: iso(at),
    lifted: isLifted || undefined,
  }));

export const renderRules = (rules: ListedRule[]): string =>
  rules
    .map(({ date, lifted, ...rule }) => ruleLine({ ...rule, at: parseTime(date), isLifted: lifted }, NOTE_LIMIT))
    .join('\n') || 'No saved rule applies here.';

/** Saves rules that outlast the piece of work. */
export function saveLastingRules(
  { project }: CommandContext,
  scope: LastingRule['scope'],
  texts: string[],
): LastingRule[] {
  for (const text of texts) refuseLong(text, 'rule');
  const rules = texts
    .map((text) => project.redact(withoutPrivate(text)).trim())
    .filter(Boolean)
    .map((text): LastingRule => ({ id: itemId(text), text, scope, at: Date.now() }));
  if (!rules.length) throw new UsageError(`The scope "${scope}" is for rules, and none was given. Nothing was saved.`);
  try {
    addLastingRules(project, rules);
  } catch (cause) {
    if (scope !== 'user' || !hasCode(cause, 'EROFS', 'EACCES', 'EPERM')) throw cause;
    throw new Failure(
      `${userFolder()} cannot be written from here, so nothing was saved. Run this outside the sandbox.`,
      { cause },
    );
  }
  if (scope === 'repo') refreshSessionFile(project);
  return rules;
}

export const rulesCommand = defineCommand({
  usage: 'rules',
  description: 'List the saved rules that apply here',
  example: 'rules --json',
  tool: {
    name: 'list_rules',
    effect: 'reads',
    description: "Call to see the saved rules that apply: the user's, the repository's and this work's.",
  },
  run({ context }) {
    const data = listRules(context);
    return { data, text: renderRules(data) };
  },
});

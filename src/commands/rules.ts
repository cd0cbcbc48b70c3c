import { bareInput } from '../briefing/gather.ts';
import { LIFTED, ruleLine } from '../briefing/labels.ts';
import { visibleState } from '../briefing/notes.ts';
import { Failure, hasCode, UsageError } from '../errors.ts';
import type { Scope } from '../facts/fact.ts';
import { itemId } from '../facts/ids.ts';
import { addLastingRules } from '../facts/lasting-rules.ts';
import { lastSaid, listLearnedRules } from '../facts/learned.ts';
import type { LastingRule } from '../facts/rules.ts';
import { markLifted } from '../facts/rules.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { NOTE_LIMIT } from '../journal/sanitize.ts';
import { gatherRules } from '../learning/gather.ts';
import { withoutPrivate } from '../redact/redact.ts';
import { factLog } from '../store/store.ts';
import { userFolder } from '../system/user-folders.ts';
import { count } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import { formatDate, iso, parseTime } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { resolveState } from '../work/resolve.ts';
import type { State } from '../work/state.ts';
import { defineCommand } from './define.ts';
import { refuseLong } from './refuse-long.ts';

export interface ListedRule {
  id: string;
  text: string;
  scope: Scope;
  /** `model` is a lasting rule that a model saved, and `host` a note in a host's own memory. */
  source: 'saved' | 'model' | 'hand' | 'summary' | 'curator' | 'learned' | 'host';
  date: string;
  /** A summary has said that it no longer holds for this work. */
  lifted?: true;
  /** For a learned rule: the first words behind it, in how many messages it was said, and all of its quotes. */
  quote?: string;
  times?: number;
  quotes?: { quote: string; session: string; turn: number; date: string }[];
}

/** Everything that a briefing on this state gives as a rule, or would with room enough. */
export function listRules(context: CommandContext, stored: State = resolveState(context)): ListedRule[] {
  const lasting = gatherRules(context.project, context.caller?.host.name);
  const state = visibleState({ ...bareInput(stored, 0), ...lasting });
  const listed = (
    { id, text, at, isLifted }: Omit<LastingRule, 'scope'>,
    scope: Scope,
    source: ListedRule['source'],
  ): ListedRule => ({ id, text, scope, source, date: iso(at), lifted: isLifted || undefined });
  const picked = state.curation?.picks.filter(({ kind }) => kind === 'rule').flatMap(({ quotes }) => quotes) ?? [];
  const given = new Set(lasting.learned.map(({ id }) => id));
  const learned = listLearnedRules(factLog(context.project)).filter(({ id }) => given.has(id));
  return [
    ...markLifted(lasting.rules, state).map((rule) => listed(rule, rule.scope, rule.byModel ? 'model' : 'saved')),
    ...state.notes
      .filter(({ kind }) => kind === 'rule')
      .map((note) =>
        listed(
          { ...note, isLifted: note.liftedAt !== undefined },
          'work',
          note.source === 'task' ? 'summary' : note.source,
        ),
      ),
    ...picked.map((pick) => listed({ ...pick, id: itemId(pick.text) }, 'work', 'curator')),
    ...markLifted(learned, state).map((rule) => ({
      ...listed({ ...rule, at: lastSaid(rule) }, 'repo', 'learned'),
      quote: rule.tellings[0]?.told.quote,
      times: rule.times,
      quotes: rule.tellings.map(({ told }) => ({
        quote: told.quote,
        session: told.in,
        turn: told.turn,
        date: iso(told.at),
      })),
    })),
    ...markLifted(lasting.hostNotes, state).map((note) => listed(note, 'repo', 'host')),
  ];
}

const ORIGINS = {
  summary: "a model's summary of this work",
  curator: 'quoted by the curator for this work',
  host: "from another host's own memory",
  learned: 'learned',
};

function renderRule({ date, lifted, source, times, quote: words, ...rule }: ListedRule): string {
  const at = parseTime(date);
  if (source === 'saved' || source === 'model' || source === 'hand')
    return ruleLine({ ...rule, at, isLifted: lifted, byModel: source === 'model' }, NOTE_LIMIT);
  const origin = [ORIGINS[source], times && `said ${count(times, 'time')}`, formatDate(at)].filter(Boolean).join(', ');
  return `[${rule.id}] ${inline(rule.text)} (${origin}${lifted ? LIFTED : ''})${words ? `\n        ${quote(words)}` : ''}`;
}

const renderRules = (rules: ListedRule[]): string => rules.map(renderRule).join('\n') || 'No rule applies here.';

/** Saves rules that outlast the piece of work. */
export function saveLastingRules(
  { project, caller, footer }: CommandContext,
  scope: LastingRule['scope'],
  texts: string[],
): LastingRule[] {
  for (const text of texts) refuseLong(text, 'rule');
  // Only an MCP client has a footer. A rule for all projects has had the person's consent.
  const byModel = (scope === 'repo' && Boolean(caller ?? footer)) || undefined;
  const rules = texts
    .map((text) => project.redact(withoutPrivate(text)).trim())
    .filter(Boolean)
    .map((text): LastingRule => ({ id: itemId(text), text, scope, at: Date.now(), byModel }));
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
  description: 'List the rules that apply here, saved and learned',
  example: 'rules --json',
  tool: {
    name: 'list_rules',
    effect: 'reads',
    description:
      "Call to see the rules that apply: the user's, the repository's, this work's, and those learned from earlier requests.",
  },
  run({ context }) {
    const data = listRules(context);
    return { data, text: renderRules(data) };
  },
});

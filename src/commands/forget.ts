import { activeDecisions, type Decision } from '../decisions/decision.ts';
import { pin } from '../decisions/registry.ts';
import { allDecisions } from '../decisions/shared.ts';
import { Failure, UsageError } from '../errors.ts';
import type { CommandContext } from '../memory/context.ts';
import { resolveState } from '../memory/resolve.ts';
import { listSearchEntries } from '../memory/search-entries.ts';
import { refreshSessionFile } from '../memory/session-md.ts';
import { passagesIn } from '../selection/search.ts';
import { repeats } from '../session/forget.ts';
import { itemId, withId } from '../session/ids.ts';
import { openTasks } from '../session/state.ts';
import { overrideLog } from '../store/overrides.ts';
import type { Project } from '../store/project.ts';
import { findOne } from '../text/find.ts';
import { inline } from '../text/plain.ts';
import { splitSentences } from '../text/sentences.ts';
import { contains, contentWords, isSimilar } from '../text/words.ts';

/** The one text that `query` names. Several wordings of the same thing count as one. */
function pick(texts: string[], query: string): string | undefined {
  const byId = withId(
    texts.map((text) => ({ text })),
    query,
  )[0]?.text;
  const matching = texts
    .filter((text) => contains(text, query))
    .slice(0, 200)
    .sort((a, b) => a.length - b.length);
  const distinct = matching.filter(
    (text, i) => !matching.slice(0, i).some((other) => repeats(text, other) || isSimilar(text, other, 0.6)),
  );
  return byId ?? findOne(distinct, query, (text) => [text, itemId(text)]);
}

function find(context: CommandContext, query: string): string | undefined {
  const state = resolveState(context);
  const noted = pick(
    [...state.notes, ...openTasks(state)].map(({ text }) => text),
    query,
  );
  if (noted) return noted;
  const entries = listSearchEntries(context);
  const sentences = (deliberate: boolean): string[] =>
    entries.filter((entry) => Boolean(entry.deliberate) === deliberate).flatMap(({ text }) => splitSentences(text));
  const recalled = withId(
    entries.flatMap(({ text }) => passagesIn(text)).map((text) => ({ text })),
    query,
  )[0]?.text;
  const whole =
    entries.find(({ text, deliberate }) => deliberate && contains(text, query)) && splitSentences(query).length > 1
      ? query
      : undefined;
  return (
    recalled ??
    whole ??
    pick(sentences(true), query) ??
    pick(
      state.failures.map(({ command }) => command),
      query,
    ) ??
    pick(sentences(false), query)
  );
}

/** A decision that was a mistake has no successor, so it supersedes itself. */
function withdraw(project: Project, decision: Decision): { id: string; text: string } {
  if (decision.shared) throw new Failure(`That decision is shared. Delete ${decision.shared}, then forget it again.`);
  pin(project, { ...decision, supersedes: decision.id });
  refreshSessionFile(project);
  return { id: decision.id, text: decision.decision };
}

/** Withdraws a rule, note or remark from every later briefing and search. */
export function forget(context: CommandContext, given: string): { id: string; text: string } {
  const { project, command } = context;
  const query = project
    .redact(given)
    .trim()
    .replace(/^\[(\w+)\]$/, '$1');
  if (!query) throw new UsageError('Give the id or some words of what to forget.');
  const text = find(context, query);
  if (text === undefined) {
    const pinned = findOne(activeDecisions(allDecisions(project)), query, ({ decision, id }) => [decision, id]);
    if (pinned) return withdraw(project, pinned);
    throw new Failure(
      `Nothing remembered matches "${inline(query, 80)}". \`${command} recall\` shows texts and their ids.`,
    );
  }
  // The words given also catch other wordings, unless they are too few to mean only this.
  const phrases = [text, ...[...splitSentences(text), query].filter((phrase) => contentWords(phrase).length > 1)];
  // Lines just added by hand are stored first, so that the tombstone is the later word.
  refreshSessionFile(project);
  for (const phrase of new Set(phrases)) overrideLog(project).add({ type: 'forget', at: Date.now(), text: phrase });
  refreshSessionFile(project);
  return { id: itemId(text), text };
}

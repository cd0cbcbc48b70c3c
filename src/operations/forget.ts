import { type Decision, standing } from '../decisions/decision.ts';
import { pin } from '../decisions/registry.ts';
import { allDecisions } from '../decisions/shared.ts';
import { Failure, UsageError } from '../errors.ts';
import { passagesIn } from '../selection/search.ts';
import { repeats } from '../session/forget.ts';
import { idOf } from '../session/notes.ts';
import { emptyState, openTasks } from '../session/state.ts';
import { marksOf } from '../store/marks.ts';
import type { Project } from '../store/project.ts';
import { readSessionFile } from '../store/session-file.ts';
import { findOne } from '../text/find.ts';
import { inline } from '../text/plain.ts';
import { sentencesOf } from '../text/sentences.ts';
import { contains, isSimilar, wordsOf } from '../text/words.ts';
import { journalled } from './findings.ts';
import type { Scope } from './scope.ts';
import { refreshSessionFile } from './session-file.ts';
import { sessionToRead } from './subject.ts';
import { viewOf } from './view.ts';

/** The one text that `query` names. Several wordings of the same thing count as one. */
function pick(texts: string[], query: string): string | undefined {
  const byId = texts.find((text) => idOf(text) === query);
  const matching = texts
    .filter((text) => contains(text, query))
    .slice(0, 200)
    .sort((a, b) => a.length - b.length);
  const distinct = matching.filter(
    (text, i) => !matching.slice(0, i).some((other) => repeats(text, other) || isSimilar(text, other, 0.6)),
  );
  return byId ?? findOne(distinct, query, (text) => [text, idOf(text)]);
}

function find(scope: Scope, query: string): string | undefined {
  const { project } = scope;
  const state = viewOf(project, sessionToRead(scope)?.state ?? emptyState(''), readSessionFile(project, true)?.added);
  const noted = pick(
    [...state.notes, ...openTasks(state)].map(({ text }) => text),
    query,
  );
  if (noted) return noted;
  const findings = journalled(scope);
  const sentences = (deliberate: boolean): string[] =>
    findings.filter((finding) => Boolean(finding.deliberate) === deliberate).flatMap(({ text }) => sentencesOf(text));
  const recalled = findings.flatMap(({ text }) => passagesIn(text)).find((text) => idOf(text) === query);
  const whole =
    findings.find(({ text, deliberate }) => deliberate && contains(text, query)) && sentencesOf(query).length > 1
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
export function forget(scope: Scope, given: string): { id: string; text: string } {
  const { project, command } = scope;
  const query = project
    .redact(given)
    .trim()
    .replace(/^\[(\w+)\]$/, '$1');
  if (!query) throw new UsageError('Give the id or some words of what to forget.');
  const text = find(scope, query);
  if (text === undefined) {
    const pinned = findOne(standing(allDecisions(project)), query, ({ decision, id }) => [decision, id]);
    if (pinned) return withdraw(project, pinned);
    throw new Failure(
      `Nothing remembered matches "${inline(query, 80)}". \`${command} recall\` shows texts and their ids.`,
    );
  }
  // The words given also catch other wordings, unless they are too few to mean only this.
  const phrases = [text, ...[...sentencesOf(text), query].filter((phrase) => wordsOf(phrase).length > 1)];
  // Lines just added by hand are taken in first, so that the tombstone is the later word.
  refreshSessionFile(project);
  for (const phrase of new Set(phrases)) marksOf(project).add({ type: 'forget', at: Date.now(), text: phrase });
  refreshSessionFile(project);
  return { id: idOf(text), text };
}

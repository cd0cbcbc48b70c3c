import template from '../../templates/SESSION.md';
import type { Decision } from '../facts/decision.ts';
import { splitFileNote } from '../facts/notes.ts';
import type { LastingRule } from '../facts/rules.ts';
import { markLifted } from '../facts/rules.ts';
import type { Message } from '../journal/records.ts';
import { shortId } from '../text/clip.ts';
import { bullets, fillTemplate, inline, quote } from '../text/plain.ts';
import { formatMinute } from '../text/time.ts';
import { isBare } from '../work/answers.ts';
import { findOpening, latestRequests, sessionTitle } from '../work/requests.ts';
import type { State } from '../work/state.ts';
import { failureLine } from './checks.ts';
import { fileLabel } from './files.ts';
import { decisionLine, noteLine, occasionOf, ruleLine, turnOf } from './labels.ts';
import { noteLines, taskLines } from './notes.ts';

const LINE = 400;
// These add up to less than 200 lines with the template's own.
const MOST = { files: 28, next: 24, decisions: 30, blockers: 10, rules: 22, words: 22, failures: 16 };

const some = (lines: string[], most: number): string[] =>
  lines.length > most
    ? [...lines.slice(0, most), `… ${lines.length - most} more: \`session-continuity recall <words>\``]
    : lines;

function fileLines(state: State): string[] {
  const reasons = state.notes.filter((note) => note.kind === 'file').reverse();
  const explained = new Set(reasons.map((note) => splitFileNote(note.text).path));
  const edited = state.files.filter(({ path }) => !explained.has(path)).reverse();
  const prompts = state.messages.filter(({ via }) => via === 'prompt');
  // Without a stated reason, the request that was being worked on is the nearest to one.
  const asked = (at: number): string => {
    const request = prompts.findLast((message) => message.at <= at && !isBare(message.text));
    return request ? ` — edited after ${quote(request.text, 70)}` : '';
  };
  return [
    ...reasons.map((note) => noteLine(note, state, LINE)),
    ...edited.map((file, i) => fileLabel(file) + (i < MOST.files ? asked(file.at) : '')),
  ];
}

function wordLines(state: State): string[] {
  const said = state.messages.filter((message) => message.who === 'person' && message.text);
  const opening = findOpening(said);
  const latest: Message[] = [];
  for (const message of said.toReversed()) {
    if (latest.length === MOST.words) break;
    if (message.about || !isBare(message.text)) latest.unshift(message);
  }
  return [...(opening && !latest.includes(opening) ? [opening] : []), ...latest].map(
    (message) => `${turnOf(message)}${occasionOf(message)}: ${quote(message.text, LINE)}`,
  );
}

/** SESSION.md. Stop writes it on every turn, so it goes by structure and never ranks text. */
export function renderSessionFile(
  project: string,
  state: State,
  decisions: Decision[],
  lasting: LastingRule[],
): string {
  // The user's own rules are no part of any one project.
  const rules = markLifted(lasting, state)
    .filter(({ scope }) => scope === 'repo')
    .map((rule) => ruleLine(rule, LINE));
  const request = state.request?.turn === state.turn ? state.request : latestRequests(state)[0];
  const current = [
    `Branch: ${inline(state.branch ?? (state.head ? 'detached HEAD' : 'none'), 120)}`,
    `Active task: ${inline(sessionTitle(state), LINE)}`,
    request?.text && inline(request.text) !== inline(sessionTitle(state))
      ? `Latest request: ${quote(request.text, LINE)}`
      : '',
    state.lastReply?.text ? `Last reply: ${quote(state.lastReply.text, LINE)}` : '',
    state.account ? `A model's account: ${quote(state.account.text, 3 * LINE)}` : '',
    state.spec ? `Spec: ${inline(state.spec.ref, 200)}` : '',
    `Last checkpoint: ${state.lastAt ? `${formatMinute(state.lastAt)}, session ${shortId(state.id)}` : 'none'}`,
  ];
  const decided = [
    ...decisions.toReversed().map((decision) => decisionLine(decision, LINE)),
    ...noteLines(state, ['decision'], LINE),
  ];
  const failures = [
    ...state.failures.toReversed().map((failure) => failureLine(state, failure, LINE)),
    ...noteLines(state, ['dead-end'], LINE),
  ];
  return fillTemplate(template, {
    project: inline(project, 100),
    state: bullets(current.filter(Boolean)),
    files: bullets(some(fileLines(state), MOST.files)),
    next: bullets(some([...noteLines(state, ['next'], LINE), ...taskLines(state, LINE)], MOST.next)),
    decisions: bullets(some(decided, MOST.decisions)),
    blockers: bullets(some(noteLines(state, ['blocker'], LINE), MOST.blockers)),
    words: bullets([...some([...rules, ...noteLines(state, ['rule', 'note'], LINE)], MOST.rules), ...wordLines(state)]),
    failures: bullets(some(failures, MOST.failures)),
  });
}

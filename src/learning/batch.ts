import template from '../../templates/learn.md';
import { listBriefed } from '../briefing/learned.ts';
import { listLastingRules } from '../facts/lasting-rules.ts';
import { type LearnedRule, listLearnedRules, type Marks, readMarks } from '../facts/learned.ts';
import { sync } from '../journal/catch-up.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { excerpt } from '../text/excerpt.ts';
import { fillTemplate, inline } from '../text/plain.ts';
import { openIndex, type Row } from '../work/session-index.ts';
import { isWaiting } from './due.ts';
import { listSaid, type Said } from './words.ts';

/** Characters of messages in one request, of one message, and of the rules so far. */
const SIZES = { batch: 8000, message: 1500, rules: 8000 };
/** What a message's label takes, so that a batch of very short ones is bounded too. */
const LABEL = 20;

/** The messages that no model has read, of the sessions that `wanted` picks. The oldest session comes first. */
export function listUnread(project: Project, wanted: (row: Row) => boolean): Said[] {
  const index = openIndex(project);
  const marks = readMarks(factLog(project));
  const stored = index.rows.filter(({ size }) => size);
  // The log of a session that has not ended may be ahead of its row.
  const isLive = ({ ended, place, machine }: Row): boolean => !ended && !machine && place.kind === 'tree';
  const open = stored.filter((row) => wanted(row) && (isWaiting(row, marks) || isLive(row)));
  const ids = new Set(open.map(({ id }) => id));
  // A fork begins with a copy of its original's messages, which may have been read there.
  const starts = new Set(open.map(({ startedAt }) => startedAt));
  const rows = new Map(
    stored
      .filter(({ startedAt }) => starts.has(startedAt))
      .sort((a, b) => a.startedAt - b.startedAt)
      .map((row) => [row.id, row]),
  );
  const { deadline } = project;
  const all = [...rows.values()].flatMap((row) =>
    unlessBroken(project, () => {
      const session = index.sessionOf(row).load();
      return listSaid(isLive(row) ? sync(session, deadline) : session);
    }).flat(),
  );
  const isRead = ({ session, at }: Said): boolean => at <= (marks.get(session) ?? 0);
  const copyKey = ({ at, text }: Said): string => `${at} ${text}`;
  const known = new Set(all.filter(isRead).map(copyKey));
  return all
    .filter((said) => ids.has(said.session) && !isRead(said))
    .map((said) => {
      const isCopy = known.has(copyKey(said));
      known.add(copyKey(said));
      return { ...said, text: isCopy ? '' : excerpt(said.text, SIZES.message) };
    });
}

/** As many of the first messages as one request takes. */
export function firstBatch(unread: Said[]): Said[] {
  let size = 0;
  const end = unread.findIndex(({ text }) => {
    size += text ? text.length + LABEL : 0;
    return size > SIZES.batch;
  });
  return end < 0 ? unread : unread.slice(0, end);
}

export const marksOf = (batch: Said[]): Marks => Object.fromEntries(batch.map(({ session, at }) => [session, at]));

/** The batch that ends at these marks as it stands now, since words may have been cleared or withdrawn meanwhile. */
export const batchUntil = (project: Project, until: Marks): Said[] =>
  listUnread(project, ({ id }) => Object.hasOwn(until, id)).filter(({ session, at }) => at <= (until[session] ?? 0));

export const countSessions = (messages: Said[]): number =>
  new Set(messages.filter(({ text }) => text).map(({ session }) => session)).size;

/** The rules so far. For a host's own model, only those that its sessions taught or were briefed with. */
function ruleLines(project: Project, host: string | undefined): string[] {
  const index = openIndex(project);
  const rules = listLastingRules(project);
  const learned = listLearnedRules(factLog(project)).filter(({ id }) => !rules.some((rule) => rule.id === id));
  const lastStart = index.rows.reduce(
    (last, row) => (row.source === host && !row.machine ? Math.max(last, row.startedAt) : last),
    0,
  );
  const briefed = new Set<object>(listBriefed({ learned, hostNotes: [] }));
  const isKnown = (rule: LearnedRule): boolean =>
    (rule.at < lastStart && briefed.has(rule)) ||
    rule.tellings.some(({ told }) => index.find(told.in)?.source === host);
  const fitting = (lines: string[], room: number): string[] => {
    let size = 0;
    return lines.filter((line) => {
      size += line.length;
      return size <= room;
    });
  };
  const saved = rules
    .filter(({ at }) => !host || at < lastStart)
    .map(({ text }) => `(saved, so leave it out) ${inline(text, 200)}`);
  const own = learned
    .filter((rule) => !host || isKnown(rule))
    .map(({ id, text, times }) => `[${id}] ${inline(text)} (${times}x)`);
  return [...fitting(saved.reverse(), SIZES.rules / 4), ...fitting(own, SIZES.rules)];
}

const OCCASIONS = {
  aside: 'while the agent worked',
  rejection: 'refusing a tool call',
  answer: "answering the agent's question",
  interrupt: 'after interrupting the agent',
};

/** What a model is asked. `host` is set if it is that host's own model. */
export function writeRequest(project: Project, batch: Said[], host?: string): string {
  const shown = batch.filter(({ text }) => text);
  const sessions = [...new Set(shown.map(({ session }) => session))];
  const lines = shown.map(
    ({ session, occasion, text }) =>
      `s${sessions.indexOf(session) + 1}${occasion ? ` (${OCCASIONS[occasion]})` : ''}: ${text}`,
  );
  const rules = project.redact(ruleLines(project, host).join('\n'));
  return fillTemplate(template, { rules: rules || 'None yet.', messages: lines.join('\n') });
}

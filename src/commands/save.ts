import { resolve } from 'node:path';
import { ruleLine } from '../briefing/labels.ts';
import { Failure } from '../errors.ts';
import { itemId, itemKey, withId } from '../facts/ids.ts';
import { overrideLog } from '../facts/overrides.ts';
import type { Scope } from '../facts/rules.ts';
import { SCOPES } from '../facts/rules.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { applyOverrides } from '../facts/shown.ts';
import { readReview } from '../handoff/review.ts';
import { persist } from '../journal/catch-up.ts';
import type { Item } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import type { Project } from '../store/project.ts';
import { shortId } from '../text/clip.ts';
import { findOne } from '../text/find.ts';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { inherit, joinPiece } from '../work/join.ts';
import { isOpenItem } from '../work/notes.ts';
import { findOpening } from '../work/requests.ts';
import { briefedFrom, continuedHere, newSession, resolveSession } from '../work/resolve.ts';
import { isRealWork, openTasks, type State } from '../work/state.ts';
import type { Report } from './define.ts';
import { defineCommand } from './define.ts';
import { saveToTarget, targetReport } from './handoff/target.ts';
import { exactlyOneOf, excluding } from './options.ts';
import { refuseLong } from './refuse-long.ts';
import { saveLastingRules } from './rules.ts';
import { SAVE_OPTIONS, toSaveInput } from './save-options.ts';

const MOST_ITEMS = 200;

export interface SaveInput {
  items: Item[];
  /** Ids or texts of steps and blockers to close. */
  done?: string[];
  request?: string;
  account?: string;
  reviewFolder?: string;
  byModel?: boolean;
  /** For a client that knows its branch better than the folder does. */
  branch?: string;
}

export interface SaveResult {
  session: string;
  revision: number;
  saved: (Item & { id: string })[];
  closed: string[];
}

function openItems(project: Project, state: State): { id: string; text: string }[] {
  const { notes } = applyOverrides(project, state, readSessionFile(project, true)?.added);
  const tasks = openTasks(state).map(({ text }) => ({ id: itemId(text), text }));
  const items = [...notes.filter(isOpenItem), ...tasks];
  return [...new Map(items.map((item) => [item.id, item])).values()];
}

const findItem = <T extends { id: string; text: string }>(items: T[], query: string): T | undefined =>
  withId(items, query.replace(/^\[(\w{5})\]$/, '$1')).at(-1) ??
  items.find(({ text }) => itemKey(text) === itemKey(query)) ??
  findOne(items, query, ({ id, text }) => [id, text]);

/** Journals a deliberate save, and brings SESSION.md up to date. */
export function saveInto(
  session: Session,
  { items: given, done = [], reviewFolder, branch, ...rest }: SaveInput,
): SaveResult {
  const { project } = session;
  const items = given.filter(({ text }) => text.trim());
  if (items.length > MOST_ITEMS) throw new Failure(`One save takes at most ${MOST_ITEMS} items. Nothing was saved.`);
  for (const { kind, text } of items) refuseLong(text, kind);
  const review = reviewFolder === undefined ? undefined : readReview(resolve(reviewFolder));
  const open = done.length ? openItems(project, session.state) : [];
  const closed = done.map((query) => {
    const item = findItem(open, query);
    if (item) return item;
    const listed = open.map(({ id, text }) => `\n  ${id}  ${inline(text, 100)}`).join('');
    throw new Failure(
      `No open step or blocker matches "${inline(query, 80)}", so nothing was saved.${listed && ` Open:${listed}`}`,
    );
  });
  const at = Date.now();
  session.record([
    {
      type: 'save',
      at,
      ...project.git.position(),
      ...(branch ? { branch } : {}),
      ...rest,
      items,
      done: closed.map(({ id }) => id),
      review,
    },
  ]);
  persist(session, { askGit: true });
  // A step added by hand belongs to no session, so it is closed for all.
  const byHand = closed.length
    ? applyOverrides(project, session.state).notes.filter(({ id }) => closed.some((item) => item.id === id))
    : [];
  for (const { id } of byHand) overrideLog(project).add({ type: 'done', at: Date.now(), id });
  if (byHand.length) refreshSessionFile(project);
  const saved = items
    .map(({ kind, text }) => ({ kind, text: project.redact(text).trim() }))
    .map((item) => ({
      id: session.state.notes.findLast(({ text }) => text === item.text)?.id ?? itemId(item.text),
      ...item,
    }));
  return { session: session.id, revision: session.revision, saved, closed: closed.map(({ text }) => text) };
}

/** The session to save into, with its log read and its predecessor inherited. */
export function sessionToSave(context: CommandContext, { items, done = [] }: SaveInput): Session {
  const found = resolveSession(context, 'write');
  const session = found ? continuedHere(context, found) : newSession(context, 'cli', context.caller?.id);
  // A save is rare enough to afford a refold, which also mends a snapshot that has gone wrong.
  if (session.isStored) session.refold();

  const { state } = session;
  // A session with no work of its own can only be speaking of the work that it was briefed on.
  const isAboutEarlier =
    !isRealWork(state) && !findOpening(state.messages) && !items.some(({ kind }) => kind === 'goal');
  const closesEarlier = done.some((query) => !findItem(openItems(context.project, state), query));
  const earlier = isAboutEarlier || closesEarlier ? briefedFrom(context, session) : undefined;
  if (earlier) inherit(session, earlier);
  joinPiece(session);
  return session;
}

export const save = (context: CommandContext, input: SaveInput): SaveResult =>
  saveInto(sessionToSave(context, input), input);

function saveReport(context: CommandContext, input: SaveInput, scope: Scope): Report {
  const isLasting = ({ kind }: Item): boolean => kind === 'rule' && scope !== 'work';
  const rest = { ...input, items: input.items.filter((item) => !isLasting(item)) };
  for (const { kind, text: given } of rest.items) refuseLong(given, kind);
  const rules =
    scope === 'work'
      ? []
      : saveLastingRules(
          context,
          scope,
          input.items.filter(isLasting).map((item) => item.text),
        );
  const ruleLines = rules.map((rule) => `Saved ${ruleLine(rule, 100)}`);
  const savedRules = rules.map(({ id, text: rule }) => ({ id, kind: 'rule', text: rule, scope }));
  // Such rules belong to no session, so by themselves they begin none.
  if (rules.length && !rest.items.length && !rest.request && !rest.done && !rest.reviewFolder)
    return { data: { session: null, revision: 0, saved: savedRules, closed: [] }, text: ruleLines.join('\n') };
  const data = save(context, rest);
  const lines = [
    `Saved session ${shortId(data.session)}, revision ${data.revision}.`,
    ...data.saved.map(({ id, kind, text: saved }) => `  [${id}] ${kind}: ${inline(saved, 100)}`),
    ...data.closed.map((closed) => `  closed: ${inline(closed, 100)}`),
  ];
  return { data: { ...data, saved: [...savedRules, ...data.saved] }, text: [...ruleLines, ...lines].join('\n') };
}

export const saveCommand = defineCommand({
  usage: 'save [request] [goal] [next]',
  aliases: ['rotate'],
  description: 'Checkpoint now, with any notes',
  example: "save --next 'Round refunds like charges' --rule 'No new dependencies'",
  options: {
    ...SAVE_OPTIONS,
    scope: excluding(
      ['target'],
      exactlyOneOf('what the rules hold for: this work (the default), the repository, or all your projects', SCOPES),
    ),
  },
  run({ context, args, options }) {
    const input = toSaveInput(options, args);
    if (options.target !== undefined) return targetReport(saveToTarget(context, options.target, input));
    return saveReport(context, input, options.scope ?? 'work');
  },
});

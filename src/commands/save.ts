import { resolve } from 'node:path';
import { ruleLine } from '../briefing/labels.ts';
import { Failure } from '../errors.ts';
import type { Scope } from '../facts/fact.ts';
import { SCOPES } from '../facts/fact.ts';
import { itemId, itemKey, withId } from '../facts/ids.ts';
import { listLearnedRules } from '../facts/learned.ts';
import { isOpenItem } from '../facts/notes.ts';
import { closeNotes, saveNotes } from '../facts/saving.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { readReview } from '../handoff/review.ts';
import type { Item, Note } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import { factLog } from '../store/store.ts';
import { shortId } from '../text/clip.ts';
import { findOne } from '../text/find.ts';
import { inline } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { chooseWork } from '../work/choose.ts';
import { persist } from '../work/persist.ts';
import { pieceOf, workState } from '../work/pieces.ts';
import { findOpening } from '../work/requests.ts';
import { briefedFrom, continuedHere, newSession, resolveSession } from '../work/resolve.ts';
import { isOpen } from '../work/standing.ts';
import { isRealWork, memberId, openTasks, type State } from '../work/state.ts';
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
  /** Notes of any kind to close. */
  dropped?: OpenItem[];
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
  saved: (Item & { id: string; scope: Scope })[];
  closed: string[];
  /** The earlier steps, blockers or goal that the new ones took the place of. */
  replaced: string[];
}

type OpenItem = Pick<Note, 'id' | 'text' | 'key'>;

/** The session's piece of work as it is shown, once the lines that were added to SESSION.md by hand are stored. */
export function stateToChange(session: Session): State {
  if (readSessionFile(session.project, true)?.added.length) refreshSessionFile(session.project);
  return workState(session.project, session);
}

function openItems(state: State): OpenItem[] {
  const tasks = openTasks(state).map(({ text }) => ({ id: itemId(text), text }));
  return [...new Map([...tasks, ...state.notes.filter(isOpenItem)].map((item) => [item.id, item])).values()];
}

const findItem = <T extends { id: string; text: string }>(items: T[], query: string): T | undefined =>
  withId(items, query.replace(/^\[(\w{5})\]$/, '$1')).at(-1) ??
  items.find(({ text }) => itemKey(text) === itemKey(query)) ??
  findOne(items, query, ({ id, text }) => [id, text]);

/** Journals a deliberate save, and brings SESSION.md up to date. */
export function saveInto(
  session: Session,
  { items: given, done = [], dropped = [], reviewFolder, branch, ...rest }: SaveInput,
): SaveResult {
  const { project } = session;
  const items = given.filter(({ text }) => text.trim());
  if (items.length > MOST_ITEMS) throw new Failure(`One save takes at most ${MOST_ITEMS} items. Nothing was saved.`);
  for (const { kind, text } of items) refuseLong(text, kind);
  const review = reviewFolder === undefined ? undefined : readReview(resolve(reviewFolder));
  const before = stateToChange(session);
  const open = openItems(before);
  const closed = done.map((query) => {
    const item = findItem(open, query);
    if (item) return item;
    const listed = open.map(({ id, text }) => `\n  ${id}  ${inline(text, 100)}`).join('');
    throw new Failure(
      `No open step or blocker matches "${inline(query, 80)}", so nothing was saved.${listed && ` Open:${listed}`}`,
    );
  });
  // A list replaces the one before by its time, which another machine's clock may have put ahead of ours.
  const at = before.notes.reduce((latest, note) => Math.max(latest, note.at + 2), Date.now());
  const position = { ...project.position(), ...(branch ? { branch: project.redact(branch) } : {}) };
  closeNotes(session, [...closed, ...dropped], at - 1);
  const facts = rest.byModel ? [] : saveNotes(session, items, { at, branch: position.branch });
  const noted = items.length + closed.length > 0;
  session.record([{ type: 'save', at, ...position, ...rest, items: rest.byModel ? items : [], noted, review }]);
  persist(session, { askGit: true });
  const { notes } = workState(project, session);
  const remaining = new Set([...notes, ...closed, ...dropped].map(({ text }) => itemKey(text)));
  const replaced = before.notes.map(({ text }) => text).filter((text) => !remaining.has(itemKey(text)));
  const saved = facts.map(({ key, kind, text, scope }) => ({
    id: notes.find((note) => note.key === key)?.id ?? itemId(text),
    kind,
    text,
    scope,
  }));
  return { session: session.id, revision: session.revision, saved, closed: closed.map(({ text }) => text), replaced };
}

/** The session to save into, with its log read and its piece of work chosen. */
export function sessionToSave(context: CommandContext, { items, done = [] }: SaveInput): Session {
  const found = resolveSession(context, 'write');
  const session = found ? continuedHere(context, found) : newSession(context, 'cli', context.caller?.id);
  // A save is rare enough to afford a refold, which also mends a snapshot that has gone wrong.
  if (session.isStored) session.refold();

  const { state } = session;
  // A session with no work of its own can only be speaking of the work that it was briefed on.
  const isAboutEarlier =
    !isRealWork(state) && !findOpening(state.messages) && !items.some(({ kind }) => kind === 'goal');
  const closesEarlier = done.some((query) => !findItem(openItems(stateToChange(session)), query));
  const earlier = isAboutEarlier || closesEarlier ? briefedFrom(context, session) : undefined;
  chooseWork(session, { continues: earlier && memberId(earlier.state) });
  return session;
}

export const save = (context: CommandContext, input: SaveInput): SaveResult =>
  saveInto(sessionToSave(context, input), input);

/**
 * A rule that is saved at a shell while no work is open has no work to belong to, so it is the repository's. So is a
 * learned one, which keeps its reach when it is saved.
 */
function usualScope(context: CommandContext, { items }: SaveInput): Scope {
  const rules = items.filter(({ kind }) => kind === 'rule').map(({ text }) => itemKey(text));
  const learned = rules.length ? listLearnedRules(factLog(context.project)).map(({ text }) => itemKey(text)) : [];
  if (rules.length && rules.every((rule) => learned.includes(rule))) return 'repo';
  if (context.caller || context.named || !rules.length) return 'work';
  const session = resolveSession(context, 'write');
  const piece = session && pieceOf(session);
  return piece && isOpen(piece) ? 'work' : 'repo';
}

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
    return {
      data: { session: null, revision: 0, saved: savedRules, closed: [], replaced: [] },
      text: ruleLines.join('\n'),
    };
  const data = save(context, rest);
  const lines = [
    `Saved session ${shortId(data.session)}, revision ${data.revision}.${data.saved.length ? ' Kept for this piece of work:' : ''}`,
    ...data.saved.map(({ id, kind, text: saved }) => `  [${id}] ${kind}: ${inline(saved, 100)}`),
    ...data.closed.map((closed) => `  closed: ${inline(closed, 100)}`),
    ...data.replaced.map((old) => `  replaced: ${inline(old, 100)}`),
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
      exactlyOneOf(
        'what the rules hold for: this work (the default, if there is open work), the repository, or all your projects',
        SCOPES,
      ),
    ),
  },
  run({ context, args, options }) {
    const input = toSaveInput(options, args);
    if (options.target !== undefined) return targetReport(saveToTarget(context, options.target, input));
    return saveReport(context, input, options.scope ?? usualScope(context, input));
  },
});

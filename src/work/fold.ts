import { mergeCurations } from '../briefing/curator/curation.ts';
import { expireFailures } from '../checks/failures.ts';
import { notePullRequest } from '../checks/pull-requests.ts';
import type { EventOf, SessionEvent } from '../journal/events.ts';
import { REWIND_REACH } from '../journal/rewind.ts';
import { findCall, nextMoment, noteCall, noteResult, setTasks, updateTask } from './calls.ts';
import { isOvertaken, markFinalReply, notePerson, noteQueue, noteReply, noteReport } from './dialogue.ts';
import { noteEdit, noteSpec, relativePath } from './files.ts';
import { noteCopy, noteJoin } from './join.ts';
import { noteBlock, noteItems } from './notes.ts';
import type { State } from './state.ts';
import { workAt } from './turns.ts';

const MOST_ROWS = 600;

/** Opening or closing an old session must not make it the latest work. */
const NO_ACTIVITY = new Set(
  'open end reopen join copy curation pulled spec branch pull-request title recap mode'.split(' '),
);

function beginTurn(state: State, { parent, text }: EventOf<'person'>): void {
  if (state.turnStatus !== 'done' && state.turnStatus !== 'replied') workAt(state, state.actedAt).cutShort = true;
  state.failedEdit = undefined;
  state.stashedAt = undefined;
  state.turn++;
  state.turnStatus = 'open';
  state.calls = [];
  state.queue = state.queue.filter((queued) => queued !== text);
  if (parent) state.parents = [...state.parents.slice(1 - REWIND_REACH), parent];
  expireFailures(state);
}

function noteCheckpoint(state: State, { at, branch, head }: EventOf<'stop' | 'checkpoint' | 'save'>): void {
  state.checkpointAt = at;
  // A log that has not kept up with the branch cannot say where the edits were made.
  if (state.isBranchUnconfirmed && branch && branch !== state.branch) state.workBranch = branch;
  state.isBranchUnconfirmed = undefined;
  state.branch = branch ?? state.branch;
  state.head = head ?? state.head;
}

function noteSave(state: State, save: EventOf<'save'>): void {
  noteCheckpoint(state, save);
  if (save.byModel) noteItems(state, save.items, 'summary', save.at);
  state.savedTurn = state.turn;
  state.noted ||= Boolean(
    save.noted || save.items.length || save.done?.length || save.request || save.account || save.review,
  );
  state.review = save.review ?? state.review;
  if (save.request) state.request = { text: save.request, at: save.at, turn: state.turn };
  if (save.account) state.account = { text: save.account, at: save.at, turn: state.turn };
}

function noteStop(state: State, stop: EventOf<'stop'>): void {
  noteCheckpoint(state, stop);
  state.window = stop.window ?? state.window;
  const { reply } = stop;
  // Nobody waits for Stop, so the log may have gone on past the reply that it reports.
  if (reply && isOvertaken(state, reply)) return;
  if (!reply) markFinalReply(state);
  state.turnStatus = 'done';
  // Or the log may not have that reply yet.
  if (reply) state.lastReply = { text: reply, at: stop.at, turn: state.turn };
}

/** Applies one event to the state, in place. It depends on nothing else, so a refold gives the same state. */
export function apply(state: State, event: SessionEvent): void {
  if (event.row && state.rows.push(event.row) > 1.2 * MOST_ROWS) state.rows = state.rows.slice(-MOST_ROWS);
  if (!NO_ACTIVITY.has(event.type)) {
    state.lastAt = Math.max(state.lastAt, event.at);
    state.startedAt ||= event.at;
  }
  switch (event.type) {
    case 'open': {
      const { type: _type, at: _at, briefedFrom, briefedAsFinished, branch, ...where } = event;
      Object.assign(state, {
        process: undefined,
        ...where,
        // A Stop that overlaps SessionEnd may journal the session's beginning after its end.
        ended: event.at < state.endedAt ? state.ended : undefined,
        briefedFrom: briefedFrom ?? state.briefedFrom,
        briefedAsFinished: briefedAsFinished ?? state.briefedAsFinished,
        branch: state.branch ?? branch,
      });
      break;
    }
    case 'person':
      if (event.via === 'prompt') beginTurn(state, event);
      notePerson(state, event);
      noteSpec(state, event.text, event.at);
      if (event.goal) noteItems(state, [{ kind: 'goal', text: event.text }], 'saved', event.at);
      break;
    case 'achieved':
      state.notes = state.notes.filter(({ kind, at }) => kind !== 'goal' || at !== event.since);
      break;
    case 'queue':
      noteQueue(state, event);
      break;
    case 'reply':
      noteReply(state, event.text, event.at);
      if (state.turnStatus !== 'done') state.turnStatus = 'replied';
      break;
    case 'call':
      noteCall(state, event);
      break;
    case 'report':
      noteReport(state, event, findCall(state, event.id)?.text);
      break;
    case 'title':
      state.title = event.text;
      break;
    case 'recap':
      state.recap = { text: event.text, at: event.at, turn: state.turn };
      break;
    case 'mode':
      state.planning = event.planning;
      break;
    case 'result':
      noteResult(state, event);
      break;
    case 'edit':
      noteEdit(state, {
        path: event.path,
        at: event.subagent ? event.at : nextMoment(state, event.at),
        line: event.line,
        by: event.subagent ? 'subagent' : undefined,
      });
      break;
    case 'tasks':
      setTasks(state, event.items, event.at);
      break;
    case 'task':
      updateTask(state, event);
      break;
    case 'plan':
      state.plan = { text: event.text, at: event.at, turn: state.turn };
      break;
    case 'summary':
      // A compaction comes between two requests to the model, and each request takes up the queue.
      while (state.queue.length) noteQueue(state, { type: 'queue', at: event.at, op: 'deliver' });
      noteBlock(state, event.text, event.at);
      break;
    case 'halt':
      if (event.reason === 'done' && state.turnStatus !== 'open' && state.turnStatus !== 'replied') break;
      if (event.reason === 'done') markFinalReply(state);
      state.turnStatus = event.reason;
      state.error = event.text;
      break;
    case 'spec':
      state.spec = event.ref ? { ref: relativePath(state.roots, event.ref), at: event.at } : undefined;
      break;
    case 'branch':
      state.branch = event.name;
      break;
    case 'pull-request':
      notePullRequest(state, event.url);
      break;
    case 'stop':
      noteStop(state, event);
      break;
    case 'checkpoint':
      noteCheckpoint(state, event);
      break;
    case 'save':
      noteSave(state, event);
      break;
    case 'join':
      noteJoin(state, event);
      break;
    case 'curation':
      state.curation = mergeCurations(state.curation, event.curation);
      break;
    case 'pulled':
      state.pulled = { machine: event.machine, uncommitted: event.uncommitted };
      break;
    case 'copy':
      noteCopy(state, event);
      break;
    case 'end':
      state.ended = event.reason;
      state.endedAt = event.at;
      break;
    case 'reopen':
      state.ended = undefined;
      break;
  }
}

import { withoutFences } from '../text/sentences.ts';
import { parseBlock } from './checkpoint-block.ts';
import { expireFailures, noteOutcome } from './commands/outcome.ts';
import { isOvertaken, notePerson, noteQueue, noteReply } from './dialogue.ts';
import type { EventOf, SessionEvent } from './events.ts';
import { noteEdit, noteSpec, relativePath } from './files.ts';
import { noteInheritance } from './inherit.ts';
import { closeItems, noteItems } from './notes.ts';
import type { Task } from './records.ts';
import { REWIND_REACH } from './rewind.ts';
import type { State } from './state.ts';

const MOST_CALLS = 30;
const MOST_TASKS = 100;

function beginTurn(state: State, { parent, text }: EventOf<'person'>): void {
  state.turn++;
  state.turnStatus = 'open';
  state.calls = [];
  state.queue = state.queue.filter((queued) => queued !== text);
  if (parent) state.parents = [...state.parents.slice(1 - REWIND_REACH), parent];
  expireFailures(state);
}

function setTasks(state: State, tasks: Task[]): void {
  state.tasks = tasks.slice(-MOST_TASKS);
  // The session keeps its own list now, so the one that it inherited is out of date.
  state.notes = state.notes.filter((note) => note.source !== 'task');
}

function nextMoment(state: State, at: number): number {
  state.actedAt = Math.max(at, state.actedAt + 1);
  return state.actedAt;
}

function noteResult(state: State, result: EventOf<'result'>): void {
  const call = state.calls.find(({ id }) => id === result.id);
  if (!call) return;
  state.calls = state.calls.filter((other) => other !== call);
  if (call.tool === 'command') noteOutcome(state, call, result);
  if (result.outcome !== 'ok') return;
  if (call.tool === 'edit') noteEdit(state, { path: call.text, at: call.at, line: result.line });
  if (call.tool === 'task') {
    const id = result.task ?? String(state.tasks.length + 1);
    setTasks(state, [...state.tasks.filter((task) => task.id !== id), { id, text: call.text, status: 'pending' }]);
  }
}

function noteCheckpoint(state: State, { at, branch, head }: EventOf<'stop' | 'checkpoint' | 'save'>): void {
  state.checkpointAt = at;
  state.branch = branch ?? state.branch;
  state.head = head ?? state.head;
}

function noteSave(state: State, save: EventOf<'save'>): void {
  noteCheckpoint(state, save);
  closeItems(state, save.done);
  noteItems(state, save.items, save.byModel ? 'summary' : 'saved', save.at);
  state.savedTurn = state.turn;
  state.noted ||= Boolean(save.done.length || save.request || save.account || save.review);
  state.review = save.review ?? state.review;
  if (save.request) state.request = { text: save.request, at: save.at, turn: state.turn };
  if (save.account) state.account = { text: save.account, at: save.at, turn: state.turn };
}

function noteStop(state: State, stop: EventOf<'stop'>): void {
  noteCheckpoint(state, stop);
  state.window = stop.window ?? state.window;
  const reply = stop.reply && withoutFences(stop.reply).trim();
  // Nobody waits for Stop, so the log may have gone on past the reply that it reports.
  if (reply && isOvertaken(state, reply)) return;
  state.turnStatus = 'done';
  // Or the log may not have that reply yet.
  if (reply) state.lastReply = { text: reply, at: stop.at, turn: state.turn };
}

/** Applies one event to the state, in place. It depends on nothing else, so a refold gives the same state. */
export function apply(state: State, event: SessionEvent): void {
  // Opening or closing an old session must not make it the latest work.
  if (!['open', 'end', 'reopen', 'inherit', 'spec', 'branch'].includes(event.type)) {
    state.lastAt = Math.max(state.lastAt, event.at);
    state.startedAt ||= event.at;
  }
  switch (event.type) {
    case 'open': {
      const { type: _type, at: _at, briefedFrom, ...where } = event;
      Object.assign(state, {
        process: undefined,
        ...where,
        // A Stop that overlaps SessionEnd may journal the session's beginning after its end.
        ended: event.at < state.endedAt ? state.ended : undefined,
        briefedFrom: briefedFrom ?? state.briefedFrom,
      });
      break;
    }
    case 'person':
      if (event.via === 'prompt') beginTurn(state, event);
      notePerson(state, event);
      noteSpec(state, event.text, event.at);
      break;
    case 'queue':
      noteQueue(state, event);
      break;
    case 'reply':
      noteReply(state, event.text, event.at);
      if (state.turnStatus !== 'done') state.turnStatus = 'replied';
      break;
    case 'call': {
      const { id, tool, text, cwd } = event;
      const at = nextMoment(state, event.at);
      state.calls = [
        ...state.calls.slice(1 - MOST_CALLS),
        { id, tool, text, at, dir: relativePath(state.roots, cwd ?? '.') },
      ];
      state.turnStatus = 'open';
      if (tool === 'command') noteSpec(state, text, at);
      break;
    }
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
      setTasks(state, event.items);
      break;
    case 'task':
      state.tasks = state.tasks.map((task) =>
        task.id === event.id
          ? { id: task.id, status: event.status ?? task.status, text: event.text ?? task.text }
          : task,
      );
      break;
    case 'plan':
      state.plan = { text: event.text, at: event.at, turn: state.turn };
      break;
    case 'summary':
      noteItems(state, parseBlock(event.text), 'summary', event.at);
      break;
    case 'halt':
      if (event.reason === 'done' && state.turnStatus !== 'open' && state.turnStatus !== 'replied') break;
      state.turnStatus = event.reason;
      state.error = event.text;
      break;
    case 'spec':
      state.spec = event.ref ? { ref: relativePath(state.roots, event.ref), at: event.at } : undefined;
      break;
    case 'branch':
      state.branch = event.name;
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
    case 'inherit':
      noteInheritance(state, event);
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

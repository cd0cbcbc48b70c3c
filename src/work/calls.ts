import { noteOutcome, noteStart } from '../checks/outcome.ts';
import type { EventOf } from '../journal/events.ts';
import type { Task } from '../journal/records.ts';
import { noteEdit, noteSpec, relativePath } from './files.ts';
import type { Call, State } from './state.ts';

const MOST_CALLS = 30;
const MOST_BACKGROUND = 12;
const MOST_TASKS = 100;

export function setTasks(state: State, tasks: Task[], at: number): void {
  state.tasksAt = Math.max(at, state.actedAt);
  state.tasks = tasks.filter(({ text }) => text).slice(-MOST_TASKS);
}

export function updateTask(state: State, { id, status, text, at }: EventOf<'task'>): void {
  state.tasksAt = Math.max(at, state.actedAt);
  state.tasks = state.tasks
    .map((task) => (task.id === id ? { id, status: status ?? task.status, text: text ?? task.text } : task))
    .filter((task) => task.text);
}

export function nextMoment(state: State, at: number): number {
  state.actedAt = Math.max(at, state.actedAt + 1);
  return state.actedAt;
}

export function noteCall(state: State, { id, tool, text, cwd, by, at: logged }: EventOf<'call'>): void {
  // It was withdrawn.
  if (!text && tool !== 'other') return;
  const at = by === 'subagent' ? logged : nextMoment(state, logged);
  const call = { id, tool, text, at, by, dir: relativePath(state.roots, cwd ?? '.') };
  state.calls = [...state.calls.slice(1 - MOST_CALLS), call];
  if (!by) state.turnStatus = 'open';
  if (tool !== 'command') return;
  noteStart(state, call);
  if (!by) noteSpec(state, text, at);
}

/** The call with this id, or with this id in the background. */
export const findCall = ({ calls, background }: State, id: string): Call | undefined =>
  [...background, ...calls].findLast((call) => call.id === id || call.task === id);

export function noteResult(state: State, result: EventOf<'result'>): void {
  const call = findCall(state, result.id);
  if (!call) return;
  state.calls = state.calls.filter((other) => other !== call);
  if (result.outcome === 'unknown' && result.task) {
    state.background = [...state.background.slice(1 - MOST_BACKGROUND), { ...call, task: result.task }];
    return;
  }
  call.hasEnded = true;
  if (call.tool === 'command') noteOutcome(state, call, result);
  if (call.tool === 'edit' && result.outcome === 'failed')
    state.failedEdit = { path: relativePath(state.roots, call.text), output: result.output ?? '', at: call.at };
  if (result.outcome !== 'ok') return;
  if (call.tool === 'edit') noteEdit(state, { path: call.text, at: call.at, line: result.line });
  if (call.tool === 'task') {
    const id = result.task ?? String(state.tasks.length + 1);
    setTasks(
      state,
      [...state.tasks.filter((task) => task.id !== id), { id, text: call.text, status: 'pending' }],
      call.at,
    );
  }
}

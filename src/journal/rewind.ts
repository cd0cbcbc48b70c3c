import type { State } from '../work/state.ts';
import type { SessionEvent } from './events.ts';

/** How many prompts back a rewind is recognised. */
export const REWIND_REACH = 100;

const CONVERSATION = new Set([
  'person',
  'queue',
  'reply',
  'call',
  'result',
  'edit',
  'tasks',
  'task',
  'plan',
  'report',
  'recap',
  'summary',
  'curation',
  'halt',
  'stop',
]);

/** A rewind may leave no marker: then the next prompt follows the same row as an earlier prompt did. */
export const isRewind = (state: State, event: SessionEvent): boolean =>
  event.type === 'rewind' ||
  (event.type === 'person' && event.parent !== undefined && state.parents.includes(event.parent));

/** A goal belongs to the session, and outlasts the turn that it was set in. */
const isGoal = (event: SessionEvent): boolean => event.type === 'person' && event.goal === true;

/** The events without the turns that rewinds abandoned. Reads `events` twice, so that it holds none of them. */
export function* withoutRewound(events: () => Iterable<SessionEvent>): Generator<SessionEvent> {
  const abandoned: [number, number][] = [];
  let prompts: { parent: string; index: number }[] = [];
  const turns: number[] = [];
  let index = 0;
  for (const event of events()) {
    if (event.type === 'person' && event.via === 'prompt' && !isGoal(event)) turns.push(index);
    if (event.type === 'rewind')
      abandoned.push([turns.splice(Math.max(0, turns.length - event.turns))[0] ?? index, index]);
    if (event.type === 'person' && event.parent) {
      const twin = prompts.find(({ parent }) => parent === event.parent);
      if (twin) abandoned.push([twin.index, index]);
      const standing = twin ? prompts.slice(0, prompts.indexOf(twin)) : prompts;
      prompts = [...standing.slice(1 - REWIND_REACH), { parent: event.parent, index }];
    }
    index++;
  }
  index = 0;
  for (const event of events()) {
    const isAbandoned = CONVERSATION.has(event.type) && abandoned.some(([from, to]) => index >= from && index < to);
    if (event.type !== 'rewind' && (!isAbandoned || isGoal(event))) yield event;
    index++;
  }
}

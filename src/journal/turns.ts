import { isOwnCommand } from '../checks/outcome.ts';
import { relativePath } from '../work/files.ts';
import type { EventOf, SessionEvent } from './events.ts';
import { placeEvents } from './placed.ts';
import type { ItemKind, Runner } from './records.ts';
import type { Session } from './session.ts';

type Outcome = EventOf<'result'>['outcome'];

type Content = { text: string } & (
  | { kind: 'person'; via: EventOf<'person'>['via'] | 'queue'; about?: string }
  | { kind: 'reply' | 'report' | 'plan' | 'title' | 'recap' | 'task' | 'summary' }
  /** Its text is the file's path from the work tree, and so is a command's `cwd`. */
  | { kind: 'edit'; outcome: Outcome }
  | { kind: 'command'; outcome: Outcome; output?: string; cwd: string; by?: Runner }
  | { kind: 'saved'; what: ItemKind | 'request' | 'account'; byModel?: boolean }
  /** An earlier session's message, which an earlier release copied into this one. */
  | { kind: 'copy'; who: 'person' | 'agent' | 'subagent' }
  | { kind: 'halt'; reason: 'interrupt' | 'error' }
);

/** One thing that was said or done. Only a `halt` and a `summary` can be without text. */
export type Act = Content & { at: number; branch: string };

export interface Turn {
  /** Turn 0 is what came before the first prompt. */
  number: number;
  acts: Act[];
}

/** What one event needs to know of the rest of its session. */
interface Surroundings {
  roots: string[];
  results: Map<string, EventOf<'result'>>;
  typed: Set<string>;
}

function readCall({ id, tool, text, cwd = '.', by }: EventOf<'call'>, { roots, results }: Surroundings): Content[] {
  const { outcome = 'unknown', output } = results.get(id) ?? {};
  if (tool === 'edit') return [{ kind: 'edit', text: relativePath(roots, text), outcome }];
  if (tool === 'other' || isOwnCommand(text)) return [];
  if (tool === 'task') return [{ kind: 'task', text }];
  return [{ kind: 'command', text, outcome, output, cwd: relativePath(roots, cwd), by }];
}

function readEvent(event: SessionEvent, around: Surroundings): Content[] {
  switch (event.type) {
    case 'person':
      return [{ kind: 'person', text: event.text, via: event.via, about: event.about }];
    case 'queue': {
      // A queued message is logged again, in its own turn, when it is delivered. Older clients log it only here.
      const { op, text = '' } = event;
      return op === 'add' && !around.typed.has(text) ? [{ kind: 'person', text, via: 'queue' }] : [];
    }
    case 'reply':
    case 'report':
    case 'plan':
    case 'title':
    case 'recap':
    case 'summary':
      return [{ kind: event.type, text: event.text }];
    case 'stop':
      return [{ kind: 'reply', text: event.reply ?? '' }];
    case 'tasks':
      return event.items.map(({ text }) => ({ kind: 'task', text }));
    case 'edit':
      return [{ kind: 'edit', text: relativePath(around.roots, event.path), outcome: 'ok' }];
    case 'call':
      return readCall(event, around);
    case 'save': {
      const { request = '', account = '', items, byModel } = event;
      const saved = [{ kind: 'request', text: request }, { kind: 'account', text: account }, ...items] as const;
      return saved.map(({ kind, text }) => ({ kind: 'saved', what: kind, text, byModel }));
    }
    case 'copy':
      return event.messages.map(({ who, text }) => ({ kind: 'copy', who, text }));
    case 'halt':
      return event.reason === 'done' ? [] : [{ kind: 'halt', reason: event.reason, text: '' }];
    default:
      return [];
  }
}

/** All that stands of a loaded session, turn by turn. Whatever prints, searches or shows its dialogue reads this. */
export function readTurns(session: Session): Turn[] {
  const placed = placeEvents(session.events());
  const around: Surroundings = { roots: session.state.roots, results: new Map(), typed: new Set() };
  for (const { event } of placed) {
    if (event.type === 'result') around.results.set(event.id, event);
    if (event.type === 'person') around.typed.add(event.text);
  }
  const turns: Turn[] = [];
  for (const { event, turn, branch } of placed)
    for (const content of readEvent(event, around)) {
      if (!content.text && content.kind !== 'halt' && content.kind !== 'summary') continue;
      turns[turn] ??= { number: turn, acts: [] };
      turns[turn].acts.push({ ...content, at: event.at, branch });
    }
  return Object.values(turns);
}

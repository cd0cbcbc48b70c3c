import type { SessionEvent } from '../../journal/events.ts';
import type { Carry } from '../rows.ts';

const TIME_ORDERED = /^[\da-f]{8}-[\da-f]{4}-7/;

/** A subagent's log may begin with a copy of its parent's, header included. */
export function noteSubagentHeader(id: string, carry: Carry): void {
  if (carry.has('subagent')) carry.set('copied', 'yes');
  else carry.set('subagent', id);
}

/** The copy ends at the first turn that is younger than the subagent, which their ids show. */
export function noteSubagentTurn(turn: string, carry: Carry): void {
  if (!TIME_ORDERED.test(turn) || turn > (carry.get('subagent') ?? '')) carry.delete('copied');
}

/** Of a subagent's events only its work counts. Its prompts are not the person's, nor its turns the session's. */
export function asSubagent(event: SessionEvent): SessionEvent[] {
  if (event.type === 'edit') return [{ ...event, subagent: true }];
  if (event.type === 'call') return event.tool === 'command' ? [{ ...event, by: 'subagent' }] : [];
  return event.type === 'result' || event.type === 'report' ? [event] : [];
}

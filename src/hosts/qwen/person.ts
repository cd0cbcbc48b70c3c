import type { SessionEvent } from '../../journal/events.ts';
import { ownWords } from '../own-words.ts';
import type { Carry } from '../rows.ts';
import { isCommandBody, personEvents } from '../speech.ts';
import type { Row } from './rows.ts';

/** What `@` brought in. It follows the typed words, to the end of the message. */
const ATTACHED = /^\s*--- Content from (?:referenced files|MCP resource .*) ---/m;

/** The person's part of a row with the role `user`. */
export function userEvents(row: Row, at: number, carry: Carry): SessionEvent[] {
  const { provenance = 'real_user', subtype, systemPayload, message } = row;
  if (provenance !== 'real_user') return [];
  if (subtype === 'mid_turn_user_message') return personEvents(systemPayload?.displayText ?? '', at, { via: 'aside' });
  if (subtype || isCommandBody(carry)) return [];
  // The client's reminders come before the prompt, and all else that it adds comes after it, each as a part of its own.
  const first = message?.parts.map(({ text = '' }) => ownWords(text)).find(Boolean);
  const [typed = ''] = (systemPayload?.displayText ?? first ?? '').split(ATTACHED, 1);
  return personEvents(typed, at);
}

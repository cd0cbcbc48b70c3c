import type { IsWithdrawn } from '../facts/withdrawals.ts';
import { nothingWithdrawn } from '../facts/withdrawals.ts';
import { withoutWithdrawnText } from '../facts/withdrawn.ts';
import type { Message } from '../journal/records.ts';
import type { Session } from '../journal/session.ts';
import { readWithdrawals } from '../store/store.ts';
import { GAP } from '../text/excerpt.ts';
import { inline } from '../text/plain.ts';
import { splitSentences } from '../text/sentences.ts';
import { normalize, weightedLength } from '../text/words.ts';
import { apply } from '../work/fold.ts';
import { withoutOwnText, withoutPastes } from '../work/own-text.ts';
import { emptyState } from '../work/state.ts';

/** A message of the person's, on one line. Its text is empty if none of it is their own words. */
export interface Said {
  session: string;
  turn: number;
  /** Rises within a session, whatever the log's times do. */
  at: number;
  text: string;
  occasion?: Exclude<Message['via'], 'prompt'> | 'interrupt';
}

/** The journal cuts the middle out of a longer message, and with it perhaps the start of a paste. */
const LONGEST_WHOLE = 20_000;
const BEFORE_THE_CUT = 12_000;

/** A few words or more. In a script without spaces, that is five characters. */
export const isQuotable = (text: string): boolean =>
  normalize(text).split(' ').length >= 3 || weightedLength(text) - text.length >= 10;

/** Withdrawing a sentence may take a paste's marks with it, so both are looked for in the whole message. */
function ownPart(message: string, shown: string): string {
  const own = withoutPastes(
    withoutOwnText(message.length > LONGEST_WHOLE ? message.slice(0, BEFORE_THE_CUT) : message),
  );
  return shown === message
    ? own
    : splitSentences(own)
        .map((part) => (shown.includes(part) ? part : GAP))
        .join(' ');
}

/** All that the person typed in a session, in order. A state would not do: it thins out its older messages. */
export function listSaid(session: Session, isWithdrawn: IsWithdrawn = readWithdrawals(session.project)): Said[] {
  const { id, project } = session;
  const events = [...session.events(nothingWithdrawn)];
  // Only the fold knows which queued messages were delivered.
  const state = emptyState(id);
  const said: Said[] = [];
  let { headless } = session.state;
  let wasInterrupted = false;
  // For a log without times.
  const begun = events.find(({ at }) => at > 0)?.at ?? 0;
  for (const [i, event] of events.entries()) {
    if (event.type === 'open') headless = event.headless || session.state.headless;
    if (event.type === 'halt') wasInterrupted = event.reason === 'interrupt';
    if (event.type === 'summary') apply(state, event);
    if (event.type !== 'person' && event.type !== 'queue') continue;
    const { text = '', at } = event;
    const turn = state.turn + Number(event.type === 'person' && event.via === 'prompt');
    // The host words the prompt that carries an approved plan.
    const isHosts =
      events[i + 1]?.type === 'plan' && events[i + 1]?.at === at && event.type === 'person' && event.via === 'prompt';
    const own =
      headless || isHosts ? '' : ownPart(text, withoutWithdrawnText(isWithdrawn, text, { session: id, turn, at }));
    apply(state, text ? { ...event, text: inline(project.redact(own)) || GAP } : event);
    state.dialogueSize = 0;
    for (const { via, ...message } of state.messages.slice(said.length)) {
      said.push({
        session: id,
        turn: message.turn,
        at: Math.max(message.at || begun, (said.at(-1)?.at ?? 0) + 1),
        text: isQuotable(message.text) ? message.text : '',
        occasion: via === 'prompt' ? (wasInterrupted ? 'interrupt' : undefined) : via,
      });
      wasInterrupted = false;
    }
  }
  return said;
}

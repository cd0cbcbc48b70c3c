import type { SessionEvent } from './events.ts';

/** An event with the turn and the branch that it belongs to. */
export interface Placed {
  event: SessionEvent;
  turn: number;
  branch: string;
}

/** A session's events that stand, placed. A turn's branch is the log's word, or else where its checkpoint found git. */
export function placeEvents(events: Iterable<SessionEvent>): Placed[] {
  const placed: Placed[] = [];
  let [turn, branch, unconfirmed] = [0, '', 0];
  for (const event of events) {
    if (event.type === 'person' && event.via === 'prompt') turn++;
    const named = event.type === 'branch' ? event.name : 'branch' in event ? event.branch : undefined;
    if (named && named !== branch && (event.type !== 'open' || !branch)) {
      const from = event.type === 'branch' && branch ? placed.length - 1 : unconfirmed;
      for (const earlier of placed.slice(from)) earlier.branch = named;
      branch = named;
    }
    if (named) unconfirmed = placed.length;
    placed.push({ event, turn, branch });
  }
  // A subagent's log is read after the main one, so its events go by their time.
  const prompts = placed.filter(({ event }) => event.type === 'person' && event.via === 'prompt');
  for (const each of placed) {
    const { event } = each;
    const isLate = (event.type === 'call' && event.by === 'subagent') || (event.type === 'edit' && event.subagent);
    if (isLate) each.turn = prompts.findLast((prompt) => prompt.event.at <= event.at)?.turn ?? each.turn;
  }
  return withoutRepeatedReplies(placed);
}

/** Stop reports a reply that the log may have too. It can come a turn or two late, or before its own turn is logged. */
function withoutRepeatedReplies(placed: Placed[]): Placed[] {
  const logged = new Set(
    placed.flatMap(({ event, turn }) => (event.type === 'reply' ? [`${turn} ${event.text}`] : [])),
  );
  return placed.map((each) => {
    const { event, turn } = each;
    const isLogged = event.type === 'stop' && [-1, 0, 1, 2].some((back) => logged.has(`${turn - back} ${event.reply}`));
    return isLogged ? { ...each, event: { ...event, reply: undefined } } : each;
  });
}

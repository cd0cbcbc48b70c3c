import { positionOf } from '../../git/repository.ts';
import type { HookReply } from '../../hosts/payload.ts';
import type { SessionEvent } from '../../session/events.ts';
import { removeTicket, writeTicket } from '../../store/tickets.ts';
import type { Arrival } from './arrive.ts';
import { takeIn } from './take-in.ts';

export function end({ call, project, ticket, deadline }: Arrival): HookReply {
  const at = Date.now();
  const { latest } = takeIn(project, ticket, deadline, ({ state }) => {
    // An interrupted turn had no Stop, so this is its checkpoint.
    const unsaved: SessionEvent[] =
      state.lastAt > state.checkpointAt
        ? [{ type: 'checkpoint', at: state.lastAt, ...positionOf(project.repository) }]
        : [];
    return [...unsaved, { type: 'end', at, reason: call.reason }];
  });
  // The next start needs the ticket to find the session just cleared, or one that could not be stored.
  if (call.reason === 'clear' || (latest.state.turn > 0 && !latest.isStored))
    writeTicket({ ...ticket, at, ended: call.reason });
  else removeTicket(ticket);
  return {};
}

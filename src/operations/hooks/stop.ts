import { positionOf } from '../../git/repository.ts';
import { judge, LEVELS } from '../../handoff/guard.ts';
import { measureLog } from '../../hosts/measure.ts';
import type { HookReply } from '../../hosts/payload.ts';
import { writeTicket } from '../../store/tickets.ts';
import { MEGABYTE } from '../../system/files.ts';
import type { Arrival } from './arrive.ts';
import { takeIn } from './take-in.ts';

const ADVICE = [
  '',
  'Worth watching.',
  'A good moment for `session-continuity save`.',
  '`session-continuity rollover` moves the work to a fresh session.',
];

/** Tells the person once when the token ratio reaches a higher level. */
function guardNotice({ call, project, ticket }: Arrival): string | undefined {
  if (!project.settings.guardNotice || !call.log) return undefined;
  const { tokens, limit } = measureLog(call.host, call.log, MEGABYTE / 2, call.window);
  const { status, ratio } = judge(
    { tokens, limit, logBytes: 0, largeOutputs: 0, compacted: false },
    {},
    project.settings,
  );
  const level = LEVELS.indexOf(status);
  const warned = ticket.warned ?? 0;
  if (ratio === null || level === warned) return undefined;
  writeTicket({ ...ticket, warned: level });
  return level > warned ? `the context is ${Math.round(ratio * 100)}% full (${status}). ${ADVICE[level]}` : undefined;
}

export function stop(arrival: Arrival): HookReply {
  const { call, project, ticket, deadline } = arrival;
  takeIn(project, ticket, deadline, ({ state }) => {
    const isLogged = state.lastReply?.turn === state.turn && state.lastReply.text === call.reply?.trim();
    return [
      {
        type: 'stop',
        at: Date.now(),
        ...positionOf(project.repository),
        reply: isLogged ? undefined : call.reply,
        window: call.window,
      },
    ];
  });
  return { notice: guardNotice(arrival) };
}

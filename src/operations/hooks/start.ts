import { driftOf } from '../../briefing/frame.ts';
import type { BriefingInput } from '../../briefing/input.ts';
import { decisionLine } from '../../briefing/labels.ts';
import { renderBriefing } from '../../briefing/render.ts';
import { standing } from '../../decisions/decision.ts';
import { copySharedDecisions, syncDecisions } from '../../decisions/registry.ts';
import { allDecisions } from '../../decisions/shared.ts';
import { messageOf } from '../../errors.ts';
import { commandIn } from '../../hosts/host.ts';
import type { HookReply } from '../../hosts/payload.ts';
import { BRIEFING_TITLE } from '../../session/paste.ts';
import { titleOf } from '../../session/requests.ts';
import { nextStepsOf, type State } from '../../session/state.ts';
import { writeLastBriefing } from '../../store/last-briefing.ts';
import { marksOf } from '../../store/marks.ts';
import { isNoProject, MEMORY, type Project } from '../../store/project.ts';
import { sweep } from '../../store/retention.ts';
import { noteSessionFileName, readSessionFile } from '../../store/session-file.ts';
import { writeTicket } from '../../store/tickets.ts';
import { count } from '../../text/clip.ts';
import { bullets, quote } from '../../text/plain.ts';
import { ago, parseTime } from '../../text/time.ts';
import { driftSince } from '../drift.ts';
import { gather } from '../gather.ts';
import { neighboursOf } from '../predecessor.ts';
import type { Arrival } from './arrive.ts';
import { freshStart, type Plan } from './fresh-start.ts';
import { takeIn } from './take-in.ts';

/** Upkeep must not cost the session its briefing. */
function bestEffort(project: Project, work: () => void): void {
  try {
    work();
  } catch (error) {
    project.warn(messageOf(error));
  }
}

function noticeOf({ state, standing: how, form, now, specs, decisions }: BriefingInput): string | undefined {
  const counted = (n: number, noun: string): string[] => (n ? [count(n, noun)] : []);
  if (!how) {
    const found = [...counted(specs.length, 'active spec'), ...counted(decisions.length, 'pinned decision')];
    return found.length ? `no earlier session; restored ${found.join(' and ')}` : undefined;
  }
  const facts = [
    ...(how === 'own' ? [] : [ago(state.lastAt, now)]),
    ...(how === 'crashed' ? ['after a crash'] : []),
    ...counted(how === 'own' ? 0 : nextStepsOf(state).length, 'next step'),
    ...counted(state.failures.length, 'failing command'),
    ...(form === 'short' ? ['in short'] : []),
  ];
  return `restored ${quote(titleOf(state), 50)}${facts.length ? ` (${facts.join(', ')})` : ''}`;
}

/** A resumed session still has its context, so it hears only of what has changed. */
function newsFor(project: Project, state: State): HookReply {
  if (!state.lastAt) return {};
  const changes = driftOf(driftSince(project, state), state.branch);
  const pinned = standing(allDecisions(project)).filter(({ timestamp }) => parseTime(timestamp) > state.lastAt);
  const lines = [
    ...(changes.length ? [`${changes.join('; ')}.`] : []),
    ...pinned.slice(-5).map((decision) => `Pinned: ${decisionLine(decision, 160)}`),
  ];
  if (!lines.length) return {};
  return {
    context: `${BRIEFING_TITLE}\nWhat changed while this session was closed:\n${bullets(lines)}`,
    notice: 'noted what changed while this session was closed',
  };
}

function planFor(arrival: Arrival): Plan {
  const { call, project, ticket, deadline } = arrival;
  if (call.start === 'compact') {
    const { latest, unread } = takeIn(project, ticket, deadline);
    const input = gather(
      project,
      { state: latest.state, unread, isOwn: true, afterCompaction: true },
      neighboursOf(project, ticket.id, deadline),
      latest.state.folder,
      true,
    );
    return { input };
  }
  if (call.start !== 'resume' && call.start !== 'fork') return freshStart(arrival);
  // A fork's copied history is stored with its first turn, so that opening one creates nothing.
  if (!project.memory.has(`sessions/${ticket.id}`)) return {};
  let reply: HookReply = {};
  takeIn(project, ticket, deadline, ({ state }) => {
    reply = newsFor(project, state);
    return state.ended ? [{ type: 'reopen', at: Date.now() }] : [];
  });
  return { reply };
}

export function start(arrival: Arrival): HookReply {
  const { call, project, launcher } = arrival;
  const ticket = { ...arrival.ticket, ended: undefined };
  bestEffort(project, () => {
    call.host.extendPath?.(launcher);
    writeTicket(ticket);
  });
  bestEffort(project, () => {
    const file = project.memory.has('.') ? readSessionFile(project, true) : undefined;
    if (file) noteSessionFileName(project, file.name);
    if (file?.shown) project.register();
    marksOf(project).sync();
    syncDecisions(project);
    sweep(project, ticket.id);
  });
  if (!project.keepsMemoryInside && !isNoProject(project.root))
    project.warn(`${MEMORY} is behind a link or is no folder, so memory is kept in ${project.memory.path}`);

  const { input, reply, given } = planFor({ ...arrival, ticket });
  const planned = input && { ...input, command: commandIn(call.host, launcher), measure: call.host.measure };
  const result = planned ? { context: renderBriefing(planned), notice: noticeOf(planned), ...reply } : (reply ?? {});
  bestEffort(project, () => {
    if (given) writeTicket({ ...ticket, ...given });
    if (input)
      copySharedDecisions(
        project,
        input.decisions.filter(({ shared }) => shared),
      );
    if (result.context) writeLastBriefing(project, result.context);
  });
  return result;
}

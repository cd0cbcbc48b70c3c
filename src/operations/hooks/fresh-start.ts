import type { BriefingInput } from '../../briefing/input.ts';
import { pendingRequest, type Request } from '../../handoff/request.ts';
import { alteredFiles, readTargetFile } from '../../handoff/target-files.ts';
import type { HookReply } from '../../hosts/payload.ts';
import { isRealWork } from '../../session/state.ts';
import type { Session } from '../../store/session.ts';
import type { Ticket } from '../../store/tickets.ts';
import { catchUp, folderOf, persist } from '../checkpoint.ts';
import { isFinished } from '../drift.ts';
import { gather } from '../gather.ts';
import { openById } from '../inheritance.ts';
import { latestHostWork, latestWork, type Neighbours, neighboursOf } from '../predecessor.ts';
import { viewOfText } from '../view.ts';
import type { Arrival } from './arrive.ts';
import { adoptLeftovers } from './leftovers.ts';

/** What a start will say, and what its ticket should remember of that. */
export interface Plan {
  input?: BriefingInput;
  reply?: HookReply;
  given?: Pick<Ticket, 'briefedFrom' | 'rollover'>;
}

function inputFrom(
  { project, ticket, deadline }: Arrival,
  session: Session | undefined,
  neighbours: Neighbours,
): BriefingInput {
  const caughtUp = session && catchUp(session, deadline);
  if (session) persist(session, caughtUp);
  const subject = caughtUp && { state: caughtUp.latest.state, unread: caughtUp.unread, isOwn: false };
  return gather(project, subject, neighbours, folderOf(project, ticket.cwd), true);
}

function rolloverPlan(arrival: Arrival, request: Request, neighbours: Neighbours): Plan | undefined {
  const { project } = arrival;
  const given = { rollover: request.generated_at };
  const reply = { notice: 'restored the pending handoff' };
  if (!request.target) {
    const source = openById(project, request.source_thread_id, 'read');
    return (
      source && {
        input: { ...inputFrom(arrival, source, neighbours), standing: 'handed-off' },
        reply,
        given: { ...given, briefedFrom: source.id },
      }
    );
  }
  if (alteredFiles(project, request.target).length) {
    project.warn(
      `the handoff "${request.target}" was altered, so it was not used. Run \`session-continuity target\` again.`,
    );
    return undefined;
  }
  return {
    input: {
      ...inputFrom(arrival, undefined, neighbours),
      handoff: viewOfText(project, readTargetFile(project, request.target, 'handoff.md')),
    },
    reply,
    given,
  };
}

function earlierSession(
  { project, ticket, deadline }: Arrival,
  { settled, running, taken }: Neighbours,
  skipped: string[],
): Session | undefined {
  // A session that hit its limit in one host is waiting to be taken up in the other.
  const stalled = running.filter((card) => card.stalled && card.real && card.source !== ticket.source);
  const free = [...stalled, ...settled.filter(({ id }) => !taken.has(id))];
  const card = latestWork(project, free, folderOf(project, ticket.cwd));
  if (card) return openById(project, card.id, stalled.includes(card) ? 'read' : 'try');
  return settled.length ? undefined : latestHostWork(project, ticket.cwd, skipped, deadline);
}

/** A start with an empty context: a new session, or one after `/clear`. */
export function freshStart(arrival: Arrival): Plan {
  const { call, project, ticket, deadline } = arrival;
  const { onClear, unattended } = project.settings;
  const { open, cleared } = adoptLeftovers(arrival);
  if (ticket.headless && !unattended) return {};
  const neighbours = neighboursOf(project, ticket.id, deadline, open);
  const request = pendingRequest(project);
  const handedOff = request && rolloverPlan(arrival, request, neighbours);
  if (handedOff) return handedOff;

  // A second /clear follows an empty session, which passes on what it was briefed from.
  const hasContent = cleared && (cleared.session.state.turn > 0 || isRealWork(cleared.session.state));
  const passedOn = cleared?.ticket.briefedFrom;
  const before = hasContent ? cleared.session : passedOn ? openById(project, passedOn, 'try') : undefined;
  const session = before ?? earlierSession(arrival, neighbours, [ticket.id, ...open.map(({ id }) => id)]);
  const given = { briefedFrom: session?.id };
  if (call.start === 'clear' && onClear === 'off') return { given };

  const input = inputFrom(arrival, session, neighbours);
  const { state } = input;
  const wasJustSaved = state.savedTurn !== undefined && state.turn - state.savedTurn < 2;
  const isShort =
    (ticket.headless && !state.headless && state.turn > 0) ||
    (call.start === 'clear'
      ? onClear === 'short' && !wasJustSaved
      : !input.specInHand?.steps.length && isFinished(project, state, input.git));
  return { input: { ...input, form: session && isShort ? 'short' : 'full' }, given };
}

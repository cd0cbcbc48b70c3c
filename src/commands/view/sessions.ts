import { KINDS, occasionOf } from '../../briefing/labels.ts';
import { itemId } from '../../facts/ids.ts';
import { findHost } from '../../hosts/registry.ts';
import type { Session } from '../../journal/session.ts';
import { type Act, readTurns } from '../../journal/turns.ts';
import { listRowsInReach } from '../../search/reach.ts';
import type { Project } from '../../store/project.ts';
import { unlessBroken } from '../../store/unless-broken.ts';
import { clip, shortId } from '../../text/clip.ts';
import type { Period } from '../../text/period.ts';
import { formatDate } from '../../text/time.ts';
import type { PageAct, PageSession, PageTurn } from '../../view/data.ts';
import { openIndex } from '../../work/session-index.ts';
import { toHistoryEntry } from '../history.ts';

/** Conversations are taken, the latest first, until they have this many characters. */
const ROOM = 6_000_000;
const MOST_SESSIONS = 3000;
const LONGEST_OUTPUT = 400;

const LABELS = { report: "A subagent's report", plan: 'The approved plan', recap: "The host's recap" };

function toPageActs(act: Act): PageAct[] {
  const { text } = act;
  const said = (kind: PageAct['kind'], label?: string): PageAct[] => [{ kind, label, text, id: itemId(text) }];
  switch (act.kind) {
    case 'person':
      return said('person', `You${occasionOf({ via: act.via === 'queue' ? 'aside' : act.via, about: act.about })}`);
    case 'reply':
      return said('agent');
    case 'report':
    case 'plan':
    case 'recap':
      return said('agent', LABELS[act.kind]);
    case 'saved':
      return said(
        'agent',
        `Saved ${act.what === 'request' || act.what === 'account' ? act.what : KINDS[act.what].toLowerCase()}`,
      );
    case 'command': {
      const failure = act.outcome === 'failed' ? clip(act.output ?? '', LONGEST_OUTPUT) : undefined;
      return [{ kind: 'command', text, failure, id: itemId(text) }];
    }
    case 'edit':
      return [{ kind: 'edit', text, failure: act.outcome === 'failed' ? '' : undefined }];
    case 'summary':
      return [{ kind: 'note', text: 'The context was compacted.' }];
    case 'halt':
      return [{ kind: 'note', text: act.reason === 'error' ? 'An API error ended the turn.' : 'You interrupted.' }];
    default:
      return [];
  }
}

const turnsOf = (session: Session): PageTurn[] =>
  readTurns(session)
    .map(({ number, acts }) => ({ number, at: acts[0]?.at ?? 0, acts: acts.flatMap(toPageActs) }))
    .filter(({ acts }) => acts.length);

function toPageSession(session: Session, withTurns: boolean): PageSession {
  const { latest } = session;
  const { id, task, host, state, branch, turns, files } = toHistoryEntry(latest);
  const conversation = withTurns ? turnsOf(session) : undefined;
  // The state has only the latest files.
  const edited = conversation?.flatMap(({ acts }) =>
    acts.filter(({ kind }) => kind === 'edit').map(({ text }) => text),
  );
  return {
    id: shortId(id),
    title: task,
    host: findHost(host)?.title ?? host,
    state,
    branch: branch ?? undefined,
    lastAt: latest.lastAt,
    turnCount: turns,
    files: [...new Set([...files, ...(edited ?? [])])],
    turns: conversation,
  };
}

function describeLeftOut(shown: PageSession[], total: number): string | undefined {
  const firstWithout = shown.findIndex(({ turns }) => !turns);
  if (firstWithout < 0 && total <= MOST_SESSIONS) return undefined;
  const until = formatDate(shown.at(firstWithout)?.lastAt ?? 0);
  const listed = total > MOST_SESSIONS ? `, and lists the latest ${MOST_SESSIONS}` : '';
  return `The page has the conversations of the latest ${firstWithout < 0 ? shown.length : firstWithout} of ${total} sessions${listed}. \`view --until ${until}\` has the ones before, and \`recall\` searches them all.`;
}

/** The sessions of a period, the latest first. */
export function gatherSessions(project: Project, { since, until }: Period): { shown: PageSession[]; leftOut?: string } {
  const rows = listRowsInReach(project, {}).filter(({ row }) => row.lastAt >= since && row.startedAt <= until);
  let room = ROOM;
  const shown = rows.slice(0, MOST_SESSIONS).flatMap(({ row }) =>
    unlessBroken(project, () => {
      const session = toPageSession(openIndex(project).load(row), room > 0);
      room -= JSON.stringify(session.turns ?? []).length;
      return session;
    }),
  );
  return { shown, leftOut: describeLeftOut(shown, rows.length) };
}

import { KINDS, occasionOf } from '../../briefing/labels.ts';
import { itemId } from '../../facts/ids.ts';
import { findHost } from '../../hosts/registry.ts';
import type { Session } from '../../journal/session.ts';
import { type Act, readTurns } from '../../journal/turns.ts';
import { listRowsInReach } from '../../search/reach.ts';
import type { Project } from '../../store/project.ts';
import { unlessBroken } from '../../store/unless-broken.ts';
import { clip, shortId } from '../../text/clip.ts';
import { isWithin, type Period } from '../../text/period.ts';
import { iso } from '../../text/time.ts';
import type { PageAct, PageSession, PageTurn } from '../../view/data.ts';
import { openIndex } from '../../work/session-index.ts';
import { toHistoryEntry } from '../history.ts';

/** Sessions are taken, the latest first, until they have this many characters. That keeps a page quick to write and search. */
const ROOM = 6_000_000;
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
      return said(act.kind === 'plan' ? 'record' : 'agent', LABELS[act.kind]);
    case 'saved':
      return said(
        'record',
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

function toPageSession(session: Session): PageSession {
  const { latest } = session;
  const { id, task, host, state, branch, turns, files } = toHistoryEntry(latest);
  const conversation = turnsOf(session);
  // The state has only the latest files.
  const edits = conversation.flatMap(({ acts }) => acts.filter(({ kind }) => kind === 'edit'));
  return {
    id: shortId(id),
    title: task,
    host: findHost(host)?.title ?? host,
    state,
    branch: branch ?? undefined,
    lastAt: latest.lastAt,
    turnCount: turns,
    files: [...new Set([...files, ...edits.map(({ text }) => text)])],
    turns: conversation,
  };
}

/** The sessions that were last active within a period, the latest first. */
export function gatherSessions(project: Project, period: Period): { shown: PageSession[]; leftOut?: string } {
  const all = listRowsInReach(project, {});
  const rows = all.filter(({ lastAt }) => isWithin(period, lastAt));
  const shown: PageSession[] = [];
  let room = ROOM;
  for (const { row, lastAt } of rows) {
    if (room <= 0) {
      const rest = `\`view --until ${iso(lastAt)}\` has the ones before, and \`recall\` searches them all.`;
      return { shown, leftOut: `The page has the latest ${shown.length} of ${rows.length} sessions. ${rest}` };
    }
    const added = unlessBroken(project, () => toPageSession(openIndex(project).load(row)));
    shown.push(...added);
    room -= JSON.stringify(added).length;
  }
  const ofPeriod = `The page has ${rows.length} of ${all.length} sessions: those of the period that was asked for.`;
  return { shown, leftOut: rows.length < all.length ? ofPeriod : undefined };
}

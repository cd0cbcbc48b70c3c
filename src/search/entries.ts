import { KINDS } from '../briefing/labels.ts';
import { activeDecisions, decidedAt, isWithdrawnDecision, searchableText } from '../facts/decision.ts';
import { type Fact, isFact } from '../facts/fact.ts';
import { entriesByHand } from '../facts/hand-notes.ts';
import { listLastingRules } from '../facts/lasting-rules.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { sync } from '../journal/catch-up.ts';
import { parseBlock } from '../journal/checkpoint-block.ts';
import type { Session } from '../journal/session.ts';
import { type Act, readTurns } from '../journal/turns.ts';
import { loadSpecs } from '../specs/load.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import { tryStat } from '../system/files.ts';
import type { CommandContext } from '../work/caller.ts';
import { withoutOwnText } from '../work/own-text.ts';
import { callerSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';

/** Something that was said or done, with who and when. */
export interface SearchEntry {
  text: string;
  source: string;
  at: number;
  session?: string;
  /** The person said it, or it was saved on purpose. */
  deliberate?: boolean;
  /** A note or a command, which is never split into passages. */
  isItem?: boolean;
  workTree?: string;
  turn?: number;
  branch?: string;
  id?: string;
}

const SOURCES = {
  reply: 'the agent',
  report: "a subagent's report",
  plan: 'approved plan',
  title: "the host's title",
  recap: "the host's recap",
};

const named = (kind: keyof typeof KINDS): string => KINDS[kind].toLowerCase();

function actEntries(act: Act): Omit<SearchEntry, 'at'>[] {
  const { text } = act;
  switch (act.kind) {
    case 'person': {
      const about = act.about ? `${act.about} → ` : '';
      return [{ text: about + withoutOwnText(text), source: 'the person', deliberate: true }];
    }
    case 'copy':
      return [{ text, source: `the ${act.who}`, deliberate: act.who === 'person' }];
    case 'task':
    case 'edit':
      return [{ text, source: act.kind, isItem: true }];
    case 'command': {
      const output = act.output?.replaceAll('\n', ' | ') ?? '';
      const failure = act.outcome === 'failed' ? `${text.slice(0, 120)} → ${output}` : '';
      return [
        { text, source: 'command', isItem: true },
        { text: failure, source: 'failed command', isItem: true },
      ];
    }
    case 'summary':
      return parseBlock(text).map((item) => ({
        text: item.text,
        source: `${named(item.kind)} in the model's summary`,
        isItem: true,
      }));
    case 'saved': {
      const { what, byModel } = act;
      const isItem = what !== 'request' && what !== 'account';
      return [{ text, source: `saved ${isItem ? named(what) : what}`, isItem, deliberate: !byModel }];
    }
    case 'halt':
      return [];
    default:
      return [{ text, source: SOURCES[act.kind] }];
  }
}

export function sessionEntries(session: Session): SearchEntry[] {
  const place = { session: session.id, workTree: session.state.roots[0] };
  return readTurns(session).flatMap(({ number, acts }) =>
    acts.flatMap((act) =>
      actEntries(act)
        .filter(({ text }) => text)
        .map((entry) => ({ ...entry, ...place, turn: number, at: act.at, branch: act.branch })),
    ),
  );
}

/** The rules, decisions and specs. */
export function writtenEntries(project: Project, folder: string): SearchEntry[] {
  const decisions = allDecisions(project);
  const current = new Set(activeDecisions(decisions));
  return [
    ...listLastingRules(project).map(({ id, text, scope, at }) => ({
      id,
      text,
      source: `saved ${scope} rule`,
      at,
      deliberate: true,
    })),
    ...decisions
      .filter((decision) => !isWithdrawnDecision(decision))
      .map((decision) => ({
        id: decision.id,
        text: searchableText(decision).trim().replace(/\n+/g, ' — '),
        source: current.has(decision) ? 'pinned decision' : 'superseded decision',
        at: decidedAt(decision),
        deliberate: current.has(decision),
        workTree: project.root,
      })),
    ...loadSpecs(project, folder).flatMap(({ documents }) =>
      documents.map(({ path, text, bodyAt }) => ({
        text: project.redact(text.slice(bodyAt)),
        source: `spec ${path}`,
        at: tryStat(`${project.root}/${path}`)?.mtimeMs ?? 0,
        workTree: project.root,
      })),
    ),
  ];
}

/** The notes that no journal tells of: lines added by hand, and what a session saved that has expired since. */
export function looseEntries(project: Project): SearchEntry[] {
  const log = factLog(project);
  const isLoose = ({ source, session = '' }: Fact): boolean =>
    source !== 'saved' || !openIndex(project).find(session)?.size;
  const unsaved = entriesByHand(project, readSessionFile(project, true)?.added ?? []).filter(isFact);
  return [...log.facts('"scope":"work"'), ...unsaved]
    .filter((fact) => isLoose(fact) && (fact.session ? !log.hides(fact) : log.stands(fact)))
    .map(({ text, at, kind, source }) => ({
      text,
      at,
      source: source === 'hand' ? 'added by hand' : `saved ${named(kind)}`,
      isItem: true,
      deliberate: true,
    }));
}

/** Each session of the repository, and the caller's, one in memory at a time. Logs of those that never closed are read on first. */
export function* eachSyncedSession(context: CommandContext): Generator<Session> {
  const { project } = context;
  const { deadline } = project;
  const own = callerSession(context, 'read');
  if (own && !own.isStored) yield own;
  const index = openIndex(project);
  for (const row of index.sessions.filter(({ size }) => size))
    yield* unlessBroken(project, () => (row.ended ? index.load(row) : sync(index.sessionOf(row).load(), deadline)));
}

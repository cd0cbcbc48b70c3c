import { resolve } from 'node:path';
import { isAmong } from '../briefing/files.ts';
import { isOwnCommand } from '../checks/outcome.ts';
import { decisionToFact } from '../facts/decision.ts';
import type { Entry } from '../facts/fact.ts';
import { isFact, mapEntryText } from '../facts/fact.ts';
import { itemId, itemKey } from '../facts/ids.ts';
import { ruleFacts } from '../facts/lasting-rules.ts';
import type { FactLog } from '../facts/log.ts';
import { toDecision } from '../facts/pinned.ts';
import type { IsWithdrawn } from '../facts/withdrawals.ts';
import { idAsText, withdrawalHash } from '../facts/withdrawals.ts';
import type { EventOf, SessionEvent } from '../journal/events.ts';
import type { Session } from '../journal/session.ts';
import { mapText } from '../journal/text-fields.ts';
import { readErased } from '../store/erased.ts';
import { isImported } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { factLog, openStore, readWithdrawals } from '../store/store.ts';
import { tryLstat } from '../system/files.ts';
import { fromRoot } from '../work/drift.ts';
import { workState } from '../work/pieces.ts';
import type { SnapshotManifest, SnapshotSession } from './snapshot.ts';

// What leaves this machine in a snapshot: nothing that was withdrawn, and nothing that is the user's and not the repository's.

function outgoingEntry(log: FactLog, entry: Entry): Entry[] {
  if (isFact(entry)) {
    // Another machine's notes go with its sessions, which are its own to send.
    if (log.hides(entry) || (entry.machine && entry.scope === 'work')) return [];
    const decision = toDecision(log, entry);
    return [{ ...(decision ? decisionToFact(decision, entry.key) : entry), machine: undefined }];
  }
  const { logs: _logs, began: _began, machine: _machine, text, tree, isLocal, ...sent } = entry;
  if (isLocal || sent.reason === 'erased' || sent.reason === 'recovered') return [];
  return [
    { ...sent, tree: sent.reason === 'done' ? tree : undefined, hashes: text ? [withdrawalHash(text)] : sent.hashes },
  ];
}

export function outgoingManifest(project: Project): SnapshotManifest {
  const log = factLog(project);
  return {
    facts: log
      .all()
      .flatMap((entry) => outgoingEntry(log, entry))
      .map((entry) => mapEntryText(entry, project.redact)),
    erased: readErased()
      .filter(({ repository }) => repository === project.repositoryKey)
      .map((erased) => ({ ...erased, repository: undefined })),
  };
}

/** Also hides the user's own rules where a model repeated them. What the person said in a session is its own. */
function matchPrivate(project: Project): IsWithdrawn {
  const isWithdrawn = readWithdrawals(project);
  const rules = ruleFacts(openStore(project).userFacts, 'user');
  const keys = new Set(rules.flatMap(({ text }) => [text, idAsText(itemId(text))]).map(itemKey));
  return keys.size ? (text, saying) => isWithdrawn(text, saying) || (!saying && keys.has(itemKey(text))) : isWithdrawn;
}

function outgoingEvents(session: Session): SessionEvent[] {
  const events = [...session.events(matchPrivate(session.project))];
  // Our own commands repeat what they saved or withdrew.
  const stays = ({ tool, text }: EventOf<'call'>): boolean => !text || (tool === 'command' && isOwnCommand(text));
  const calls = new Set(events.flatMap((event) => (event.type === 'call' && stays(event) ? [event.id] : [])));
  return events.flatMap((event): SessionEvent[] => {
    if (event.type === 'pulled' || ((event.type === 'call' || event.type === 'result') && calls.has(event.id)))
      return [];
    // It names a log and a process of this machine.
    if (event.type === 'open') return event.branch ? [{ type: 'branch', at: event.at, name: event.branch }] : [];
    // Saved notes travel as facts.
    if (event.type === 'copy')
      return [{ ...event, notes: event.notes.filter(({ source }) => source === 'summary' || source === 'task') }];
    if (event.type !== 'save' || event.byModel) return [event];
    return [{ ...event, items: [], done: undefined, noted: event.noted || event.items.length > 0 }];
  });
}

export function outgoingSession(session: Session): SnapshotSession {
  const { project, folder } = session;
  const { source, roots, headless, files, earlierFiles, folder: start } = workState(project, session);
  const changes = folder === project.memory ? (project.git.changes() ?? []) : [];
  const dirty = changes.map(({ path }) => ({ path: fromRoot(project, path) }));
  // Git names an untracked folder whole, which need not have a file that was edited on another machine.
  const named = dirty.filter(({ path }) => !path.endsWith('/'));
  const isDirty = (path: string): boolean =>
    isAmong(path, named) || (isAmong(path, dirty) && Boolean(tryLstat(resolve(project.root, path))));
  const edited = [...new Set([...files.map(({ path }) => path).reverse(), ...earlierFiles])];
  return {
    source,
    roots,
    folder: start,
    headless,
    imported: isImported(session),
    uncommitted: edited.filter(isDirty).slice(0, 200).map(project.redact),
    events: outgoingEvents(session).map((event) => mapText(event, (text) => project.redact(text))),
  };
}

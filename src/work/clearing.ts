import { type Fact, type Retraction, retraction } from '../facts/fact.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { refreshSessionFile, refreshSessionFiles } from '../facts/session-md.ts';
import { nothingWithdrawn } from '../facts/withdrawals.ts';
import { BOOTSTRAP, RECEIPT, REQUEST, readRequest } from '../handoff/request.ts';
import { rewriteTargets } from '../handoff/target-files.ts';
import { emptyOurLogCopies, listHostLogs, statLog } from '../journal/host-logs.ts';
import { Session } from '../journal/session.ts';
import type { MapText } from '../journal/text-fields.ts';
import { mapText } from '../journal/text-fields.ts';
import { Folder } from '../store/folder.ts';
import type { StoredFile } from '../store/layout.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { isOwnSession, listSiblings } from '../store/places.ts';
import type { Project } from '../store/project.ts';
import { knownProjects } from '../store/projects.ts';
import { removeScratch } from '../store/scratch.ts';
import { factLog, openStore } from '../store/store.ts';
import { memoryOf, removeFiles } from '../store/stored-files.ts';
import { tryStat } from '../system/files.ts';
import { userFolder } from '../system/user-folders.ts';
import { splitSentences } from '../text/sentences.ts';
import { contentWords, normalize } from '../text/words.ts';
import { listPieces, type Piece } from './pieces.ts';
import { blankCleared, removeSessions } from './removal.ts';
import type { Row } from './session-index.ts';
import { openIndex } from './session-index.ts';
import { splitMemberId } from './state.ts';

// `clear`: the retraction comes first, since it is what keeps the hosts' logs and other machines from bringing anything back.

interface Cleared {
  /** For each session, the size of its host's log. */
  logs: Record<string, number>;
  isMeant(fact: Fact): boolean;
  more: Partial<Retraction>;
}

/** The session that saved a fact, or whose words a learned rule quotes. */
const sessionOf = ({ session = '', told }: Fact): string => told?.in ?? splitMemberId(session).id;

function clearWith(project: Project, { logs, isMeant, more }: Cleared): void {
  const log = factLog(project);
  const ids = Object.keys(logs);
  const pulled = new Set(openIndex(project).rows.flatMap(({ id, machine }) => (machine ? [id] : [])));
  const facts = [...log.facts(''), ...log.tellings()].filter(isMeant);
  // Clearing the copy of another machine's session leaves that machine's own alone.
  const isTheirs = (fact: Fact): boolean => (fact.scope === 'work' || Boolean(fact.told)) && fact.machine !== undefined;
  const theirs = [...ids.filter((id) => pulled.has(id)), ...facts.filter(isTheirs).map(({ key }) => key)];
  const ours = [...ids, ...facts.map(({ key }) => key)].filter((name) => !theirs.includes(name));
  const retractions = [
    retraction('cleared', ours, { logs, ...more }),
    ...(theirs.length ? [retraction('cleared', theirs, { isLocal: true })] : []),
  ];
  log.add(retractions);
  for (const each of retractions) blankCleared(project, each);
  removeSessions(project, ids);
  removeScratch(openStore(project).folder, 'all');
  removeScratch(new Folder(userFolder()), 'ended');
}

const removeRollover = (tree: Project): void =>
  removeFiles(memoryOf(tree), ({ name }) => [REQUEST, RECEIPT, BOOTSTRAP].includes(name));

/** A test for texts that were taken from these sessions, as a target's items are. */
function matchQuoted(sessions: Session[]): (text: string) => boolean {
  const texts: string[] = [];
  const collect: MapText = (text) => texts[texts.push(text) - 1] ?? text;
  for (const session of sessions) for (const event of session.events(nothingWithdrawn)) mapText(event, collect);
  const said = ` ${normalize(texts.join('\n'))} `;
  const isSaid = (part: string): boolean => contentWords(part).length > 1 && said.includes(` ${normalize(part)} `);
  return (text) => text.split('…').some((part) => splitSentences(part).some(isSaid));
}

/** Takes what quotes these sessions out of the handoffs in all work trees. Returns a test for the notes that came from those. */
function clearHandoffs(project: Project, sessions: () => Session[], ids: string[]): (fact: Fact) => boolean {
  let test: ((text: string) => boolean) | undefined;
  const isQuoted = (text: string): boolean => {
    test ??= matchQuoted(sessions());
    return test(text);
  };
  for (const tree of [project, ...listSiblings(project)]) {
    const source = readRequest(tree)?.source_thread_id;
    const isSamePiece = (piece: Piece): boolean =>
      [source, ...ids].filter((id) => piece.sessions.includes(id ?? '')).length > 1;
    if (
      source &&
      (ids.includes(source) ||
        listPieces(project).some((piece) => piece.sessions.includes(source) && isSamePiece(piece)))
    )
      removeRollover(tree);
    rewriteTargets(tree, (text) => (isQuoted(text) ? '' : text));
  }
  return (fact) => fact.source === 'target' && isQuoted(fact.text);
}

/** Drops one session, wherever in the repository it is stored, with what it saved. */
export function clearSession(project: Project, session: Session): void {
  const { id, state } = session;
  const began = [...session.storedEvents()].find(({ type }) => type === 'person')?.at;
  const isFromHandoff = clearHandoffs(project, () => [session], [id]);
  emptyOurLogCopies(session.project, id);
  clearWith(project, {
    logs: { [id]: statLog(state)?.end ?? 0 },
    isMeant: (fact) => sessionOf(fact) === id || isFromHandoff(fact),
    more: { began },
  });
  refreshSessionFiles(project);
}

/** Drops a work tree's sessions and those of removed ones, and with `all` the repository's rules and decisions. Returns how many. */
export function clearWorkTree(project: Project, all: boolean): number {
  const { memory } = project;
  const siblings = listSiblings(project);
  const index = openIndex(project);
  const isOthers = ({ place, root }: Row): boolean => siblings.some((tree) => tree.root === (place.root ?? root));
  const rows = index.sessions.filter((row) => !isOthers(row));
  // Loading refuses a newer store before anything is removed.
  const stored = [
    ...rows.map((row) => index.load(row)),
    ...memory
      .list('sessions')
      .filter((id) => !index.find(id) && isOwnSession(project, id))
      .map((id) => new Session(project, id, 'read').load()),
  ];
  const file = readSessionFile(project, true);
  emptyOurLogCopies(project);
  const known = [
    ...stored.map(({ state }) => state),
    ...listOpenSessions(project.root),
    ...Array.from(listHostLogs(project), ({ entry }) => entry),
  ];
  const sizes = known.map((each) => [each.id, statLog(each)?.end ?? 0] as const).sort((a, b) => a[1] - b[1]);
  const logs = Object.fromEntries(sizes);
  const isFromHandoff = clearHandoffs(project, () => stored, Object.keys(logs));
  const others = new Set(index.sessions.filter(isOthers).map(({ id }) => id));
  const isThisTrees = (fact: Fact): boolean =>
    sessionOf(fact) ? !others.has(sessionOf(fact)) : !siblings.some(({ tree }) => tree === fact.tree);
  clearWith(project, {
    logs: Object.fromEntries(sizes.filter(([id]) => !others.has(id))),
    isMeant: (fact) =>
      fact.scope === 'work'
        ? isThisTrees(fact) || isFromHandoff(fact)
        : all || (Boolean(fact.told) && isThisTrees(fact)),
    more: { tree: project.tree },
  });

  const isHistory = ({ role }: StoredFile): boolean => role !== 'record';
  removeFiles(memoryOf(project), isHistory);
  for (const { root, repository, own } of [...knownProjects(), { ...project, repository: project.repositoryKey }]) {
    if (repository !== project.repositoryKey || (root !== project.root && tryStat(root))) continue;
    removeFiles({ area: 'project', folder: own }, isHistory);
    if (root !== project.root) own.remove('memory');
  }
  if (file?.shown) memory.remove(file.name);
  const kept = memory
    .list()
    .filter((name) => name.startsWith('earlier-notes-') || (file?.foreign && name === file.name));
  for (const name of kept)
    project.warn(`${memory.pathOf(name)} stays, since it has notes that we did not write. It may quote a session too.`);
  for (const tree of siblings) if (tree.memory.has('.')) refreshSessionFile(tree);
  return rows.filter(({ size }) => size).length;
}

import { activeDecisions } from '../facts/decision.ts';
import { otherNotes, readSessionFile } from '../facts/session-file.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import { findHost } from '../hosts/registry.ts';
import type { Session } from '../journal/session.ts';
import { sessionStatus } from '../journal/status.ts';
import { gatherRules } from '../learning/gather.ts';
import { findActiveSpec } from '../specs/active.ts';
import { type Listing, readCatalogue } from '../specs/catalogue.ts';
import { specsIn } from '../specs/load.ts';
import { entriesOf, openSteps } from '../specs/spec.ts';
import type { Project } from '../store/project.ts';
import type { CommandContext } from '../work/caller.ts';
import { driftSince, fromRoot } from '../work/drift.ts';
import type { SessionList } from '../work/latest.ts';
import { listSessions } from '../work/latest.ts';
import { describePiece, showNames } from '../work/names.ts';
import { readNews, withTold } from '../work/news.ts';
import { findPiece, isWorkBranch, listPieces, type Piece, workState } from '../work/pieces.ts';
import { listOpenPieces, readStanding, standingOf } from '../work/standing.ts';
import { memberId, type State } from '../work/state.ts';
import { describeCollisions, readFetchTime, readGitStanding } from './gather-standing.ts';
import type { HostSummary } from './host-summary.ts';
import type { BriefingInput, GitFacts, SpecDetail } from './input.ts';

const MOST_ENTRIES = 40;

export interface BriefingRequest {
  /** The session to tell of, if there is one. */
  session?: Session;
  /** The session that will read it. */
  readerId?: string;
  /** The name of the reader's host. */
  readerHost?: string;
  /** The reader asked for this very session. */
  isNamed?: boolean;
  afterCompaction?: boolean;
  summary?: HostSummary;
  /** The reader's start folder, from the root. */
  folder: string;
  others?: SessionList;
}

/** Git takes a branch that was squashed or rebased for unmerged. */
const listUnmerged = (project: Project): GitFacts['unmerged'] =>
  project.git
    .unmergedBranches()
    .filter(({ name }) => !isWorkBranch(project, name) || readStanding(project, { branch: name })?.merged !== 'yes');

function readGitFacts(
  project: Project,
  { session, afterCompaction }: BriefingRequest,
  piece?: Piece,
): GitFacts | undefined {
  const { git, repository, redact } = project;
  if (!repository) return undefined;

  const clean = <T extends { subject: string }>(entry: T): T => ({ ...entry, subject: redact(entry.subject) });
  // After a compaction the host gives the latest commits itself.
  const commits = afterCompaction ? [] : (git.commits(5)?.map(clean) ?? []);
  const unmerged = session ? [] : listUnmerged(project).map((other) => clean({ ...other, name: redact(other.name) }));
  // Status comes last: in a huge tree it is the one that may time out.
  const changes = git.changes()?.map(({ code, path }) => ({ code, path: redact(fromRoot(project, path)) }));
  const { branch, head } = project.position();
  const standing = { ...readGitStanding(project, piece), tracking: git.status().tracking };
  const position = { branch, isDetached: !branch && head !== undefined, operation: git.operation() };
  return { ...position, ...standing, fetchedAt: readFetchTime(project, standing), commits, unmerged, changes };
}

function readSpecDetail(project: Project, listing: Listing): SpecDetail | undefined {
  const [spec] = specsIn(project, listing.paths);
  const clean = (entries: string[]): string[] =>
    entries.map((entry, i) => (i < MOST_ENTRIES ? project.redact(entry) : ''));
  return (
    spec && {
      ...listing,
      requirements: clean(entriesOf(spec, 'requirement')),
      decisions: clean(entriesOf(spec, 'decision')),
      steps: clean(openSteps(spec).map(({ text }) => text)),
      questions: clean(entriesOf(spec, 'question')),
    }
  );
}

/** Specs under way before drafts, and recently changed ones first. A file with no status and no steps is reference. */
function byUrgency(specs: Listing[]): Listing[] {
  const weigh = ({ status, done }: Listing): number => (status === 'other' ? 0 : 2) + (done ? 1 : 0);
  return specs
    .filter(({ statusText, total }) => statusText !== null || total > 0)
    .sort((a, b) => weigh(b) - weigh(a) || b.changedAt - a.changedAt);
}

/** Work with something left to do gets a line before a branch that only waits, and that before a merged one with loose ends. */
function restOf(piece: Piece): number {
  const { pending, leftToDo, committed } = piece.summary;
  return standingOf(piece)?.merged === 'yes' ? 2 : Number(!pending && !leftToDo && committed);
}

/** A briefing's input with nothing of any project in it. */
export const bareInput = (state: State, budget: number): BriefingInput => ({
  form: 'long',
  afterCompaction: false,
  now: Date.now(),
  budget,
  measure: (text) => text.length,
  command: 'session-continuity',
  state,
  hostTitle: findHost(state.source)?.title,
  hostKeeps: findHost(state.source)?.keepsAtCompaction,
  unread: 0,
  rules: [],
  learned: [],
  hostNotes: [],
  decisions: [],
  specs: [],
  running: [],
  earlier: [],
  otherWork: [],
  moreWork: 0,
  collisions: [],
  otherNotes: [],
});

/** Everything that a full briefing tells: the session, if there is one, and the project as it is now. */
export function collectBriefingInput(project: Project, request: BriefingRequest): BriefingInput {
  const { session, readerId, afterCompaction = false, folder } = request;
  const { running } = request.others ?? listSessions(project, readerId);
  const file = readSessionFile(project, true);
  const state = workState(session?.project ?? project, session, file?.added, request.isNamed);
  const specs = readCatalogue(project, state.folder || folder, project.isInHook);
  const active = findActiveSpec(specs, state);
  const status = session && (session.id === readerId ? 'own' : sessionStatus(state));
  const isOther = ({ id }: { id: string }): boolean => id !== state.id && !state.ancestors.includes(id);
  const { window } = project.settings;
  const isOtherPiece = (piece: Piece): boolean =>
    // Work in another terminal here has a line of its own.
    !piece.has(memberId(state)) && !running.some(({ id }) => id === piece.head.id) && piece.head.id !== readerId;
  const own = session && findPiece(project, memberId(state));
  const git = readGitFacts(project, request, own);
  const news = readNews(own, project.root);
  const open = listOpenPieces(project)
    .filter(isOtherPiece)
    .sort((a, b) => restOf(a) - restOf(b));
  const names = showNames(own ? [own, ...open] : open, window + (own ? 1 : 0));
  const name = own && names.shift();
  const { branch } = project.position();
  const isPast = (piece: Piece): boolean =>
    piece.head.real && piece.head.place.root === project.root && piece.branch === branch && !open.includes(piece);
  const mostEarlier = status === 'own' ? 0 : Math.max(0, window - (session ? 1 : 0) - open.length);
  const [workTree = project.root] = state.roots;
  const isHere = !session || session.folder === project.memory;
  return {
    ...bareInput(state, project.settings.budget),
    status,
    unread: session?.unread ?? 0,
    afterCompaction,
    summary: request.summary,
    name,
    leftToDo: own?.summary.leftToDo,
    collisions: describeCollisions(news.collisions),
    told: withTold([], news),
    otherWork: open.slice(0, window).map((piece, i) => describePiece(piece, names[i] ?? '', project)),
    moreWork: Math.max(0, open.length - window),
    workTree: workTree === project.root || isHere ? undefined : workTree,
    drift: status && isHere && status !== 'own' && status !== 'running' ? driftSince(project, state) : undefined,
    ...gatherRules(project, request.readerHost),
    decisions: activeDecisions(allDecisions(project)),
    activeSpec: active && readSpecDetail(project, active),
    specs: byUrgency(specs.filter((spec) => spec !== active)),
    running: running.filter(isOther),
    earlier: listPieces(project)
      .filter((piece) => isPast(piece) && isOtherPiece(piece))
      .slice(0, mostEarlier)
      .map(({ head, summary }) => ({ ...head, ...summary })),
    otherNotes: otherNotes(project, file),
    git,
  };
}

/** The same, for the caller of a command. */
export const briefingInputFor = (
  { project, caller, folder, command, footer, named }: CommandContext,
  session: Session | undefined,
): BriefingInput => ({
  ...collectBriefingInput(project, {
    session,
    readerId: caller?.id,
    readerHost: caller?.host.name,
    folder,
    isNamed: session !== undefined && named !== undefined && session.id.startsWith(named),
  }),
  command,
  footer,
});

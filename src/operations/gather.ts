import { relative } from 'node:path';
import type { BriefingInput, GitFacts, SpecDetail, Standing } from '../briefing/input.ts';
import { standing } from '../decisions/decision.ts';
import { allDecisions } from '../decisions/shared.ts';
import { emptyState, type State } from '../session/state.ts';
import { catalogueOf, type Listing } from '../specs/catalogue.ts';
import { specInHand } from '../specs/in-hand.ts';
import { specsIn } from '../specs/load.ts';
import { entriesOf, openSteps } from '../specs/spec.ts';
import type { Project } from '../store/project.ts';
import { otherNotes, readSessionFile } from '../store/session-file.ts';
import { withSlashes } from '../system/files.ts';
import { isAlive } from '../system/processes.ts';
import { driftSince } from './drift.ts';
import type { Neighbours } from './predecessor.ts';
import { viewOf, viewOfCard } from './view.ts';

const MOST_ENTRIES = 40;

export interface Subject {
  state: State;
  unread: number;
  /** The reader is this very session. */
  isOwn: boolean;
  afterCompaction?: boolean;
}

export function standingOf({ ended, process, source, turnStatus, checkpointAt }: State): Standing {
  if (ended) return 'closed';
  const alive = isAlive(process);
  // Codex's shared server reports a session's end a minute after its terminal has closed.
  if (alive === false && source === 'codex' && turnStatus === 'done') return 'left';
  // No hook of ours saw this session, so a missing end says nothing.
  if (alive === undefined && !checkpointAt && turnStatus === 'done') return 'logged';
  return alive === undefined ? 'unclosed' : alive ? 'running' : 'crashed';
}

function gitFactsOf(project: Project, subject: Subject | undefined): GitFacts | undefined {
  const { git, repository, redact } = project;
  if (!repository) return undefined;
  const prefix = repository.top === project.root ? '' : `${withSlashes(relative(repository.top, project.root))}/`;
  const clean = <T extends { subject: string }>(entry: T): T => ({ ...entry, subject: redact(entry.subject) });
  // After a compaction the host gives the latest commits itself.
  const commits = subject?.afterCompaction ? [] : (git.commits(5)?.map(clean) ?? []);
  const unmerged = subject ? [] : git.unmergedBranches().map((other) => clean({ ...other, name: redact(other.name) }));
  // Status comes last: in a huge tree it is the one that may time out.
  const changes = git.changes()?.map(({ code, path }) => ({ code, path: redact(path.slice(prefix.length)) }));
  return { branch: project.position().branch, commits, unmerged, changes };
}

function detailOf(project: Project, listing: Listing): SpecDetail | undefined {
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

/** A briefing's input with nothing of any project in it. */
export const bareInput = (state: State, budget: number): BriefingInput => ({
  form: 'full',
  afterCompaction: false,
  now: Date.now(),
  budget,
  measure: (text) => text.length,
  command: 'session-continuity',
  state,
  unread: 0,
  decisions: [],
  specs: [],
  running: [],
  earlier: [],
  otherNotes: [],
});

/** Everything that a full briefing tells: the session, if there is one, and the project as it is now. */
export function gather(
  project: Project,
  subject: Subject | undefined,
  { settled, running }: Neighbours,
  folder: string,
  isHook = false,
): BriefingInput {
  const file = readSessionFile(project, true);
  const state = viewOf(project, subject?.state ?? emptyState(''), file?.added);
  const specs = catalogueOf(project, subject?.state.folder || folder, isHook);
  const inHand = specInHand(specs, state);
  const isOther = ({ id }: { id: string }): boolean => id !== state.id && !state.ancestors.includes(id);
  const hasDrifted = subject && !subject.isOwn && standingOf(state) !== 'running';
  return {
    ...bareInput(state, project.settings.budget),
    standing: subject && (subject.isOwn ? 'own' : standingOf(state)),
    unread: subject?.unread ?? 0,
    afterCompaction: subject?.afterCompaction ?? false,
    drift: hasDrifted ? driftSince(project, state) : undefined,
    decisions: standing(allDecisions(project)),
    specInHand: inHand && detailOf(project, inHand),
    specs: byUrgency(specs.filter((spec) => spec !== inHand)),
    running: running.filter(isOther),
    earlier: subject?.isOwn
      ? []
      : settled
          .filter(isOther)
          .slice(0, Math.max(0, project.settings.window - (subject ? 1 : 0)))
          .map((card) => viewOfCard(project, card)),
    otherNotes: otherNotes(project, file),
    git: gitFactsOf(project, subject),
  };
}

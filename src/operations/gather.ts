import { join, relative } from 'node:path';
import type { BriefingInput, GitFacts, SpecDetail, Standing } from '../briefing/input.ts';
import { standing } from '../decisions/decision.ts';
import { allDecisions } from '../decisions/shared.ts';
import { positionOf } from '../git/repository.ts';
import { emptyState, type State } from '../session/state.ts';
import { loadSpecs, specInHand } from '../specs/load.ts';
import { entriesOf, openSteps, type Spec, type SpecSummary, summarize } from '../specs/spec.ts';
import type { Project } from '../store/project.ts';
import { otherNotes, readSessionFile } from '../store/session-file.ts';
import { statOf, withSlashes } from '../system/files.ts';
import { isAlive } from '../system/processes.ts';
import { driftSince } from './drift.ts';
import type { Neighbours } from './predecessor.ts';
import { viewOf, viewOfCard } from './view.ts';

const MOST_ENTRIES = 40;
const MOST_SPECS_SHOWN = 40;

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
  const unmerged = subject ? [] : git.unmergedBranches().map(clean);
  // Status comes last: in a huge tree it is the one that may time out.
  const changes = git.changes()?.map(({ code, path }) => ({ code, path: path.slice(prefix.length) }));
  return { branch: positionOf(repository).branch, commits, unmerged, changes };
}

function cleanSummary({ redact }: Project, summary: SpecSummary): SpecSummary {
  return {
    ...summary,
    title: redact(summary.title),
    next: summary.next && redact(summary.next),
    statusText: summary.statusText && redact(summary.statusText),
  };
}

function detailOf(project: Project, spec: Spec): SpecDetail {
  const clean = (entries: string[]): string[] =>
    entries.map((entry, i) => (i < MOST_ENTRIES ? project.redact(entry) : ''));
  return {
    ...cleanSummary(project, summarize(spec)),
    requirements: clean(entriesOf(spec, 'requirement')),
    decisions: clean(entriesOf(spec, 'decision')),
    steps: clean(openSteps(spec).map(({ text }) => text)),
    questions: clean(entriesOf(spec, 'question')),
  };
}

/** Specs under way before drafts, and recently changed ones first. A file with no status and no steps is reference. */
function activeSpecs(project: Project, specs: Spec[]): SpecSummary[] {
  const weigh = ({ status, done }: SpecSummary): number => (status === 'other' ? 0 : 2) + (done ? 1 : 0);
  return specs
    .map(summarize)
    .filter(({ status, statusText, total }) => status !== 'COMPLETE' && (statusText !== null || total > 0))
    .map((spec) => ({ spec, at: statOf(join(project.root, spec.path))?.mtimeMs ?? 0 }))
    .sort((a, b) => weigh(b.spec) - weigh(a.spec) || b.at - a.at)
    .map(({ spec }, i) => (i < MOST_SPECS_SHOWN ? cleanSummary(project, spec) : spec));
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
): BriefingInput {
  const file = readSessionFile(project, true);
  const state = viewOf(project, subject?.state ?? emptyState(''), file?.added);
  const specs = loadSpecs(project, subject?.state.folder || folder);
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
    specs: activeSpecs(
      project,
      specs.filter((spec) => spec !== inHand),
    ),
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

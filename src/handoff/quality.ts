import { contentWords } from '../text/words.ts';
import { isBare } from '../work/answers.ts';
import { sessionTitle } from '../work/requests.ts';
import { listNextSteps, noteTexts, openTasks, type State } from '../work/state.ts';

export interface Handoff {
  phase?: string;
  nextSteps: string[];
  files: string[];
  decisions: string[];
  completed: number;
  branch?: string;
}

export interface Quality {
  completeness_score: number;
  missing_elements: string[];
  warnings: string[];
  suggestions: string[];
}

const VAGUE = new Set(
  contentWords('fix finish work working stuff things rest more bugs tbd todo misc later remaining task'),
);
const isConcrete = (step: string): boolean =>
  !isBare(step) && contentWords(step).filter((word) => !VAGUE.has(word)).length >= 2;
const GIVES_REASON =
  /\b(?:because|since|so|for|to avoid|due to|instead|rather than|otherwise|weil|parce que|porque)\b|[—:(]| - |因为|所以|ので|ため|때문|потому/i;
const hasReason = (decision: string): boolean => GIVES_REASON.test(decision);

/** Scores, out of 100, what a successor needs in order to carry on. */
export function scoreHandoff(handoff: Handoff): Quality {
  const filled = (texts: string[]): string[] => texts.filter((text) => text.trim());
  const [steps, decisions] = [filled(handoff.nextSteps), filled(handoff.decisions)];
  const parts = [
    { name: 'next_steps', points: 10, has: steps.length > 0, advice: 'Say what to do next.' },
    {
      name: 'phase',
      points: 15,
      has: Boolean(handoff.phase?.trim()),
      advice: 'Say what the work is and how far it has come.',
    },
    {
      name: 'active_files',
      points: 15,
      has: filled(handoff.files).length > 0,
      advice: 'Name the files being changed.',
    },
    {
      name: 'decisions_made',
      points: 12,
      has: decisions.length > 0,
      advice: 'Record the choices made, each with its reason.',
    },
    { name: 'completed_operations', points: 10, has: handoff.completed > 0, advice: 'Say what is already done.' },
    { name: 'git_branch', points: 10, has: Boolean(handoff.branch?.trim()), advice: 'Name the branch.' },
  ];
  const refinements = [
    {
      points: 20,
      applies: steps.length > 0,
      has: isConcrete(steps[0] ?? ''),
      warning: 'The first next step is too vague to act on: name a file, a command or a behaviour.',
    },
    {
      points: 8,
      applies: decisions.length > 0,
      has: decisions.filter(hasReason).length * 2 >= decisions.length,
      warning: 'Most decisions have no reason, so a successor may undo them.',
    },
  ];
  const missing = parts.filter(({ has }) => !has);
  return {
    completeness_score: [...parts, ...refinements.filter(({ applies }) => applies)].reduce(
      (sum, { has, points }) => sum + (has ? points : 0),
      0,
    ),
    missing_elements: missing.map(({ name }) => name),
    warnings: refinements.filter(({ applies, has }) => applies && !has).map(({ warning }) => warning),
    suggestions: missing.map(({ advice }) => advice),
  };
}

export const handoffOf = (state: State, pinned: string[]): Handoff => ({
  phase: state.lastAt ? sessionTitle(state) : undefined,
  nextSteps: listNextSteps(state),
  files: [...state.files.map(({ path }) => path), ...noteTexts(state, 'file')],
  decisions: [...pinned, ...noteTexts(state, 'decision')],
  completed:
    state.commits.length +
    state.passes.length +
    state.tasks.length -
    openTasks(state).length +
    (state.lastReply ? 1 : 0),
  branch: state.branch,
});

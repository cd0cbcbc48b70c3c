import { isFailedCheck, stepsOfRun, suspects } from '../checks/failures.ts';
import { isCheck, parseCommand } from '../checks/steps.ts';
import type { FailedRun, Run } from '../journal/records.ts';
import { count } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import { relativePath } from '../work/files.ts';
import type { State } from '../work/state.ts';
import { turnAt } from '../work/turns.ts';
import type { BriefingInput } from './input.ts';
import { turnOf } from './labels.ts';
import type { Section } from './section.ts';
import { listSection } from './section.ts';

const RUNNERS = { subagent: ' by a subagent', person: ' by the person' };

/** A command as it would be typed from the project's root, without what only trimmed its output. */
export function commandLine(
  state: State,
  { command, dir, by }: Pick<Run, 'command' | 'dir' | 'by'>,
  limit: number,
): string {
  if (by === 'hook') return "The project's Stop hook";
  const local = state.roots.reduce(
    (text, root) => text.replace(`cd ${root} && `, '').replaceAll(`${root}/`, ''),
    command,
  );
  const lines = local.replace(/ 2>&1| \| (?:head|tail)\b[^|;&]*$/g, '').split('\n');
  // A script sets things up first, so its last check says most about it.
  const at = Math.max(
    0,
    lines.findLastIndex((line) => parseCommand(line, '.').some(isCheck)),
  );
  const shown = `${at ? '… ' : ''}${lines[at]}${at < lines.length - 1 ? ' …' : ''}`;
  const place = dir === '.' || command.startsWith('cd ') ? '' : ` in ${inline(relativePath(state.roots, dir), 80)}`;
  return `\`${inline(shown, limit)}\`${place}${by ? `, run${RUNNERS[by]},` : ''}`;
}

const editsAfter = (state: State, run: Run): number => state.files.filter((file) => file.at > run.at).length;

/** Why a failure may no longer hold. Nothing if all that we know says that it does. */
function findDoubt(state: State, failure: FailedRun): string | undefined {
  const edits = editsAfter(state, failure);
  const edited = edits ? `${count(edits, 'file')} edited since` : '';
  if (failure.rerun) return `${edited && `${edited}; `}run again, result unknown`;
  const kinds = suspects(state, failure).map(({ kind }) => kind);
  const isAlike = (pass: Run): boolean =>
    failure.by === 'hook' || stepsOfRun(state, pass).some(({ kind }) => kinds.includes(kind));
  if (edits && state.passes.some((pass) => pass.at > failure.at && isAlike(pass)))
    return `${edited}, and a similar check has passed, so its present result is unknown`;
  return edits ? `${edited}, not rerun` : undefined;
}

export function failureLine(state: State, failure: FailedRun, limit: number): string {
  const doubt = findDoubt(state, failure);
  const local = state.roots.reduce((text, root) => text.replaceAll(`${root}/`, ''), failure.output);
  const output = local ? `: ${quote(local.replaceAll('\n', ' | '), Math.max(200, limit / 2))}` : '';
  return `${commandLine(state, failure, 160)} failed (${turnOf(failure)}${doubt ? `; ${doubt}` : ''})${output}`;
}

const isStillFailing = (state: State, failure: FailedRun): boolean =>
  isFailedCheck(state, failure) && !findDoubt(state, failure);

/** Checks that failed, with nothing since that could have changed that. */
export function failingSection(input: BriefingInput): Section {
  const { state } = input;
  const failing = state.failures.filter((failure) => isStillFailing(state, failure)).reverse();
  return listSection(input, {
    title: 'Still failing',
    lines: (limit) => failing.map((failure) => failureLine(state, failure, limit)),
    rest: 'recall failed',
  });
}

export function checksSection(input: BriefingInput): Section {
  const { state } = input;
  const doubtful = state.failures.filter((failure) => !isStillFailing(state, failure) && failure.output).reverse();
  const pass = state.passes.at(-1);
  const edits = pass ? editsAfter(state, pass) : 0;
  const since = edits ? `${count(edits, 'file')} edited after it` : 'no edits after it';
  const passed = pass ? [`Last passing check: ${commandLine(state, pass, 120)} (t${pass.turn}); ${since}.`] : [];
  const running = state.background
    .filter(({ hasEnded, tool, at }) => !hasEnded && tool === 'command' && turnAt(state, at) >= state.turn - 1)
    .slice(-3)
    .map(
      (call) =>
        `${commandLine(state, { ...call, command: call.text }, 120)} was started in the background; its result is unknown.`,
    );
  return listSection(input, {
    title: 'Checks and commands',
    lines: (limit) => [...doubtful.map((failure) => failureLine(state, failure, limit)), ...running, ...passed],
    rest: 'recall failed',
  });
}

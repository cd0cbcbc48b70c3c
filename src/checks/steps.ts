import { posix } from 'node:path';
import { memo } from '../text/memo.ts';
import { isFlag, type Purpose, programOf, purposeOf } from './purpose.ts';
import { runnerOf } from './runners.ts';
import { parseShell, type SimpleCommand } from './shell.ts';

/** One program run by a command line. */
export interface Step extends Purpose {
  /** It was told to run only some tests, by name. */
  isFiltered: boolean;
  /** The flags that leave part of its work out. */
  omissions: string[];
  dir: string;
  writes: string[];
  removes: string[];
  /** A pipe, `;` or `||` hides its exit code. */
  masked: boolean;
  /** Its output went through a filter that may have dropped its complaints, such as `grep`. */
  isSifted: boolean;
  /** Its output went to a file, or it was left running. */
  silenced: boolean;
  /** The program that was launched. */
  program: string;
}

const NAME_FILTER = /^(?:-[tkg]|--?(?:run|grep|testNamePattern|test-name-pattern))(?:=|$)/;
const OMITS =
  /^(?:--(?:ignore|deselect|exclude|skip|lib$|bins?$|doc$|lf$|last-failed|changed|only|tests$|shard|testPathIgnore)|-short$|-D(?:test=|skipTests|maven\.test\.skip))/;

const pathFrom = (dir: string, path: string): string => (posix.isAbsolute(path) ? path : posix.join(dir, path));
const isSourceFile = (path: string): boolean =>
  /^[^$*~`|]*\w\.\w{1,8}$/.test(path) && !/\.(?:log|out|tmp|bak)$/.test(path);

/** Drops what only launches the program: variables, `npx`, `timeout 60`, `uv run`, `python -m`. */
function unwrap(words: string[]): string[] {
  const [first = '', ...args] = words;
  if (/^\w+=/.test(first)) return unwrap(args);
  const lead = runnerOf(programOf(first)).launches?.exec(args.map((word) => word.replace(/\s/g, '_')).join(' '));
  return lead && args.length ? unwrap(args.slice(lead[0].split(' ').length - 1)) : words;
}

function stepOf({ words, outputs, joiner }: SimpleCommand, cwd: string, masked: boolean, isSifted: boolean): Step {
  const [first = '', ...args] = unwrap(words.map(({ text }) => text));
  const program = programOf(first);
  const { takes, placing, edits } = runnerOf(program);
  const folder = takes === 'script' && args.find((_, i) => placing?.test(args[i - 1] ?? ''));
  const dir = folder ? pathFrom(cwd, folder) : cwd;
  const { tool, kind, targets } = purposeOf(program, args);
  const operands = args.filter((word) => word && !isFlag(word));
  const removes = /^(?:git )?rm$/.test(tool) ? targets : /^(?:git )?mv$/.test(tool) ? targets.slice(0, -1) : [];
  const locate = (path: string): string => pathFrom(dir, path);
  return {
    tool,
    kind,
    targets,
    isFiltered: args.some((word) => NAME_FILTER.test(word) || word.includes('::')),
    omissions: args.filter((word) => OMITS.test(word)),
    dir,
    writes: [...(edits?.(operands, args) ?? []), ...outputs].filter(isSourceFile).map(locate),
    removes: args.includes('--cached') ? [] : removes.map(locate),
    masked: masked || joiner === '&',
    isSifted,
    silenced: outputs.length > 0 || joiner === '&',
    program,
  };
}

/** A pipe hides the exit code of what feeds it. A `;` or `||` further on hides that of everything before it. */
const isMasked = (rest: SimpleCommand[]): boolean =>
  rest[0]?.joiner === '|' || rest.some(({ joiner }) => joiner !== '&&' && joiner !== '|');

function parseSteps(command: string, cwd: string): Step[] {
  const commands = parseShell(command);
  let dir = cwd;
  return commands.map((simple, i) => {
    const [program, target] = simple.words.map(({ text }) => text);
    if (program === 'cd' && target) dir = pathFrom(dir, target);
    return stepOf(
      simple,
      dir,
      isMasked(commands.slice(i, -1)),
      simple.joiner === '|' && !/^(?:head|tail|tee|cat)$/.test(commands[i + 1]?.words[0]?.text ?? ''),
    );
  });
}

// A session runs the same few commands again and again.
const stepsIn = memo(10, (cwd) => memo(200, (command) => parseSteps(command, cwd)));

/** The steps of a command line that was run in `cwd`. */
export const parseCommand = (command: string, cwd: string): Step[] => stepsIn(cwd)(command);

export const isCheck = ({ kind }: Step): boolean => kind !== 'probe' && kind !== 'chore' && kind !== 'program';

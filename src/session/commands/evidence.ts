import { largePattern } from '../../text/pattern.ts';
import { plain } from '../../text/plain.ts';
import { shortHash } from '../../text/words.ts';
import type { Evidence } from '../records.ts';

// What a command's output says about a check, whatever ran it. Only the shapes of the output count here.

const FAILED = largePattern(
  /^\W{0,4}(?:\[[\w:.-]+\] )?(?:FAIL(?:ED|URE)?\b|not ok \d|(?:\w*Error|ERROR|error|fatal)(?:\[\w+\]| TS\d+)?:|ERROR task failed|npm (?:ERR!|error)|ERR_PNPM|ELIFECYCLE|panic:|Traceback \(|BUILD FAILED|[1-9]\d* (?:issues?|problems?|offenses?)\b|make.{0,9}: \*\*\*)|: error\b|\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^[#ℹ] fail [1-9]|^(?:exit|Exit|EXIT|rc)(?:[ _](?:code|status))?[ :=]+[1-9]/m,
);
/** A runner's own verdict. Tests that pass may well log errors, so this outranks a line that merely says "Error:". */
const TESTS_FAILED = largePattern(
  /^\W{0,6}(?:FAIL(?:ED)?\b|not ok \d)|\b[1-9]\d* (?:tests? )?(?:failed|failing|failures?)\b|^[#ℹ] fail [1-9]|\bAssertionError\b/m,
);
const TESTS_PASSED = largePattern(
  /^\W{0,6}(?:PASS\b|ok\s+\S+\s+(?:\(cached\)|[\d.]+s)|OK$)|\b[1-9]\d* (?:tests? )?(?:passed|passing)\b|\b0 failures\b|^[#ℹ] fail 0/m,
);
const DIAGNOSTIC = largePattern(
  /^[ \t]*(?:\[[\w:.-]+\] )?\S+\.\w{1,6}(?::\d+:\d+|\(\d+,\d+\)):? (?!warning|note)|\berror(?: TS\d+|\[E\d+\]):/m,
);
const CLEAN = largePattern(
  /\b(?:pass(?:ed|ing)?|ok|success\w*|(?:0|no) (?:issues|errors|problems)|built in)\b|^(?:exit|rc)\D{1,9}0$/im,
);
/** The program or its input was not there, or it refused its arguments, so nothing was checked. */
const NOT_RUN = largePattern(
  /command not found|^\S*sh: .*: not found|is not recognized as|\bcd:.*(?:no such file|can't cd)|missing script|no (?:such )?task|command "[^"]+" not found|no rule to make target|no makefile found|(?:python\S*): (?:no module named|can't open file)|(?:could not|couldn't|cannot) (?:find|read) .{0,30}(?:package\.json|cargo\.toml|main module)|enoent.*package\.json|no package\.json|go\.mod file not found|does not contain main module|directory not found|no tests? (?:files? )?found|(?:unknown|unrecognized) (?:flag|option|command|arguments?)|can't load config|^\S*sh: .*(?:no such file|permission denied)|could not determine executable/im,
);
const ONLY_USAGE = /^\s*(?:exit code \d+\s+)?usage: /i;

/** Single tests, then the files or packages that hold them, each with its verdict in the first group. */
const TEST_NAME =
  /^[ \t]*(?:--- (PASS|FAIL): (\S+)|test (\S+) \.\.\. (ok|FAILED)|(PASSED|FAILED) (\S+::\S+)|(\S+::\S+) (PASSED|FAILED))/gm;
const SUITE_NAME = /^\s*(ok|PASS|FAIL|FAILED|✓)\s+([\w@.-]*[/.][\w@./-]*\w)(?=\s|::|$)(?!.*no tests to run)/gm;
const MOST_NAMES = 100;
/** Runners print their failures and totals at the ends. */
const EDGE = 6000;

export const showsFailure = (output: string): boolean => FAILED.test(output);

/** A hash holds no secret. The same file is spelled from different folders, so only its last two parts count. */
export const hashName = (name: string): string => shortHash(name.split('/').slice(-2).join('/'), 6);

function namesIn(text: string): Pick<Evidence, 'tests' | 'suites' | 'passed'> {
  const found = { tests: new Set<string>(), suites: new Set<string>(), passed: new Set<string>() };
  const add = (failed: Set<string>, verdict: string, name: string): void => {
    (verdict.startsWith('FAIL') ? failed : found.passed).add(hashName(name));
  };
  for (const [, verdict = '', name = ''] of text.matchAll(SUITE_NAME)) add(found.suites, verdict, name);
  for (const [, ...groups] of text.matchAll(TEST_NAME)) {
    const [first = '', second = ''] = groups.filter(Boolean);
    if (/^(?:PASS|FAIL)(?:ED)?$/.test(first)) add(found.tests, first, second);
    else add(found.tests, second, first);
  }
  const list = (names: Set<string>): string[] | undefined => (names.size ? [...names].slice(0, MOST_NAMES) : undefined);
  return { tests: list(found.tests), suites: list(found.suites), passed: list(found.passed) };
}

export function readEvidence(output: string): Evidence {
  const text = plain(output.length > 2 * EDGE ? `${output.slice(0, EDGE)}\n${output.slice(-EDGE)}` : output);
  if (TESTS_FAILED.test(text)) return { verdict: 'failed', kind: 'test', ...namesIn(text) };
  if (TESTS_PASSED.test(text))
    return {
      verdict: DIAGNOSTIC.test(text) && showsFailure(text) ? 'failed' : 'passed',
      kind: 'test',
      ...namesIn(text),
    };
  if (DIAGNOSTIC.test(text)) return { verdict: 'failed', kind: 'build' };
  if (NOT_RUN.test(text.slice(0, 2000)) || ONLY_USAGE.test(text)) return { verdict: 'not-run' };
  if (showsFailure(text)) return { verdict: 'failed' };
  return CLEAN.test(text.slice(-1000)) ? { verdict: 'passed', ...namesIn(text) } : {};
}

import type { Evidence } from '../journal/records.ts';
import { largePattern } from '../text/pattern.ts';
import { plain } from '../text/plain.ts';
import { shortHash } from '../text/words.ts';

// What a command's output says about a check, whatever ran it. Only the shapes of the output count here.

const FAILED = largePattern(
  /^\W{0,4}(?:\[[\w:.-]+\] )?(?:FAIL(?:ED|URE)?\b|not ok \d|(?:\w*Error|ERROR|error|fatal)(?:\[\w+\]| TS\d+)?:|ERROR task failed|npm (?:ERR!|error)|ERR_PNPM|ELIFECYCLE|panic:|Traceback \(|BUILD FAIL(?:ED|URE)|[1-9]\d* (?:issues?|problems?|offenses?)\b|make.{0,9}: \*\*\*)|: error\b|\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^[#ℹ] fail [1-9]|^(?:exit|Exit|EXIT|rc)(?:[ _](?:code|status))?[ :=]+[1-9]/m,
);
/** A runner's own verdict. Tests that pass may well log errors, so this outranks a line that merely says "Error:". */
const TESTS_FAILED = largePattern(
  /^\W{0,6}(?:FAIL(?:ED|URES)?\b|not ok \d)|\b[1-9]\d* (?:tests? )?(?:fail|failed|failing|failures?)\b(?! (?!in |o[uf]|test|spec|suite)[a-z])|^[#ℹ] fail [1-9]|\bAssertionError\b|\b(?:Failed|Failures|Errors): +[1-9]\d*[,.]|\b(?:passed|failures), (?:\d+ \w+, )*[1-9]\d* errors?\b|^ +Errors +[1-9]/m,
);
const TESTS_PASSED = largePattern(
  /^\W{0,6}(?:PASS\b|ok\s+\S+\s+(?:\(cached\)|[\d.]+s)|OK(?:$| \(\d))|\b[1-9]\d* (?:tests? )?(?:passed|passing)\b|\b0 fail(?:ures)?\b|^[#ℹ] fail 0|\b(?:Failed|Failures): +0,/m,
);
/** The verdict of a tool that ran beside the tests or around them. It stands although they passed. */
const TOOL_FAILED = largePattern(
  /^make.{0,9}: \*\*\*|\bBUILD FAIL(?:ED|URE)|^Found [1-9]\d* errors?\b|threshold.* not met|^\W*ELIFECYCLE|\.{5}Failed$/m,
);
/** Lines that count faults, though there are none: a passing test's name, mere warnings, or faults that were fixed. */
const HARMLESS = /^\s*[✓✔] .*\d+ (?:fail|error).*|^.*(?:\(0 errors, |, 0 remaining\)).*/gm;
/** A word that makes a hopeful one beside it prove nothing. */
const OMINOUS = /(?<!\b(?:0|no) )\b(?:fail(?:ed|ures?)?|killed|terminated)\b(?!:? +0)/i;
/** What a script runner prints by itself, before the program that it starts. */
const BANNER = /^(?:(?:\[[\w:.-]+\] )?[>$] .*|\(.* no output\)|Finished in .*)$/gm;
const DIAGNOSTIC = largePattern(
  /^[ \t]*(?:\[[\w:.-]+\] )?\S+\.\w{1,6}(?::\d+:\d+|\(\d+,\d+\)):? (?!warning|note)|\berror(?: TS\d+|\[E\d+\]):/m,
);
const CLEAN = largePattern(
  /\b(?:pass(?:ed|ing)?|(?<!\.\.\. )ok|success\w*|(?:0|no) (?:issues|errors|problems|offenses|remaining|fixes applied)|built in|finished .*target\(s\))(?!\w)|^(?:exit|rc)\D{1,9}0$/im,
);
/** The program or its input was not there, or it refused its arguments, so nothing was checked. */
const NOT_RUN = largePattern(
  /command not found|^\S*sh: .*: not found|is not recognized as|\bcd:.*(?:no such file|can't cd)|missing script|no (?:such )?task|command "[^"]+" not found|no rule to make target|no makefile found|(?:python\S*): (?:no module named|can't open file)|(?:could not|couldn't|cannot) (?:find|read) .{0,30}(?:package\.json|cargo\.toml|main module)|enoent.*package\.json|no package\.json|go\.mod file not found|does not contain main module|directory not found|no tests? (?:files? )?found|(?:unknown|unrecognized) (?:flag|option|command|arguments?)|can't load config|^\S*sh: .*(?:no such file|permission denied)|could not determine executable|no pom in this directory|msb1003|could not locate gemfile|does not contain a gradle build/im,
);
/** The host or `timeout` stopped it, so its exit code says nothing about the code. */
const TIMED_OUT = /^(?:Error: )?Command timed out after |^Exit code:? 124$/im;
/** A script runner's echo of a script that checks all the types. Many builds only strip them. */
const RUNS_TSC = /^[>$] (?:.*&& )?tsc(?: -b| --(?:build|noEmit|pretty))* *(?:&&|$)/m;
const ONLY_USAGE = /^\s*(?:exit code \d+\s+)?usage: /i;

/** Single tests, then the files or packages that hold them, each with its verdict in the first group. */
const TEST_NAME =
  /^[ \t]*(?:--- (PASS|FAIL): (\S+)|test (\S+) \.\.\. (ok|FAILED)|(PASSED|FAILED) (\S+::\S+)|(\S+::\S+) (PASSED|FAILED))/gm;
const SUITE_NAME = /^\s*(ok|PASS|FAIL|FAILED|✓)\s+([\w@.-]*[/.][\w@./-]*\w)(?=\s|::|$)(?!.*no tests to run)/gm;
const MOST_NAMES = 100;
/** Runners print their failures and totals at the ends. */
const EDGE = 6000;

/** A warning's place in a file looks like an error's, so only the totals tell them apart. */
const hasOnlyWarnings = (text: string): boolean => /^Found \d+ warnings?/m.test(text) && !showsFailure(text);

export const showsFailure = (output: string): boolean => FAILED.test(output) || TOOL_FAILED.test(output);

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
  const whole = plain(output.length > 2 * EDGE ? `${output.slice(0, EDGE)}\n${output.slice(-EDGE)}` : output);
  const text = whole.replace(HARMLESS, 'ok');
  if (TESTS_FAILED.test(text)) return { verdict: 'failed', kind: 'test', ...namesIn(text) };
  if (TIMED_OUT.test(text) && !DIAGNOSTIC.test(text)) return { verdict: 'not-run' };
  if (TESTS_PASSED.test(text))
    return {
      verdict: TOOL_FAILED.test(text) || (DIAGNOSTIC.test(text) && showsFailure(text)) ? 'failed' : 'passed',
      kind: 'test',
      ...namesIn(text),
    };
  if (DIAGNOSTIC.test(text) && !hasOnlyWarnings(text)) return { verdict: 'failed', kind: 'build' };
  if (NOT_RUN.test(text.slice(0, 2000)) || ONLY_USAGE.test(text)) return { verdict: 'not-run' };
  if (showsFailure(text)) return { verdict: 'failed' };
  const end = text.slice(-1000);
  const types = RUNS_TSC.test(text) && { passed: [hashName('tsc')] };
  if (CLEAN.test(end) && !OMINOUS.test(end)) return { verdict: 'passed', ...namesIn(text), ...types };
  return text.replace(BANNER, '').trim() ? { isUnclear: true, ...types } : { ...types };
}

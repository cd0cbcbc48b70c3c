import { writeSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HookName } from '../hosts/host.ts';
import { isSwitchedOff } from '../system/enabled.ts';
import { type Hook, handleHook } from './handle.ts';
import { startIfOwed } from './owed-start.ts';
import { preCompact } from './pre-compact.ts';
import { prompt } from './prompt.ts';
import { sessionEnd } from './session-end.ts';
import { readInput } from './stdin.ts';
import { stop } from './stop.ts';
import { subagentStart } from './subagent-start.ts';
import { subagentStop } from './subagent-stop.ts';

const HOOKS: Record<HookName, Omit<Hook, 'name'>> = {
  SessionStart: { run: startIfOwed, readFor: 2200, stopAfter: 4500 },
  UserPromptSubmit: { run: prompt, readFor: 1000, stopAfter: 3000 },
  PreCompact: { run: preCompact, readFor: 2500, stopAfter: 4500 },
  Stop: { run: stop, readFor: 2500, stopAfter: 4500 },
  SubagentStart: { run: subagentStart, readFor: 1000, stopAfter: 3000 },
  SubagentStop: { run: subagentStop, readFor: 1000, stopAfter: 3000 },
  // The host gives this hook 1.5 seconds.
  SessionEnd: { run: sessionEnd, readFor: 600, stopAfter: 1300 },
};

let hasPrinted = false;

function exit(output: string): never {
  try {
    // The time limit can strike after the reply has gone out.
    if (output && !hasPrinted) {
      hasPrinted = true;
      writeSync(1, output);
    }
  } finally {
    process.exit(0);
  }
}

/** Reads stdin, runs one hook, prints its reply and exits 0, whatever happens. */
export function runHook(name: HookName): void {
  if (isSwitchedOff()) return;
  // Only an error's message is ever shown, and every look at a missing file makes one.
  Error.stackTraceLimit = 0;

  const launcher = join(dirname(process.argv[1] ?? ''), '../bin/session-continuity');
  readInput((input) => handleHook({ name, ...HOOKS[name] }, input, process.argv.slice(2), launcher, exit));
}

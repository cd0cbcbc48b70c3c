import type { HookName, HookReply } from '../hosts/host.ts';
import type { HookContext } from './context.ts';
import { startIfOwed } from './owed-start.ts';
import { preCompact } from './pre-compact.ts';
import { prompt } from './prompt.ts';
import { sessionEnd } from './session-end.ts';
import { stop } from './stop.ts';
import { subagentStart } from './subagent-start.ts';
import { subagentStop } from './subagent-stop.ts';

interface Hook {
  run(context: HookContext): HookReply;
  /** Milliseconds from the call's start: until logs are no longer read, and until all work is stopped. */
  readFor: number;
  stopAfter: number;
}

export const HOOKS: Record<HookName, Hook> = {
  SessionStart: { run: startIfOwed, readFor: 2200, stopAfter: 4500 },
  UserPromptSubmit: { run: prompt, readFor: 1000, stopAfter: 3000 },
  PreCompact: { run: preCompact, readFor: 2500, stopAfter: 4500 },
  Stop: { run: stop, readFor: 2500, stopAfter: 4500 },
  SubagentStart: { run: subagentStart, readFor: 1000, stopAfter: 3000 },
  SubagentStop: { run: subagentStop, readFor: 1000, stopAfter: 3000 },
  // The host gives this hook 1.5 seconds.
  SessionEnd: { run: sessionEnd, readFor: 600, stopAfter: 1300 },
};

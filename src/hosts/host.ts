import { join } from 'node:path';
import type { ProcessId } from '../journal/records.ts';
import { shellWord } from '../text/quoting.ts';
import type { LogReader } from './log.ts';
import type { InstallEnvironment, Setup } from './setup.ts';

export type HookName =
  'SessionStart' | 'UserPromptSubmit' | 'PreCompact' | 'SubagentStart' | 'SubagentStop' | 'Stop' | 'SessionEnd';

/** A hook's input, in no host's terms. */
export interface HookInput {
  id: string;
  log?: string;
  cwd: string;
  /** Why a session starts. Only SessionStart has it. */
  start?: 'startup' | 'resume' | 'fork' | 'clear' | 'compact';
  /** Set when SessionStart is called at a prompt or a tool's result, where a briefing may or may not be owed. */
  occasion?: 'prompt' | 'tool';
  reason: string;
  reply?: string;
  /** What the summariser wrote, when the subagent that ends is the summariser. */
  summary?: string;
  window?: number;
  /** Where the session began, and whether nobody watches it, if the host says. */
  startFolder?: string;
  headless?: boolean;
  /** Waits for a host that calls Stop before it has written the turn to its log. */
  awaitLog?(): void;
}

export interface HookReply {
  /** For the model. */
  context?: string;
  /** For the person. */
  notice?: string;
}

export interface Thread {
  id: string;
  /** The command that opens it. */
  open: string;
}

/** An agent client with hooks and a log. Nothing outside its folder knows its formats. */
export interface Host {
  /** As `--host`, stored records and its program spell it. */
  name: string;
  title: string;
  /** The oldest release that was seen to save a session and to brief the next. */
  oldestVersion: string;
  logs: LogReader;
  setup(environment: InstallEnvironment): Setup;

  /** Nothing comes back for another client's payload, or a subagent's. `isNamed` if the hook's command names this host. */
  parseHook(payload: object, isNamed: boolean): HookInput | undefined;
  formatReply(hook: HookName, reply: HookReply): string;
  /** Writes the smallest log of real work, one request and one edit, into `folder`. Gives `doctor` the hooks' payloads. */
  sample(folder: string, cwd: string, request: string): (hook: HookName) => object;
  /** The size of a briefing as the host's limit counts it. */
  measure(text: string): number;
  /** How a briefing of more than 10,000 characters reaches its model. `with a prompt` is in one, but never after a tool. */
  longBriefing: 'in two hooks' | 'in one' | 'with a prompt';
  /** The bytes of a command's or a tool's output that its model is sure to see, if that is less than a page. */
  outputLimit?: number;
  /** What it carries over a compaction word for word, so that a briefing need not. */
  keepsAtCompaction?: ('prompts' | 'plan' | 'last message')[];
  /** Whether PreCompact's output reaches the summariser. */
  takesSummaryRequest: boolean;
  /** Set if no hook of ours runs before a session's first prompt. */
  startsAtFirstPrompt?: true;
  /** Set if the log's last rows may be written after SessionEnd has run. */
  logsLate?: true;
  /** Set if taking back a turn makes a new session, which has the history up to that turn. */
  rewindsInACopy?: true;
  /** For a host with no event after a compaction: the time of the log's last one, or 0. */
  compactedAt?(log: string): number;

  /** The session that is running this command, by the environment. */
  currentSession(): string | undefined;
  /** The process that holds the calling session. `known` is the one that it started in. */
  hostProcess(known?: ProcessId): ProcessId | undefined;
  /** Set if SessionEnd can come long after a terminal has closed, or not at all. */
  endsLate?: {
    /** Whether a new session in the calling process means that its earlier one is over. */
    isOneSessionPerProcess(): boolean;
  };
  /** The host's own word on a session that our hooks never saw start. */
  isRunning?(id: string): boolean;
  /** Whether the host has refiled a session's log from the work tree `origin` to `here`. */
  hasMovedLog?(log: string, origin: string, here: string): boolean;
  /** Puts our command on the model's PATH. In a host that cannot, it is named by its path. */
  extendPath?(launcher: string): void;
  /** How its model has to spell our command, if the bare name would not be found. */
  commandIn?(launcher: string): string | undefined;
  /** Set if our plugin in the host has done that already. */
  hasCommandOnPath?: true;
  /** One answer from its cheapest model, which can change nothing, runs no hook and leaves no session. */
  askCheaply?(prompt: string, emptyFolder: string): Promise<string>;
  /** What its own memory holds about the person, for a project with these work trees. */
  readMemory?(roots: string[]): { text: string; at: number }[];
  /** Creates a session that holds a handoff. */
  createThread?(handoff: string, cwd: string, name: string): Promise<Thread>;
}

/** PowerShell takes a quoted path for a string and not a command, so on Windows the line begins with `node`. */
const byPath = (launcher: string): string =>
  process.platform === 'win32'
    ? `node '${join(launcher, '../../dist/sc.cjs').replaceAll("'", "''")}'`
    : shellWord(launcher);

export const commandName = (host: Host | undefined, launcher: string): string =>
  !host || host.extendPath || host.hasCommandOnPath
    ? (host?.commandIn?.(launcher) ?? 'session-continuity')
    : byPath(launcher);

import type { HookName } from './host.ts';

/** What the installer knows when it asks a host where things go. */
export interface InstallEnvironment {
  platform: string;
  home: string;
  env: Record<string, string | undefined>;
  /** The installed copy's folder. */
  app: string;
  node: string;
  /** Set for `--project`. */
  project?: string;
}

export interface HookCommand {
  command: string;
  args?: string[];
  /** The host does not wait for it, and shows the person none of its output. */
  async?: true;
  /** Which of the event's calls it is for. */
  matcher?: string;
}

/** Where one of our hooks stands in a settings file. */
export interface HookPosition {
  hook: string;
  group: number;
  handler: number;
}

export interface Problem {
  detail: string;
  cure: string;
}

/** What a host needs in its settings file, and where its skills go. */
export interface Setup {
  file: string;
  /** Whether the host accepts comments in it. */
  isLax: boolean;
  hooks?: Record<string, HookCommand & { type: 'command'; timeout: number }>;
  /** For a host that runs only the hooks that the person has approved. */
  checkApproval?(hooks: HookPosition[]): Problem | undefined;
  /** Rules for what the model may run unasked, and for the exceptions to those. */
  permissions?: Record<'allow' | 'ask', string[]>;
  server?: { key: string; entry: object };
  skill?: { folder: string /** How the skill must spell the command. */; command?: string };
  /** What the person still has to do. */
  advice?: string;
}

export const BUNDLES: Record<HookName, string> = {
  SessionStart: 'session-start.cjs',
  UserPromptSubmit: 'prompt.cjs',
  PreCompact: 'pre-compact.cjs',
  SubagentStart: 'subagent-start.cjs',
  SubagentStop: 'subagent-stop.cjs',
  Stop: 'stop.cjs',
  SessionEnd: 'session-end.cjs',
};

/** The hooks that saving and restoring need. */
export const CORE_HOOKS: HookName[] = ['SessionStart', 'PreCompact', 'Stop', 'SessionEnd'];

/** One handler for each hook. Hosts allow SessionEnd three seconds at most. */
export const registerHooks = (
  hooks: HookName[],
  commandFor: (bundle: string, hook: HookName) => HookCommand,
): Setup['hooks'] =>
  Object.fromEntries(
    hooks.map((hook) => [
      hook,
      { type: 'command', ...commandFor(BUNDLES[hook], hook), timeout: hook === 'SessionEnd' ? 3 : 10 },
    ]),
  );

import type { HookName } from './payload.ts';

/** What the installer knows when it asks a host where things go. */
export interface Place {
  platform: string;
  home: string;
  env: Record<string, string | undefined>;
  /** The installed copy's folder. */
  app: string;
  node: string;
  /** Set for `--project`. */
  project?: string;
}

/** What a host needs in its settings file, and where its skills go. */
export interface Setup {
  file: string;
  /** Whether the host accepts comments in it. */
  isLax: boolean;
  hooks?: Record<HookName, { type: 'command'; command: string; args?: string[]; timeout: number }>;
  allow?: string[];
  server?: { key: string; entry: object };
  skill?: { folder: string /** How the skill must spell the command. */; command?: string };
  /** What the person still has to do. */
  advice?: string;
}

export const BUNDLES: Record<HookName, string> = {
  SessionStart: 'session-start.cjs',
  PreCompact: 'pre-compact.cjs',
  Stop: 'stop.cjs',
  SessionEnd: 'session-end.cjs',
};

/** One handler for each of the four hooks. Codex allows SessionEnd three seconds at most. */
export function hooksRunning(commandFor: (bundle: string) => { command: string; args?: string[] }): Setup['hooks'] {
  const handler = (hook: HookName, timeout: number) => ({
    type: 'command' as const,
    ...commandFor(BUNDLES[hook]),
    timeout,
  });
  return {
    SessionStart: handler('SessionStart', 10),
    PreCompact: handler('PreCompact', 10),
    Stop: handler('Stop', 10),
    SessionEnd: handler('SessionEnd', 3),
  };
}

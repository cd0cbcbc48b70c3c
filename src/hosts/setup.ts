import { UsageError } from '../errors.ts';
import { pathsOn } from '../system/platform.ts';
import { shellWord, windowsProgram } from '../text/quoting.ts';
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

export type Handler = HookCommand & { type: 'command'; timeout: number };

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
  hooks?: Record<string, Handler>;
  /** A second SessionStart hook, for a host whose limit on a briefing's length is per hook. */
  secondPart?: Handler;
  /** The hook that each key of `hooks` runs, if the host has its own names for events. */
  events?: Record<string, HookName>;
  /** Set if `file` is ours alone: its text, and the commands that it makes the host run. */
  own?: { text: string; commands: Partial<Record<HookName, HookCommand>> };
  /** What shows that the client is on this machine, if not the folder of `file` or a program of its name. */
  signs?: { folder: string; program?: string };
  /** For a host that runs only the hooks that the person has approved. */
  checkApproval?(hooks: HookPosition[]): Problem | undefined;
  /** For a host whose settings can switch hooks off, in `file` or in a project's own. `find` names the key that does. */
  offSwitch?: { projectFile: string; find(settings: unknown): string | undefined };
  /** Rules for what the model may run unasked, and for the exceptions to those. */
  permissions?: Record<'allow' | 'ask', string[]>;
  /** The command that prints our status line, for a host that shows one. */
  statusLine?: string;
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

/** What runs inside the hosts that have plugins in place of hooks. */
export const PLUGIN_BUNDLES = ['opencode-plugin.cjs', 'pi-plugin.cjs'];

/** The hooks that saving and restoring need. */
export const CORE_HOOKS: HookName[] = ['SessionStart', 'PreCompact', 'Stop', 'SessionEnd'];

/** The flag of the SessionStart hook that gives the second part of a long briefing. */
export const SECOND_PART = 'part-2';

/** Hosts allow SessionEnd three seconds at most. */
export const handlerFor = (hook: HookName, command: HookCommand): Handler => ({
  type: 'command',
  ...command,
  timeout: hook === 'SessionEnd' ? 3 : 10,
});

export const registerHooks = (
  hooks: HookName[],
  commandFor: (bundle: string, hook: HookName) => HookCommand,
): Setup['hooks'] => Object.fromEntries(hooks.map((hook) => [hook, handlerFor(hook, commandFor(BUNDLES[hook], hook))]));

type AppPlace = Pick<InstallEnvironment, 'platform' | 'app'>;

/** A hook as a program with arguments, or on Windows as a line: only a shell starts a batch file. */
export function launchHook(host: string, hook: HookName, { platform, app }: AppPlace, ...flags: string[]): HookCommand {
  const { join } = pathsOn(platform);
  return platform === 'win32'
    ? { command: `${windowsProgram(join(app, 'hook.cmd'))} ${BUNDLES[hook]} ${[host, ...flags].join(' ')}` }
    : { command: '/bin/sh', args: [join(app, 'hook.sh'), BUNDLES[hook], host, ...flags] };
}

/** A hook as a line for a shell. A missing launcher must not block the host. */
export function hookLine(host: string, hook: HookName, place: AppPlace, ...flags: string[]): string {
  const { command, args } = launchHook(host, hook, place, ...flags);
  return args ? `${command} ${args.map(shellWord).join(' ')} || true` : command;
}

/** The one copy of the skill that every host but Claude Code finds. It names the command by its path. */
export function sharedSkill({ platform, home, app }: InstallEnvironment): Setup['skill'] {
  const { join } = pathsOn(platform);
  return {
    folder: join(home, '.agents', 'skills', 'session-continuity'),
    command:
      platform === 'win32'
        ? `node "${join(app, 'dist', 'sc.cjs')}"`
        : shellWord(join(app, 'bin', 'session-continuity')),
  };
}

export function refuseProject(host: string, { project }: InstallEnvironment): void {
  if (project) throw new UsageError(`${host} is set up for the user, not for one project. Leave out --project.`);
}

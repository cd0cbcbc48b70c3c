import { pathsOn } from '../../system/platform.ts';
import { findProgram } from '../../system/spawn.ts';
import type { HookName } from '../host.ts';
import type { HookCommand, InstallEnvironment, Setup } from '../setup.ts';
import { BUNDLES, CORE_HOOKS, handlerFor, registerHooks, SECOND_PART } from '../setup.ts';
import { FROM_HOME } from './powershell.ts';

// The model may run these unasked. Those that erase, install or start another agent are left out.
const ALLOWED =
  'save resume brief recall status history diff decide decisions spec validate context target bootstrap maybe-rollover receipt work rules log export'
    .split(' ')
    .concat('learn --request', 'learn --answer');
const SHELLS = ['Bash', 'PowerShell'];
// Where PowerShell would not find the command, a briefing names these by its path.
const IN_THE_FOOTER = ['save', 'resume', 'recall', 'log', 'decide'];
// These reach past the model's own project, run a program, erase, or write a file.
// The host undoes quotes and spacing before it matches them.
const ASKED = [
  '--scope user',
  '--scope=user',
  '--root',
  '--all-projects',
  '--transcript',
  '--summary',
  '--triparty-run-dir',
  '--with',
  '--erase',
  '--out',
];
// The skill's references lie outside the project, where reading asks first. The path starts at the settings' folder.
const READ_THE_SKILL = 'Read(/skills/session-continuity/**)';
// Settings are shared with teammates, or synced between homes, so they name the installed copy through variables.
// biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it
const ANY_USERS_APP = '${CLAUDE_CONFIG_DIR:-$HOME/.claude}/session-continuity/app';

// The launcher knows Node's path. If it cannot be read the shell exits with 2, which would block the session. The trap
// prevents that without the second process that `|| true` needs. zsh reaches the trap only through `command`.
const throughLauncher = (launcher: string, ...args: string[]): { command: string } => ({
  command: `exec /bin/sh -c 'trap "exit 0" EXIT; command . "$0"' ${launcher} ${args.join(' ')}`,
});

export function claudeSetup({ platform, home, env, app, node, project }: InstallEnvironment): Setup {
  const { join, resolve } = pathsOn(platform);
  const folder = project ? join(project, '.claude') : resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
  const hasShell = project !== undefined || platform !== 'win32';
  const run = (bundle: string, ...flags: string[]): HookCommand => {
    if (hasShell)
      return throughLauncher(`"${ANY_USERS_APP}/hook.sh"`, bundle, ...(project ? ['project'] : []), ...flags);
    return { command: node, args: [join(app, 'dist', 'launch.cjs'), join(app, 'dist', bundle), ...flags] };
  };
  const commandFor = (bundle: string, hook: HookName): HookCommand => {
    if (hook === 'Stop') return { ...run(bundle, hasShell ? 'async' : 'async-alone'), async: true };
    // `/compact` prints this command, so it has the short form, which costs a process more.
    if (hook === 'PreCompact' && hasShell)
      return { command: `/bin/sh "${ANY_USERS_APP}/hook.sh" ${bundle}${project ? ' project' : ''} || :` };
    // The summariser is the one subagent that has no type.
    const matcher = hook === 'SubagentStop' ? '^$' : undefined;
    return { ...run(bundle), matcher };
  };
  return {
    file: join(folder, 'settings.json'),
    isLax: false,
    // The person waits for the prompt hook, and only a shell can answer it without starting Node.
    hooks: registerHooks(
      [...CORE_HOOKS, 'SubagentStart', 'SubagentStop', ...(hasShell ? (['UserPromptSubmit'] as const) : [])],
      commandFor,
    ),
    secondPart: handlerFor('SessionStart', run(BUNDLES.SessionStart, SECOND_PART)),
    permissions: {
      allow: [
        ...SHELLS.flatMap((shell) => ALLOWED.map((name) => `${shell}(session-continuity ${name} *)`)),
        ...IN_THE_FOOTER.map((name) => `PowerShell(${FROM_HOME} ${name} *)`),
        ...(project ? [] : [READ_THE_SKILL]),
      ],
      ask: ASKED.flatMap((option) => [
        `Bash(session-continuity *${option}*)`,
        `PowerShell(*session-continuity *${option}*)`,
      ]),
    },
    // A project's line would hide each teammate's own. On Windows, only the Bash that comes with git runs a POSIX line.
    statusLine:
      project || (platform === 'win32' && !env.CLAUDE_CODE_GIT_BASH_PATH && !findProgram('git'))
        ? undefined
        : `/bin/sh "${ANY_USERS_APP}/status-line.sh" 2>/dev/null; true`,
    skill: { folder: join(folder, 'skills', 'session-continuity') },
    advice:
      project &&
      `Teammates get the hooks once they have installed session-continuity too; until then the hooks do nothing.${platform === 'win32' ? " A project's hooks are the same on every system, so they need `sh`: on Windows they run only with Git Bash. Without it, also run `install` with no --project." : ''}`,
  };
}

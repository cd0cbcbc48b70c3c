import { pathsOn } from '../../system/platform.ts';
import { shellWord } from '../../text/quoting.ts';
import { hooksRunning, type Place, type Setup } from '../setup.ts';

// The model may run these unasked. Those that erase, install or start another agent are left out.
const ALLOWED =
  'save resume brief recall status history diff decide decisions spec validate context target bootstrap maybe-rollover receipt'.split(
    ' ',
  );
// The skill's references lie outside the project, where reading asks first. The path starts at the settings' folder.
const READ_THE_SKILL = 'Read(/skills/session-continuity/**)';
// A project's settings are shared, so they name the installed copy through variables.
// biome-ignore lint/suspicious/noTemplateCurlyInString: the shell expands it
const ANY_USERS_LAUNCHER = '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/session-continuity/app/hook.sh"';

// The launcher knows Node's path. If it cannot be read the shell exits with 2, which would block the session. The trap
// prevents that without the second process that `|| true` needs.
const throughLauncher = (launcher: string, ...args: string[]): { command: string } => ({
  command: `exec /bin/sh -c 'trap "exit 0" EXIT; . "$0"' ${launcher} ${args.join(' ')}`,
});

export function claudeSetup({ platform, home, env, app, node, project }: Place): Setup {
  const { join, resolve } = pathsOn(platform);
  const folder = project ? join(project, '.claude') : resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
  const commandFor = (bundle: string): { command: string; args?: string[] } => {
    if (project) return throughLauncher(ANY_USERS_LAUNCHER, bundle, 'project');
    return platform === 'win32'
      ? { command: node, args: [join(app, 'dist', bundle)] }
      : throughLauncher(shellWord(join(app, 'hook.sh')), bundle);
  };
  return {
    file: join(folder, 'settings.json'),
    isLax: false,
    hooks: hooksRunning(commandFor),
    allow: [...ALLOWED.map((name) => `Bash(session-continuity ${name} *)`), ...(project ? [] : [READ_THE_SKILL])],
    skill: { folder: join(folder, 'skills', 'session-continuity') },
    advice:
      project &&
      'Teammates get the hooks once they have installed session-continuity too; until then the hooks do nothing.',
  };
}

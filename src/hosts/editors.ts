import { UsageError } from '../errors.ts';
import { pathsOn } from '../system/platform.ts';
import type { InstallEnvironment, Setup } from './setup.ts';

export const EDITORS = ['cursor', 'vscode', 'windsurf', 'claude-desktop'] as const;
export type Editor = (typeof EDITORS)[number];

const IN_PROJECT: Partial<Record<Editor, string[]>> = {
  cursor: ['.cursor', 'mcp.json'],
  vscode: ['.vscode', 'mcp.json'],
};

/** The files that a client may keep its MCP servers in. The first whose folder exists counts, else the last. */
export function configFilesOf(
  editor: Editor,
  { platform, home, env }: Pick<InstallEnvironment, 'platform' | 'home' | 'env'>,
): string[] {
  const { join } = pathsOn(platform);
  const roaming = env.APPDATA || join(home, 'AppData', 'Roaming');
  const config = env.XDG_CONFIG_HOME || join(home, '.config');
  const applications =
    platform === 'win32' ? roaming : platform === 'darwin' ? join(home, 'Library', 'Application Support') : config;
  const packaged = join(
    env.LOCALAPPDATA || join(home, 'AppData', 'Local'),
    'Packages',
    'Claude_pzs8sxrjxfjjc',
    'LocalCache',
    'Roaming',
  );
  switch (editor) {
    case 'cursor':
      return [join(home, '.cursor', 'mcp.json')];
    case 'vscode':
      return [join(applications, 'Code', 'User', 'mcp.json')];
    case 'windsurf':
      return [
        join(platform === 'win32' ? roaming : config, 'devin', 'mcp_config.json'),
        join(home, '.codeium', 'windsurf', 'mcp_config.json'),
      ];
    case 'claude-desktop':
      return [...(platform === 'win32' ? [packaged] : []), applications].map((folder) =>
        join(folder, 'Claude', 'claude_desktop_config.json'),
      );
  }
}

/** How a client starts our MCP server. */
export function serverLaunch({ platform, home, app, node, project }: InstallEnvironment, args: string[]): object {
  const { join, dirname } = pathsOn(platform);
  if (project) return { command: 'session-continuity', args };
  const local =
    platform === 'win32'
      ? { command: node, args: [join(app, 'dist', 'sc.cjs'), ...args] }
      : { command: join(app, 'bin', 'session-continuity'), args };
  // Clients pass on few variables, and the server must find the same user folder as the hooks. The usual one is
  // not named, since Gemini would expand a `$` in the home folder's name.
  const config = dirname(dirname(app));
  return config === join(home, '.claude') ? local : { ...local, env: { CLAUDE_CONFIG_DIR: config } };
}

export function editorSetup(editor: Editor, place: InstallEnvironment, exists: (path: string) => boolean): Setup {
  const { platform, project } = place;
  const { join, dirname } = pathsOn(platform);
  const inProject = IN_PROJECT[editor];
  if (project && !inProject) throw new UsageError(`${editor} has no settings for one project. Leave out --project.`);
  const files = project && inProject ? [join(project, ...inProject)] : configFilesOf(editor, place);
  // Cursor's working folder and roots are unreliable, so it is told the workspace.
  // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor expands it
  const args = editor === 'cursor' ? ['mcp', '--root', '${workspaceFolder}'] : ['mcp'];
  const launch = serverLaunch(place, args);
  return {
    file: files.find((file, i) => i === files.length - 1 || exists(dirname(file))) ?? '',
    isLax: true,
    server:
      editor === 'vscode'
        ? { key: 'servers', entry: { type: 'stdio', ...launch } }
        : { key: 'mcpServers', entry: launch },
    advice: `Restart ${editor} to load the server.`,
  };
}

import type { Place } from '../hosts/setup.ts';
import { pathsOn } from '../system/platform.ts';
import { shellWord } from '../text/quoting.ts';

export const COMMANDS = ['session-continuity', 'sc', 'codex-continuity'];

const notice = (text: string): string => `{ echo '{"systemMessage":"session-continuity: ${text}"}'; exit 0; }`;

/** The scripts that find Node: the one that installed us, or else the one on PATH. They use only shell built-ins. */
export function launchersFor({
  platform,
  app,
  node,
}: Pick<Place, 'platform' | 'app' | 'node'>): Record<string, string> {
  const dist = pathsOn(platform).join(app, 'dist');
  const findNode = `#!/bin/sh\nnode=${shellWord(node)}\n[ -x "$node" ] || node=$(command -v node)`;
  const scripts = {
    'bin/session-continuity': `${findNode} || { echo 'session-continuity needs Node.js on PATH.' >&2; exit 1; }\nexec "$node" ${shellWord(`${dist}/sc.cjs`)} "$@"\n`,
    'hook.sh': [
      `${findNode} || ${notice('Node.js was not found, so nothing is saved.')}`,
      `dist=${shellWord(dist)}`,
      'bundle=$dist/$1',
      `[ -f "$bundle" ] && [ -f "$dist/launch.cjs" ] || ${notice('its files are missing. Install it again.')}`,
      'shift',
      'exec "$node" "$dist/launch.cjs" "$bundle" "$@"\n',
    ].join('\n'),
  };
  if (platform !== 'win32') return scripts;
  const batch = `@"${node.replaceAll('%', '%%')}" "%~dp0..\\dist\\sc.cjs" %*\r\n`;
  return { ...scripts, ...Object.fromEntries(COMMANDS.map((name) => [`bin/${name}.cmd`, batch])) };
}

import { join } from 'node:path';
import { realPath } from '../../system/files.ts';
import { findProgram } from '../../system/spawn.ts';
import { homeFolder } from '../../system/user-folders.ts';

/** Our command as a word that both Bash and PowerShell take for its path, where it lies in the usual place. */
export const FROM_HOME = '~/.claude/session-continuity/app/bin/session-continuity';

/** The PowerShell tool does not read the file by which a hook extends PATH. */
export function commandInPowerShell(launcher: string): string | undefined {
  const mayUseIt =
    process.platform === 'win32' || /^(?:1|true)$/i.test(process.env.CLAUDE_CODE_USE_POWERSHELL_TOOL ?? '');
  const isUsual = (): boolean => realPath(launcher) === realPath(join(homeFolder(), FROM_HOME.slice(2)));
  return mayUseIt && !findProgram('session-continuity') && isUsual() ? FROM_HOME : undefined;
}

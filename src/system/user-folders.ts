import { join, resolve } from 'node:path';

/** On Windows the clients go by USERPROFILE, whatever a Unix shell there has set HOME to. */
export const homeFolder = (): string =>
  process.env[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'] || process.getBuiltinModule('node:os').homedir();

export const claudeFolder = (): string => resolve(process.env.CLAUDE_CONFIG_DIR || join(homeFolder(), '.claude'));

/** What belongs to the user and not to one checkout: the installed copy, the log, copies of decisions. */
export const userFolder = (): string => join(claudeFolder(), 'session-continuity');

/** Where chat clients that have no project keep their workspaces. */
export const workspacesFolder = (): string => resolve(process.env.CONTINUITY_DATA_DIR || userFolder(), 'workspaces');

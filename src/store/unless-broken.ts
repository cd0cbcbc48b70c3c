import { hasCode, messageOf } from '../errors.ts';
import type { Project } from './project.ts';

/** Runs `use` on a session or a file. One that cannot be read is named in a warning, and the others still count. */
export function unlessBroken<T>(project: Project, use: () => T): T[] {
  try {
    return [use()];
  } catch (error) {
    if (hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    project.warn(
      hasCode(error, 'EACCES')
        ? `a session was skipped (${messageOf(error)}). Make it yours with chown.`
        : messageOf(error),
    );
    return [];
  }
}

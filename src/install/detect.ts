import { delimiter, dirname, join } from 'node:path';
import { UsageError } from '../errors.ts';
import { ifAllowed, listFolder, tryStat } from '../system/files.ts';
import { userFolder } from '../system/user-folders.ts';
import { CLIENTS, resolveSetup } from './manifest.ts';

function isOnPath(program: string): boolean {
  const names = process.platform === 'win32' ? [`${program}.cmd`, `${program}.exe`] : [program];
  return (process.env.PATH ?? '')
    .split(delimiter)
    .some((folder) => folder && names.some((name) => ifAllowed(() => tryStat(join(folder, name)))?.isFile()));
}

function isPresent(client: string): boolean {
  const { file, signs } = resolveSetup(client);
  const { folder, program } = signs ?? { folder: dirname(file), program: client };
  // Our own folder lies inside Claude Code's, whichever client we were installed for.
  const isUsed = ifAllowed(() => listFolder(folder))?.some((name) => join(folder, name) !== userFolder());
  return isUsed || (program !== undefined && isOnPath(program));
}

function hasSettingsIn(client: string, project: string): boolean {
  try {
    resolveSetup(client, project);
    return true;
  } catch (error) {
    if (error instanceof UsageError) return false;
    throw error;
  }
}

/** The clients on this machine, by their folders or their programs. None of them is started. */
export const findClients = (project?: string): string[] =>
  CLIENTS.filter((client) => isPresent(client) && (!project || hasSettingsIn(client, project)));

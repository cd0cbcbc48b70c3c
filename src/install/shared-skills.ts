import { basename, dirname, join } from 'node:path';
import type { Setup } from '../hosts/setup.ts';
import { realPath, tryStat } from '../system/files.ts';
import { CLIENTS, resolveSetup } from './manifest.ts';

type Skill = NonNullable<Setup['skill']>;

/** Where a folder is, or will be once it is made, after all links. */
const placeOf = (path: string): string =>
  tryStat(path) || dirname(path) === path ? realPath(path) : join(placeOf(dirname(path)), basename(path));

/**
 * The skill of the first of `clients` that reads it from `folder`, by that path or through a link. Claude Code comes
 * first, since its permission rules match only its own spelling of the command.
 */
export const skillIn = (folder: string, clients: string[], project: string | undefined): Skill | undefined =>
  CLIENTS.filter((client) => clients.includes(client))
    .map((client) => resolveSetup(client, project).skill)
    .find((skill) => skill && placeOf(skill.folder) === placeOf(folder));

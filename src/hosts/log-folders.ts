import { join, resolve } from 'node:path';
import type * as z from 'zod/mini';
import { listFolder, readBytes } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { parseSettings } from '../system/jsonc.ts';
import { homeFolder } from '../system/user-folders.ts';

export const logsIn = (folder: string): string[] =>
  listFolder(folder)
    .filter((name) => /^[^.]+\.jsonl$/.test(name))
    .map((name) => join(folder, name));

/** The folders that a setting names, in the user's file or a project's. A relative one starts from the project. */
export function configuredFolders(
  setting: z.ZodMiniType<string>,
  files: { user: string; project: string },
  projects: string[],
): string[] {
  return projects.flatMap((project) =>
    [files.user, join(project, files.project)].flatMap((file) => {
      const folder = tryParse(setting, parseSettings(String(readBytes(file) ?? '')));
      return folder ? [resolve(project, folder.replace(/^~(?=$|[\\/])/, homeFolder))] : [];
    }),
  );
}

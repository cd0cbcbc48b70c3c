import { join } from 'node:path';
import * as z from 'zod/mini';
import { claudeSetup } from '../hosts/claude-code/setup.ts';
import { codexSetup } from '../hosts/codex/setup.ts';
import { EDITORS, editorSetup } from '../hosts/editors.ts';
import type { Place, Setup } from '../hosts/setup.ts';
import { Folder } from '../store/folder.ts';
import { statOf } from '../system/files.ts';
import { homeFolder, userFolder } from '../system/user-folders.ts';
import { Original } from './registration.ts';
import { appFolder } from './standby.ts';

export const CLIENTS = ['claude', 'codex', ...EDITORS] as const;
export type Client = (typeof CLIENTS)[number];

const Registration = z.object({
  client: z.enum(CLIENTS),
  project: z.optional(z.string()),
  file: z.string(),
  original: Original,
});
export type Registration = z.infer<typeof Registration>;

/** What has been installed where, so that it can be undone exactly. */
const Installed = z.object({ registrations: z.array(Registration), folders: z.array(z.string()) });
export type Installed = z.infer<typeof Installed>;

const NAME = 'installed.json';

export const recordPath = (): string => join(userFolder(), NAME);
export const readInstalled = (): Installed =>
  new Folder(userFolder()).read(NAME, Installed) ?? { registrations: [], folders: [] };

export const placeFor = (project?: string): Place => ({
  platform: process.platform,
  home: homeFolder(),
  env: process.env,
  app: appFolder(),
  node: process.execPath,
  project,
});

export function setupOf(client: Client, project?: string): Setup {
  const place = placeFor(project);
  return client === 'claude'
    ? claudeSetup(place)
    : client === 'codex'
      ? codexSetup(place)
      : editorSetup(client, place, (path) => statOf(path) !== undefined);
}

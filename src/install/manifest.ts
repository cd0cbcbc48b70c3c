import { join } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { EDITORS, editorSetup } from '../hosts/editors.ts';
import { findHost, HOSTS } from '../hosts/registry.ts';
import type { InstallEnvironment, Setup } from '../hosts/setup.ts';
import { Folder } from '../store/folder.ts';
import { tryStat } from '../system/files.ts';
import { homeFolder, userFolder } from '../system/user-folders.ts';
import { appFolder } from './precedence.ts';
import { Original } from './registration.ts';

export const CLIENTS: string[] = [...HOSTS.map(({ name }) => name), ...EDITORS];

const Registration = z.object({
  client: z.string(),
  project: z.optional(z.string()),
  file: z.string(),
  original: Original,
});
export type Registration = z.infer<typeof Registration>;

/** What has been installed where, so that it can be undone exactly. */
const Manifest = z.object({ registrations: z.array(Registration), folders: z.array(z.string()) });
export type Manifest = z.infer<typeof Manifest>;

const NAME = 'installed.json';

export const manifestPath = (): string => join(userFolder(), NAME);
export const readInstallManifest = (): Manifest =>
  new Folder(userFolder()).read(NAME, Manifest) ?? { registrations: [], folders: [] };

export const installEnvironment = (project?: string): InstallEnvironment => ({
  platform: process.platform,
  home: homeFolder(),
  env: process.env,
  app: appFolder(),
  node: process.execPath,
  project,
});

export function resolveSetup(client: string, project?: string): Setup {
  const environment = installEnvironment(project);
  const editor = EDITORS.find((name) => name === client);
  const setup = editor
    ? editorSetup(editor, environment, (path) => tryStat(path) !== undefined)
    : findHost(client)?.setup(environment);
  if (!setup) throw new Failure(`${manifestPath()} names "${client}", a client that this version does not know.`);
  return setup;
}

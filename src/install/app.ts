import { readdirSync, readlinkSync } from 'node:fs';
import { delimiter, join, relative } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { BUNDLES, PLUGIN_BUNDLES, type Setup } from '../hosts/setup.ts';
import { ifPresent, listFolder, readBytes, realPath, tryLstat, tryStat, withSlashes } from '../system/files.ts';
import { parseJson, prettyJson, tryParse } from '../system/json.ts';
import { homeFolder } from '../system/user-folders.ts';
import type { Changes } from './changes.ts';
import { batchFile, COMMANDS, inBatch, launchersFor } from './launchers.ts';
import { installEnvironment } from './manifest.ts';
import { appFolder } from './precedence.ts';

export const APP_BUNDLES = [
  'hooks.cjs',
  ...Object.values(BUNDLES),
  ...PLUGIN_BUNDLES,
  'launch.cjs',
  'status-line.cjs',
  'page.js',
  'page.css',
  'sc.cjs',
  'mcp-sdk.cjs',
].map((bundle) => `dist/${bundle}`);
const SKILL = 'skills/session-continuity';

export const isOlder = (version: string, other: string): boolean =>
  version.localeCompare(other, 'en', { numeric: true }) < 0;

export const versionIn = (folder: string): string | undefined =>
  tryParse(z.object({ version: z.string() }), parseJson(readBytes(join(folder, 'package.json')) ?? ''))?.version;

const skillFiles = (source: string): string[] =>
  (ifPresent(() => readdirSync(join(source, SKILL), { recursive: true, encoding: 'utf8' })) ?? [])
    .filter((name) => name.endsWith('.md'))
    .map(withSlashes)
    .sort();

function read(source: string, name: string): Buffer {
  const bytes = readBytes(join(source, name));
  if (!bytes) throw new Failure(`${join(source, name)} is missing. In a clone, run \`npm run build\` first.`);
  return bytes;
}

/** Copies the program under the user's folder, so that the clone or npx's cache can go. Each file changes in one step. */
export function copyApp(changes: Changes, source: string): void {
  const app = appFolder();
  const names = [...APP_BUNDLES, ...skillFiles(source).map((name) => `${SKILL}/${name}`)];
  const written = [
    ...names.map((name) => changes.write(join(app, name), read(source, name))),
    ...Object.entries(launchersFor(installEnvironment())).map(([name, script]) =>
      changes.write(join(app, name), script, 0o755),
    ),
    changes.write(join(app, 'package.json'), prettyJson({ version: versionIn(source) })),
  ];
  const [before, version] = [versionIn(app), versionIn(source)];
  const replaced = before && before !== version ? `, in place of ${before}` : '';
  if (!written.includes(true)) return;
  for (const name of listFolder(join(app, 'dist')))
    if (name.endsWith('.cache')) changes.remove(join(app, 'dist', name));
  changes.said.push(`copied version ${version} to ${app}${replaced}`);
}

/** Whether a skill folder is free or ours. An earlier tool's skill has the same name. */
export const isOwnSkillFolder = (folder: string): boolean =>
  !listFolder(folder).length || tryStat(join(folder, 'references/gates.md')) !== undefined;

export function copySkill(changes: Changes, source: string, { folder, command }: NonNullable<Setup['skill']>): void {
  const written = skillFiles(source).map((name) => {
    const text = read(source, `${SKILL}/${name}`).toString();
    return changes.write(
      join(folder, name),
      command ? text.replace(/(?<=^|`)session-continuity(?= [a-z<-])/gm, () => command) : text,
    );
  });
  if (written.includes(true)) changes.said.push(`copied the skill to ${folder}`);
}

const launcher = (): string => join(appFolder(), 'bin/session-continuity');
const linkFolder = (): string => join(homeFolder(), '.local/bin');
const isOurLink = (path: string): boolean =>
  Boolean(tryLstat(path)?.isSymbolicLink()) && readlinkSync(path) === launcher();
const searchPath = (): string[] => (process.env.PATH ?? '').split(delimiter).filter(Boolean);

const shimPath = (): string => join(linkFolder(), 'session-continuity.cmd');
const isOurShim = (): boolean => /session-continuity[\\/]app[\\/]/.test(String(readBytes(shimPath())));

/** Claude Code's own installer puts this folder on PATH, and its PowerShell tool finds the command no other way. */
function writeWindowsShim(changes: Changes): string[] {
  if (tryLstat(shimPath()) && !isOurShim())
    return [`${shimPath()} is another program. Add ${join(appFolder(), 'bin')} to PATH.`];
  const script = batchFile(installEnvironment(), inBatch(join(appFolder(), 'dist', 'sc.cjs'), homeFolder()));
  if (changes.write(shimPath(), script)) changes.said.push(`wrote ${shimPath()}`);
  const isOnPath = searchPath().some((folder) => relative(folder, linkFolder()) === '');
  return isOnPath ? [] : [`For the command in your own shell and in PowerShell, add ${linkFolder()} to PATH.`];
}

/** Links the command under each of its names that no other program has. Returns advice for the person. */
export function linkCommands(changes: Changes): string[] {
  if (process.platform === 'win32') return writeWindowsShim(changes);
  const advice: string[] = [];
  const isAnother = (path: string): boolean =>
    tryLstat(path) !== undefined &&
    !isOurLink(path) &&
    !/(?:dist\/sc\.cjs|app\/bin\/session-continuity)$/.test(realPath(path));
  for (const name of COMMANDS) {
    const path = join(linkFolder(), name);
    const taken = [
      path,
      ...(name === 'session-continuity' ? [] : searchPath().map((folder) => join(folder, name))),
    ].find(isAnother);
    if (taken) advice.push(`\`${name}\` was not linked, because ${taken} is another program.`);
    else if (!tryLstat(path)) {
      changes.link(path, launcher());
      changes.said.push(`linked ${path}`);
    }
  }
  const isOnPath = searchPath().some((folder) => realPath(folder) === realPath(linkFolder()));
  return isOnPath
    ? advice
    : [
        ...advice,
        'For the command in your own shell, add this to its profile:\n  export PATH="$HOME/.local/bin:$PATH"',
      ];
}

export function removeApp(changes: Changes): void {
  const links = COMMANDS.map((name) => join(linkFolder(), name)).filter(isOurLink);
  for (const path of [...links, ...(isOurShim() ? [shimPath()] : []), appFolder()])
    if (changes.remove(path)) changes.said.push(`removed ${path}`);
}

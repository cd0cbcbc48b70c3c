// Where a remote is, and how plain git would reach it from the project.

import { resolve } from 'node:path';
import { Failure, UsageError } from '../errors.ts';
import { tryStat } from '../system/files.ts';
import { inline } from '../text/plain.ts';

/** What git prints when it is run in the project, or nothing. */
export type AskGit = (...args: string[]) => string;
export type Setting = [key: string, value: string];

/** These are about the project's own repository and branches, or have been applied already. */
const NOT_PASSED =
  /^(?:core\.(?!(?:sshcommand|askpass|gitproxy)$)|(?:url|include|includeif|extensions|remote|branch|hook|init|push|fetch|submodule)\.)/;
const OF_REMOTE = /^remote\.(.+)\.(proxy|proxyauthmethod|receivepack|uploadpack|vcs)$/;
/** The name that the remote has in the scratch repository. */
export const REMOTE = 'session-continuity-remote';

const isUrl = (text: string): boolean => /^[^/\\]{2,}:/.test(text);

/** The URL that git would use for a remote's name, a URL or a folder, with `insteadOf` applied. */
export function resolveUrl(given: string, direction: 'push' | 'pull', top: string, ask: AskGit): string {
  if (!given.trim() || given.startsWith('-')) throw new UsageError(`"${inline(given, 80)}" is not a remote.`);
  const names = ask('remote').split('\n');
  const isNamed = names.includes(given);
  if (!isNamed && !isUrl(given) && !tryStat(given))
    throw new Failure(
      `"${inline(given, 80)}" is no URL, no folder and none of this repository's remotes (${names.join(', ') || 'it has none'}).`,
    );
  const named = isNamed && ask('remote', 'get-url', ...(direction === 'push' ? ['--push'] : []), '--', given);
  const url = named || rewritten(isUrl(given) ? given : resolve(given), direction, ask);
  return isUrl(url) ? url : resolve(top, url);
}

/** Only the list of remotes shows `pushInsteadOf` applied to a URL that no remote has. */
function rewritten(url: string, direction: 'push' | 'pull', ask: AskGit): string {
  const listed = ask('-c', `remote.${REMOTE}.url=${url}`, 'remote', '--verbose');
  return (
    new RegExp(`^${REMOTE}\\t(.*) \\(${direction === 'push' ? 'push' : 'fetch'}\\)$`, 'm').exec(listed)?.[1] ?? url
  );
}

/** The settings by which the project reaches the remote `given`, from every scope and include, in git's order. */
export function reachingSettings(given: string, ask: AskGit): Setting[] {
  return ask('config', '--list', '-z')
    .split('\0')
    .flatMap((setting): Setting[] => {
      const [key = '', ...lines] = setting.split('\n');
      const value = lines.length ? lines.join('\n') : 'true';
      const [, remote, name] = OF_REMOTE.exec(key) ?? [];
      if (remote === given) return [[`remote.${REMOTE}.${name}`, value]];
      return !key || NOT_PASSED.test(key) ? [] : [[key, value]];
    });
}

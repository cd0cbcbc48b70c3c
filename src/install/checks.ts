import { dirname, join } from 'node:path';
import { messageOf } from '../errors.ts';
import { isApproved } from '../hosts/codex/setup.ts';
import { BUNDLES, type Setup } from '../hosts/setup.ts';
import { readBytes, readExact, statOf } from '../system/files.ts';
import { APP_BUNDLES, versionIn } from './app.ts';
import type { JsonFile } from './json-file.ts';
import { type Client, setupOf } from './record.ts';
import { isRegistered, openSettings, ourHooks } from './registration.ts';
import { appFolder } from './standby.ts';
import { tryHooks } from './trial.ts';

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
  cure?: string;
}

export const passed = (name: string, detail: string): Check => ({ name, ok: true, detail });
export const failed = (name: string, detail: string, cure: string): Check => ({ name, ok: false, detail, cure });

const REINSTALL =
  'Install again from a clone (`npm run setup`) or from the package. The installed copy cannot mend itself.';

export function checkApp(source: string): Check {
  const missing = [...APP_BUNDLES, 'hook.sh', 'bin/session-continuity'].filter(
    (name) => !statOf(join(appFolder(), name)),
  );
  if (missing.length) return failed('bundles', `missing from ${appFolder()}: ${missing.join(', ')}`, REINSTALL);
  const [installed = '0', running = '0'] = [versionIn(appFolder()), versionIn(source)];
  if (installed.localeCompare(running, 'en', { numeric: true }) < 0)
    return failed('bundles', `the installed version, ${installed}, is older than this one, ${running}`, REINSTALL);
  return passed('bundles', `version ${installed} in ${appFolder()}`);
}

function checkHooks(host: 'claude' | 'codex', setup: Setup, json: JsonFile, again: string): Check[] {
  const found = Object.keys(BUNDLES).map((hook) => ({ hook, ours: ourHooks(json, hook)[0] }));
  const missing = found.filter(({ ours }) => !ours).map(({ hook }) => hook);
  if (missing.length) return [failed(`${host} hooks`, `${setup.file} lacks ${missing.join(', ')}`, again)];
  const fault = tryHooks(host, Object.fromEntries(found.map(({ hook, ours }) => [hook, ours])));
  const checks = [
    fault
      ? failed(`${host} hooks`, fault, REINSTALL)
      : passed(`${host} hooks`, `all four in ${setup.file} saved and restored a trial session`),
  ];

  if (setup.skill && !statOf(join(setup.skill.folder, 'SKILL.md')))
    checks.push(failed(`${host} skill`, `${setup.skill.folder} is missing`, again));
  const allowed = json.at(['permissions', 'allow'])?.children?.map(({ value }) => value) ?? [];
  if (
    setup.allow &&
    !setup.allow.every((rule) => allowed.includes(rule)) &&
    !allowed.includes('Bash(session-continuity *)')
  ) {
    checks.push(failed('permissions', `${setup.file} lacks allow rules, so the model's saves will ask first`, again));
  }
  const config = host === 'codex' ? String(readBytes(join(dirname(setup.file), 'config.toml')) ?? '') : undefined;
  if (
    config !== undefined &&
    !found.every(({ hook, ours }) => ours && isApproved(config, hook, ours.group, ours.handler))
  ) {
    checks.push(
      failed(
        'codex approval',
        'the hooks are not yet approved, so Codex skips them',
        'Start `codex` and approve the four session-continuity hooks, or use /hooks.',
      ),
    );
  }
  return checks;
}

/** Checks one client's settings. One that we are not registered with has nothing to check, unless it is `expected`. */
export function checkClient(client: Client, project: string | undefined, expected: boolean): Check[] {
  const setup = setupOf(client, project);
  const again = `Run \`session-continuity install --host ${client}${project ? ' --project' : ''}\`.`;
  try {
    const json = openSettings(setup, readExact(setup.file));
    if (!isRegistered(json, setup)) return expected ? [failed(client, `not registered in ${setup.file}`, again)] : [];
    return client === 'claude' || client === 'codex'
      ? checkHooks(client, setup, json, again)
      : [passed(client, `the MCP server is registered in ${setup.file}`)];
  } catch (error) {
    return expected ? [failed(client, messageOf(error), `Mend ${setup.file}.`)] : [];
  }
}

import { join } from 'node:path';
import { messageOf } from '../errors.ts';
import type { Host } from '../hosts/host.ts';
import { findHost } from '../hosts/registry.ts';
import type { Setup } from '../hosts/setup.ts';
import { CORE_HOOKS } from '../hosts/setup.ts';
import { readBytes, readExact, tryStat } from '../system/files.ts';
import { parseSettings } from '../system/jsonc.ts';
import { APP_BUNDLES, isOlder, versionIn } from './app.ts';
import type { JsonFile } from './json-file.ts';
import { launchersFor } from './launchers.ts';
import { installEnvironment, resolveSetup } from './manifest.ts';
import { isOwnFile } from './own-file.ts';
import { appFolder } from './precedence.ts';
import { hasOurServer, isRegistered, isSecondPart, missingRules, openSettings, ourHooks } from './registration.ts';
import { type Commands, smokeTestHooks } from './smoke-test.ts';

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
  const missing = [...APP_BUNDLES, ...Object.keys(launchersFor(installEnvironment()))].filter(
    (name) => !tryStat(join(appFolder(), name)),
  );
  if (missing.length) return failed('bundles', `missing from ${appFolder()}: ${missing.join(', ')}`, REINSTALL);
  const [installed = '0', running = '0'] = [versionIn(appFolder()), versionIn(source)];
  if (isOlder(installed, running))
    return failed('bundles', `the installed version, ${installed}, is older than this one, ${running}`, REINSTALL);
  return passed('bundles', `version ${installed} in ${appFolder()}`);
}

/** Runs a host's hooks for real, and looks for its skill. */
function checkTrial(host: Host, setup: Setup, commands: Commands, again: string): Check[] {
  const fault = smokeTestHooks(host, commands);
  const checks = [
    fault
      ? failed(`${host.name} hooks`, fault, REINSTALL)
      : passed(`${host.name} hooks`, `those in ${setup.file} saved and restored a trial session`),
  ];
  if (setup.skill && !tryStat(join(setup.skill.folder, 'SKILL.md')))
    checks.push(failed(`${host.name} skill`, `${setup.skill.folder} is missing`, again));
  return checks;
}

function checkHooks(host: Host, setup: Setup, json: JsonFile, again: string): Check[] {
  const events = setup.events ? Object.keys(setup.events) : CORE_HOOKS;
  const found = events.flatMap((hook) =>
    ourHooks(json, hook)
      .filter((ours) => !isSecondPart(ours))
      .slice(0, 1)
      .map((ours) => ({ hook, ...ours })),
  );
  const missing = events.filter((hook) => !found.some((ours) => ours.hook === hook));
  if (missing.length) return [failed(`${host.name} hooks`, `${setup.file} lacks ${missing.join(', ')}`, again)];
  const commands = Object.fromEntries(found.map((ours) => [setup.events?.[ours.hook] ?? ours.hook, ours]));
  const checks = checkTrial(host, setup, commands, again);
  const second = ourHooks(json, 'SessionStart')
    .filter(isSecondPart)
    .map((ours) => ({ hook: 'SessionStart', ...ours }));
  if (setup.secondPart && !second.length)
    checks.push(
      passed(
        `${host.name} briefings`,
        `they have only their first part, since ${setup.file} lacks the second SessionStart hook. ${again}`,
      ),
    );
  const lacking = missingRules(json, setup).map(({ list }) => list);
  const allowsAll = json
    .at(['permissions', 'allow'])
    ?.children?.some(({ value }) => value === 'Bash(session-continuity *)');
  if (lacking.includes('allow') && !allowsAll)
    checks.push(failed('permissions', `${setup.file} lacks allow rules, so the model's saves will ask first`, again));
  else if (lacking.includes('ask'))
    checks.push(
      failed('permissions', `${setup.file} lacks ask rules, so a model can reach other projects unasked`, again),
    );
  const unapproved = setup.checkApproval?.([...found, ...second]);
  if (unapproved) checks.push(failed(`${host.name} approval`, unapproved.detail, unapproved.cure));
  return checks;
}

function checkOffSwitch(host: Host, { file, offSwitch }: Setup, root: string): Check[] {
  if (!offSwitch) return [];
  return [...new Set([file, join(root, offSwitch.projectFile)])].flatMap((path) => {
    const key = offSwitch.find(parseSettings(String(readBytes(path) ?? '')));
    return key
      ? [failed('enabled', `${host.title}'s hooks are disabled by "${key}" in ${path}`, `Change "${key}" there.`)]
      : [];
  });
}

/** Checks one client's settings, for work in `root`. One that we are not registered with has nothing to check, unless it is `expected`. */
export function checkClient(client: string, project: string | undefined, expected: boolean, root: string): Check[] {
  const setup = resolveSetup(client, project);
  const again = `Run \`session-continuity install --host ${client}${project ? ' --project' : ''}\`.`;
  const absent = expected ? [failed(client, `not registered in ${setup.file}`, again)] : [];
  const host = findHost(client);
  try {
    const text = readExact(setup.file);
    if (host && setup.own) {
      if (!isOwnFile(text)) return absent;
      return text === setup.own.text
        ? checkTrial(host, setup, setup.own.commands, again)
        : [failed(`${client} hooks`, `${setup.file} is not as this version writes it`, again)];
    }
    const json = openSettings(setup, text);
    if (!isRegistered(json, setup)) return absent;
    const hooks =
      host && setup.hooks ? [...checkHooks(host, setup, json, again), ...checkOffSwitch(host, setup, root)] : [];
    if (!setup.server) return hooks;
    if (!hasOurServer(json, setup)) return [failed(client, `${setup.file} lacks the MCP server`, again), ...hooks];
    return [passed(client, `the MCP server is registered in ${setup.file}`), ...hooks];
  } catch (error) {
    return expected ? [failed(client, messageOf(error), `Mend ${setup.file}.`)] : [];
  }
}

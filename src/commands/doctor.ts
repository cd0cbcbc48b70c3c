import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { findHost, HOSTS } from '../hosts/registry.ts';
import { BUNDLES } from '../hosts/setup.ts';
import type { Check } from '../install/checks.ts';
import { checkApp, checkClient, failed, passed } from '../install/checks.ts';
import { checkDrift } from '../install/drift.ts';
import { checkDocker, checkSharing } from '../install/ignore-checks.ts';
import { CLIENTS, readInstallManifest } from '../install/manifest.ts';
import { appFolder } from '../install/precedence.ts';
import { smokeTestHooks } from '../install/smoke-test.ts';
import { callsToday, listCalls } from '../store/curator-calls.ts';
import { errorLogPath, problemsSince } from '../store/error-log.ts';
import { isNoProject, MEMORY, type Project } from '../store/project.ts';
import { isSwitchedOff } from '../system/enabled.ts';
import { ifPresent, readBytes, tryStat } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import { claudeFolder, userFolder } from '../system/user-folders.ts';
import { count } from '../text/clip.ts';
import { DAY, formatMinute } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { defineCommand } from './define.ts';
import { validate } from './handoff/validate.ts';
import { hasLogsToImport } from './import.ts';

const Switches = z.object({
  disableAllHooks: z.optional(z.unknown()),
  env: z.optional(z.record(z.string(), z.unknown())),
});

function checkPlugin(source: string): Check {
  const commands = Object.entries(BUNDLES).map(([hook, bundle]) => [
    hook,
    { command: 'node', args: [join(source, 'dist', bundle)] },
  ]);
  const fault = smokeTestHooks(HOSTS[0], Object.fromEntries(commands));
  return fault
    ? failed('plugin hooks', fault, 'Install the plugin again.')
    : passed('plugin hooks', 'they saved and restored a trial session');
}

function checkClients(source: string, { root }: Project): Check[] {
  const { registrations } = readInstallManifest();
  const checks = CLIENTS.flatMap((client) => {
    const host = findHost(client);
    const projects = host === HOSTS[0] && !isNoProject(root) ? [undefined, root] : [undefined];
    const found = projects.flatMap((project) => {
      const isExpected = registrations.some((known) => known.client === client && known.project === project);
      return checkClient(client, project, isExpected, root);
    });
    return host && found.length ? [...found, ...checkDrift(host)] : found;
  });
  if (checks.length) return [checkApp(source), ...checks];
  // Claude Code puts a plugin's bin folder on PATH.
  const isPlugin = tryStat(join(source, '.claude-plugin')) && (process.env.PATH ?? '').includes(join(source, 'bin'));
  return isPlugin ? [checkPlugin(source), ...checkDrift(HOSTS[0])] : checkClient(HOSTS[0].name, undefined, true, root);
}

function checkSwitches(project: Project): Check[] {
  const files = [
    join(claudeFolder(), 'settings.json'),
    ...['settings.json', 'settings.local.json'].map((name) => join(project.root, '.claude', name)),
  ];
  const checks = [...new Set(files)].flatMap((file) => {
    const switches = tryParse(Switches, parseJson(readBytes(file) ?? ''));
    const key =
      switches?.disableAllHooks === true
        ? 'disableAllHooks'
        : isSwitchedOff(switches?.env ?? {})
          ? 'env.SESSION_CONTINUITY'
          : undefined;
    return key ? [failed('enabled', `hooks are disabled by "${key}" in ${file}`, `Remove "${key}" there.`)] : [];
  });
  if (isSwitchedOff())
    checks.push(
      failed(
        'enabled',
        `hooks are disabled by SESSION_CONTINUITY=${process.env.SESSION_CONTINUITY}`,
        'Unset that variable.',
      ),
    );
  if (!project.settings.enabled)
    checks.push(
      failed('enabled', 'hooks are disabled by "enabled": false in session-continuity.json', 'Remove that setting.'),
    );
  return [...checks, ...[...project.warnings].map((warning) => failed('settings', warning, 'Mend that file.'))];
}

function checkWritable(folders: string[]): Check[] {
  return folders.flatMap((folder) => {
    try {
      ifPresent(() => accessSync(folder, constants.W_OK | constants.X_OK));
      return [];
    } catch {
      return [failed('permissions', `${folder} cannot be written`, 'Give your user write access to it.')];
    }
  });
}

function checkStore(context: CommandContext): Check {
  const { memory, root } = context.project;
  const folder = tryStat(memory.path);
  if (!folder) return passed('store', `nothing is stored for ${root} yet`);
  const [locked] = checkWritable([memory.path]);
  if (locked) return locked;
  if (!memory.list('sessions').length) return passed('store', `no session is stored for ${root} yet`);
  if (process.platform !== 'win32' && (tryStat(memory.pathOf('sessions'))?.mode ?? 0) & folder.mode & 0o077)
    return failed('store', `other users can read ${memory.path}`, `Run: chmod 700 ${MEMORY}`);
  const [error] = validate(context).errors;
  return error
    ? failed('store', error, '`session-continuity validate` has the details.')
    : passed('store', `${memory.path} passes its gates`);
}

function checkLog(): Check {
  const problems = problemsSince(Math.max(Date.now() - DAY, tryStat(join(appFolder(), 'dist/stop.cjs'))?.mtimeMs ?? 0));
  if (!problems.length) return passed('log', 'no recent errors');
  return failed(
    'log',
    `${count(problems.length, 'recent error')}, the last: ${problems.at(-1)}`,
    `Read ${errorLogPath()}, mend the cause, then delete that file.`,
  );
}

const NOT_SIGNED_IN =
  /\b(?:40[13]|log(?:ged)?[ -]?in|sign(?:ed)?[ -]in|unauthori[sz]ed|authenticat\w+|OAuth)\b|api.?key/i;
const SIGN_IN =
  "Sign in with the client's own login, or set its API key where hooks see it. Claude Code does not pass CLAUDE_CODE_OAUTH_TOKEN on to hooks.";

function checkCurator({ settings }: Project): Check[] {
  if (!settings.curator && !settings.learn) return [];
  const last = listCalls().at(-1);
  if (!last?.problem) return [passed('curator', `on; ${count(callsToday().length, 'call')} in the last 24 hours`)];
  const isSignIn = NOT_SIGNED_IN.test(last.problem);
  const retry = `\`session-continuity ${last.session === 'learn' ? 'learn' : 'curate'}\` tries again now.`;
  return [
    failed(
      'curator',
      `its last call, at ${formatMinute(last.at)}, ${isSignIn ? 'could not sign in' : 'changed nothing'}: ${last.problem}`,
      isSignIn ? `${SIGN_IN} ${retry}` : retry,
    ),
  ];
}

/** Runs the installed hooks for real, and checks everything else that can keep them from working. */
export function doctor(source: string, context: CommandContext): { ok: boolean; checks: Check[] } {
  const { project } = context;
  const checks = [
    // On a Node that is too old, the program has said so and ended before this.
    passed('node', `Node ${process.versions.node}`),
    ...checkClients(source, project),
    ...checkSwitches(project),
    ...checkWritable([userFolder(), join(userFolder(), 'open')]),
    checkStore(context),
    ...checkDocker(project),
    ...checkSharing(project),
    ...checkCurator(project),
    ...(hasLogsToImport(project)
      ? [
          passed(
            'import',
            'this repository has earlier sessions that are not stored; `session-continuity import` takes them in',
          ),
        ]
      : []),
    checkLog(),
  ];
  project.warnings.clear();
  return { ok: checks.every(({ ok }) => ok), checks };
}

export const doctorCommand = defineCommand({
  usage: 'doctor',
  aliases: ['test'],
  description: 'Run the installed hooks in a scratch project, and say how to mend what fails',
  example: 'doctor',
  progress: 'Running the hooks',
  run({ packageFolder, context }) {
    const data = doctor(packageFolder, context);
    const lines = data.checks.map(
      ({ ok, name, detail, cure }) => `${ok ? '✓' : '✗'} ${name}: ${detail}${cure ? `\n    ${cure}` : ''}`,
    );
    const verdict = data.ok ? ['All is well. Sessions that start from now on are remembered.'] : [];
    return { data, text: [...lines, ...verdict].join('\n'), failed: !data.ok };
  },
});

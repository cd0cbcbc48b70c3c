import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { BUNDLES } from '../hosts/setup.ts';
import { type Check, checkApp, checkClient, failed, passed } from '../install/checks.ts';
import { checkDocker } from '../install/docker.ts';
import { CLIENTS, readInstalled } from '../install/record.ts';
import { appFolder } from '../install/standby.ts';
import { tryHooks } from '../install/trial.ts';
import { errorLogPath, problemsSince } from '../store/error-log.ts';
import { isNoProject, MEMORY, type Project } from '../store/project.ts';
import { ifPresent, readBytes, statOf } from '../system/files.ts';
import { fit, parseJson } from '../system/json.ts';
import { claudeFolder, userFolder } from '../system/user-folders.ts';
import { count } from '../text/clip.ts';
import { DAY } from '../text/time.ts';
import { isSwitchedOff } from './hooks/switch.ts';
import type { Scope } from './scope.ts';
import { validate } from './validate.ts';

export type { Check };

const OLDEST_NODE = '20.16.0';
const Switches = z.object({
  disableAllHooks: z.optional(z.unknown()),
  env: z.optional(z.record(z.string(), z.unknown())),
});

function checkNode(): Check {
  const { node } = process.versions;
  const isOld = node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) < 0;
  return isOld
    ? failed(
        'node',
        `Node ${node} is too old`,
        `Install Node ${OLDEST_NODE} or later, then install session-continuity again.`,
      )
    : passed('node', `Node ${node}`);
}

function checkClients(source: string, { root }: Project): Check[] {
  const { registrations } = readInstalled();
  const checks = [
    ...CLIENTS.map((client) => [client, undefined] as const),
    ...(isNoProject(root) ? [] : [['claude', root] as const]),
  ].flatMap(([client, project]) =>
    checkClient(
      client,
      project,
      registrations.some((known) => known.client === client && known.project === project),
    ),
  );
  if (
    checks.length ||
    !statOf(join(source, '.claude-plugin')) ||
    !(process.env.PATH ?? '').includes(join(source, 'bin'))
  ) {
    return checks.length ? [checkApp(source), ...checks] : checkClient('claude', undefined, true);
  }
  // Claude Code puts a plugin's bin folder on PATH, so this copy is running as the plugin.
  const fault = tryHooks(
    'claude',
    Object.fromEntries(
      Object.entries(BUNDLES).map(([hook, bundle]) => [
        hook,
        { command: 'node', args: [join(source, 'dist', bundle)] },
      ]),
    ),
  );
  return [
    fault
      ? failed('plugin hooks', fault, 'Install the plugin again.')
      : passed('plugin hooks', 'all four saved and restored a trial session'),
  ];
}

function checkSwitches(project: Project): Check[] {
  const files = [
    join(claudeFolder(), 'settings.json'),
    ...['settings.json', 'settings.local.json'].map((name) => join(project.root, '.claude', name)),
  ];
  const checks = [...new Set(files)].flatMap((file) => {
    const switches = fit(Switches, parseJson(readBytes(file) ?? ''));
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

function checkStore(scope: Scope): Check {
  const { memory, root } = scope.project;
  const folder = statOf(memory.path);
  if (!folder) return passed('store', `nothing is stored for ${root} yet`);
  const [locked] = checkWritable([memory.path]);
  if (locked) return locked;
  if (!memory.list('sessions').length) return passed('store', `no session is stored for ${root} yet`);
  if (process.platform !== 'win32' && (statOf(memory.pathOf('sessions'))?.mode ?? 0) & folder.mode & 0o077)
    return failed('store', `other users can read ${memory.path}`, `Run: chmod 700 ${MEMORY}`);
  const [error] = validate(scope).errors;
  return error
    ? failed('store', error, '`session-continuity validate` has the details.')
    : passed('store', `${memory.path} passes its gates`);
}

function checkLog(): Check {
  const problems = problemsSince(Math.max(Date.now() - DAY, statOf(join(appFolder(), 'dist/stop.cjs'))?.mtimeMs ?? 0));
  if (!problems.length) return passed('log', 'no recent errors');
  return failed(
    'log',
    `${count(problems.length, 'recent error')}, the last: ${problems.at(-1)}`,
    `Read ${errorLogPath()}, mend the cause, then delete that file.`,
  );
}

/** Runs the installed hooks for real, and checks everything else that can keep them from working. */
export function doctor(source: string, scope: Scope): { ok: boolean; checks: Check[] } {
  const { project } = scope;
  const checks = [
    checkNode(),
    ...checkClients(source, project),
    ...checkSwitches(project),
    ...checkWritable([userFolder(), join(userFolder(), 'open')]),
    checkStore(scope),
    ...checkDocker(project),
    checkLog(),
  ];
  project.warnings.clear();
  return { ok: checks.every(({ ok }) => ok), checks };
}

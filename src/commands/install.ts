import { Failure } from '../errors.ts';
import { HOSTS } from '../hosts/registry.ts';
import type { Setup } from '../hosts/setup.ts';
import { copyApp, copySkill, isOwnSkillFolder, linkCommands, removeApp } from '../install/app.ts';
import { Changes } from '../install/changes.ts';
import { findClients } from '../install/detect.ts';
import { CLIENTS, manifestPath, readInstallManifest, resolveSetup } from '../install/manifest.ts';
import {
  extendOriginal,
  mayHoldOurEntries,
  openSettings,
  originalOf,
  withOurEntries,
  withoutOurEntries,
} from '../install/registration.ts';
import { skillIn } from '../install/shared-skills.ts';
import { addStatusLine } from '../install/status-line.ts';
import { isOn, setSwitches } from '../install/user-settings.ts';
import { encode } from '../store/format.ts';
import { isNoProject, type Project, staysInside } from '../store/project.ts';
import { readBytes, readExact, realPath, tryLstat } from '../system/files.ts';
import { userFolder } from '../system/user-folders.ts';
import type { Report, Terminal } from './define.ts';
import { defineCommand } from './define.ts';
import { adviseImport, offerImport } from './install-import.ts';
import { adviseLearning, offerLearning } from './offer-learning.ts';
import { flag, someOf } from './options.ts';

export { CLIENTS };

/** In place of a client's name: every one that is on this machine. */
const ALL = 'all';

export interface InstallOptions {
  clients: string[];
  /** The root, for `--project`. */
  project?: string;
  dryRun?: boolean;
  curator?: boolean;
  learn?: boolean;
  statusline?: boolean;
}

export interface InstallReport {
  dryRun: boolean;
  changes: string[];
  advice: string[];
}

function finish(changes: Changes, advice: string[], dryRun = false): InstallReport {
  if (!dryRun) changes.apply();
  return { dryRun, changes: changes.said, advice };
}

/** Turns on what is asked for, and mentions the curator while it is off. A command that is set stays. */
function setUpModels(changes: Changes, options: InstallOptions): string[] {
  const wanted = (['curator', 'learn'] as const).filter((key) => options[key] && !isOn(key));
  setSwitches(changes, wanted, true);
  return options.curator || isOn('curator')
    ? []
    : [
        'For better briefings, `session-continuity install --curator` lets a cheap model choose the quotes. It uses a little of your quota.',
      ];
}

function refuseEscape(project: string | undefined, paths: (string | undefined)[]): void {
  if (!project) return;
  if (isNoProject(project))
    throw new Failure(`${project} is not a project. Run this inside one, or leave out --project.`);
  const outside = paths.find((path) => path && !staysInside(project, path));
  if (outside) throw new Failure(`${outside} leads outside the project through a link; nothing was written.`);
}

/** The clients to set up, and a line on those that were found. */
function chooseClients(
  { clients, project }: InstallOptions,
  installed: string[],
): { chosen: string[]; said: string[] } {
  if (clients.includes(ALL)) {
    const found = findClients(project);
    const chosen = [...found, ...clients.filter((client) => client !== ALL)];
    if (!chosen.length) throw new Failure('No client was found on this machine. Name one with --host.');
    return { chosen, said: found.length ? [`Found on this machine: ${found.join(', ')}.`] : [] };
  }
  if (clients.length) return { chosen: clients, said: [] };
  const chosen = [HOSTS[0].name];
  const others = project ? [] : findClients().filter((client) => ![...chosen, ...installed].includes(client));
  const offer = `Also on this machine: ${others.join(', ')}. \`session-continuity install --host all\` sets them up too.`;
  return { chosen, said: others.length ? [offer] : [] };
}

const describeEntries = ({ server, hooks, own, permissions }: Setup): string =>
  [server && 'the MCP server', (hooks || own) && 'the hooks', permissions && 'permission rules']
    .filter(Boolean)
    .join(' and ');

function refuseStatusLine(clients: string[], project: string | undefined): void {
  if (clients.some((client) => resolveSetup(client, project).statusLine)) return;
  const cause = project
    ? "A project's status line would hide each teammate's own. Run `install --statusline` without --project"
    : 'The status line is for Claude Code alone, and on Windows it needs Git Bash';
  throw new Failure(`${cause}; nothing was written.`);
}

/** Copies the program and registers it with each client. A second run changes nothing. `source` is the package's folder. */
export function install(source: string, options: InstallOptions): InstallReport {
  const { project, dryRun, statusline } = options;
  const changes = new Changes();
  const { registrations, folders } = readInstallManifest();
  const installed = registrations.filter((known) => !known.project).map(({ client }) => client);
  const { chosen, said: advice } = chooseClients(options, installed);
  if (statusline) refuseStatusLine(chosen, project);
  const readers = [
    ...chosen,
    ...registrations.filter((known) => known.project === project).map(({ client }) => client),
  ];
  const skills = new Set<string | undefined>();
  copyApp(changes, source);
  for (const client of new Set(chosen)) {
    const setup = resolveSetup(client, project);
    const { file } = setup;
    // Several hosts share one copy.
    const shared = setup.skill && skillIn(setup.skill.folder, readers, project);
    const skill = skills.has(shared?.folder) ? undefined : shared;
    skills.add(skill?.folder);
    refuseEscape(project, [file, skill?.folder]);
    const text = readExact(file);
    const known = registrations.find((registration) => registration.file === file);
    const registered = withOurEntries(setup, text);
    const original = known ? extendOriginal(known.original, setup, text) : originalOf(setup, text);
    const ours = statusline ? setup.statusLine : undefined;
    const written = ours ? addStatusLine(openSettings(setup, registered), ours, original) : registered;
    changes.write(file, written);
    if (registered !== text) changes.said.push(`added ${describeEntries(setup)} to ${file}`);
    if (written !== registered) changes.said.push(`added the status line to ${file}`);
    if (known) known.original = original;
    else registrations.push({ client, project, file, original });
    if (skill && isOwnSkillFolder(skill.folder)) copySkill(changes, source, skill);
    else if (skill)
      advice.push(
        `The skill was not copied, because ${skill.folder} holds another one. Move that away and run this again.`,
      );
    if (setup.advice) advice.push(setup.advice);
  }
  advice.push(...linkCommands(changes), ...setUpModels(changes, options));
  const made = changes.newFolders.filter((folder) => !folder.startsWith(`${userFolder()}/`));
  changes.write(manifestPath(), `${encode({ registrations, folders: [...new Set([...folders, ...made])] })}\n`, 0o600);
  return finish(changes, advice, dryRun);
}

/** Undoes `install` for the given clients, or for all. Memory stays. The program goes with its last registration. */
export function uninstall({ clients: named, project, dryRun }: InstallOptions): InstallReport {
  const clients = named.includes(ALL) ? [] : named;
  const changes = new Changes();
  const { registrations, folders } = readInstallManifest();
  const here = registrations.filter((known) => known.project === project);
  const chosen = new Set(clients.length ? clients : [HOSTS[0].name, ...here.map(({ client }) => client)]);
  const staying = here.map(({ client }) => client).filter((client) => !chosen.has(client));
  const skills = new Set<string>();
  for (const client of chosen) {
    const setup = resolveSetup(client, project);
    const known = here.filter((registration) => registration.client === client);
    refuseEscape(project, [setup.file, setup.skill?.folder]);
    for (const file of new Set([setup.file, ...known.map((registration) => registration.file)])) {
      const original = known.find((registration) => registration.file === file)?.original;
      if (!original && !mayHoldOurEntries(setup, String(readBytes(file) ?? ''))) continue;
      const text = readExact(file);
      const restored = text && withoutOurEntries({ ...setup, file }, text, original);
      if (restored === text) continue;
      if (restored === undefined) changes.remove(realPath(file));
      else changes.write(file, restored);
      changes.said.push(`removed our entries from ${file}`);
    }
    const skill = setup.skill?.folder;
    // A skill that several hosts share goes with the last of them, and once.
    if (!skill || skills.has(skill) || skillIn(skill, staying, project)) continue;
    skills.add(skill);
    if (tryLstat(skill) && isOwnSkillFolder(skill) && changes.remove(skill)) changes.said.push(`removed ${skill}`);
  }
  const left = registrations.filter((known) => !(here.includes(known) && chosen.has(known.client)));
  const isLast = !left.length || (!project && !clients.length);
  if (isLast) removeApp(changes);
  if (left.length) changes.write(manifestPath(), `${encode({ registrations: left, folders })}\n`);
  else changes.remove(manifestPath());
  changes.removeIfEmpty(folders);
  const idle = isLast
    ? left.map(
        ({ file }) =>
          `${file} still names our hooks, which now do nothing. \`uninstall --project\` there removes them.`,
      )
    : [];
  return finish(
    changes,
    [...idle, `Memory was left in place: each project's .claude/memory, and ${userFolder()}.`],
    dryRun,
  );
}

const PLACE_OPTIONS = {
  project: flag("this project's settings, not the user's"),
  dryRun: flag('say what would change, and change nothing'),
};

function reportOf(data: InstallReport, done: string): Report {
  const heading = data.dryRun ? 'Dry run; nothing was written. These would be the changes:' : done;
  return {
    data,
    text: [
      data.changes.length ? heading : 'Nothing to change.',
      ...data.changes.map((change) => `  ${change}`),
      ...data.advice,
    ].join('\n'),
  };
}

/** What follows an install is asked on a terminal, and elsewhere only mentioned. */
async function makeOffers(project: Project, terminal: Terminal, options: InstallOptions): Promise<string[]> {
  return [...(await offerImport(project, terminal, !options.project)), ...(await offerLearning(terminal))];
}

export const installCommand = defineCommand({
  usage: 'install',
  description: 'Install the hooks and the skill, or register the MCP server',
  example: 'install --host claude --host codex',
  options: {
    host: someOf([...CLIENTS, ALL], HOSTS[0].name),
    ...PLACE_OPTIONS,
    curator: flag('also let a cheap model choose the quotes, on your quota'),
    learn: flag('also let a cheap model learn what you keep having to say, on your quota'),
    statusline: flag("also show the work, its next step and the context in Claude Code's status line"),
  },
  run({ packageFolder, context, terminal, options: { host = [], project, ...rest } }) {
    const options = { clients: host, project: project ? context.project.root : undefined, ...rest };
    const report = install(packageFolder, options);
    const endWith = (advice: string[]): Report =>
      reportOf({ ...report, advice: [...report.advice, ...advice] }, 'Installed session-continuity:');
    return terminal.isInteractive && !options.dryRun
      ? makeOffers(context.project, terminal, options).then(endWith)
      : endWith([...adviseImport(context.project), ...(options.learn ? [] : adviseLearning())]);
  },
});

export const uninstallCommand = defineCommand({
  usage: 'uninstall',
  description: 'Undo install, and leave memory in place',
  example: 'uninstall',
  options: { host: someOf([...CLIENTS, ALL], ALL), ...PLACE_OPTIONS },
  run: ({ context, options: { host = [], project, dryRun } }) =>
    reportOf(uninstall({ clients: host, project: project ? context.project.root : undefined, dryRun }), 'Uninstalled:'),
});

import { getNodeValue, type Node } from 'jsonc-parser';
import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { BUNDLES, SECOND_PART, type Setup } from '../hosts/setup.ts';
import { tryParse } from '../system/json.ts';
import { isBlank, JsonFile, type Path } from './json-file.ts';
import { isOwnFile, refuseAnothersFile } from './own-file.ts';
import { OUR_HOOK } from './precedence.ts';
import { removeStatusLine } from './status-line.ts';

const SERVER = 'session-continuity';
const RULE_LISTS = ['allow', 'ask'] as const;

/** The little that uninstalling must know of a file as it was, in order to give back its bytes. */
export const Original = z.object({
  /** Its text if it had no JSON value in it, null if it did not exist. */
  blank: z.optional(z.nullable(z.string())),
  /** The text of containers that were there but empty, by path. */
  empty: z.record(z.string(), z.string()),
  /** Permission rules that the person had already. */
  rules: z.array(z.string()),
  /** The text that our status line replaced. */
  statusLine: z.optional(z.string()),
});
export type Original = z.infer<typeof Original>;

const Launch = z.object({ command: z.string(), args: z.optional(z.array(z.string())) });
const lineOf = (value: unknown): string => {
  const launch = tryParse(Launch, value);
  return [launch?.command, ...(launch?.args ?? [])].join(' ');
};
const dataOf = (node: Node | undefined): unknown => node && JSON.parse(JSON.stringify(getNodeValue(node)));

/** The containers that we may have to create, innermost first. */
const containersOf = ({ hooks, permissions, server }: Setup): Path[] => [
  ...(hooks ? [...Object.keys(hooks).map((hook) => ['hooks', hook]), ['hooks']] : []),
  ...(permissions ? [...RULE_LISTS.map((list) => ['permissions', list]), ['permissions']] : []),
  ...(server ? [[server.key]] : []),
  [],
];

export interface FoundHook {
  node: Node;
  command: string;
  args?: string[];
  group: number;
  handler: number;
}

export function ourHooks(json: JsonFile, hook: string): FoundHook[] {
  return (json.at(['hooks', hook])?.children ?? []).flatMap((groupNode, group) => {
    const handlers =
      groupNode.children?.find(({ children }) => children?.[0]?.value === 'hooks')?.children?.[1]?.children ?? [];
    return handlers.flatMap((node, handler) => {
      const launch = tryParse(Launch, dataOf(node));
      return launch && OUR_HOOK.test(lineOf(launch)) ? [{ node, ...launch, group, handler }] : [];
    });
  });
}

export const isSecondPart = (hook: FoundHook): boolean => lineOf(hook).split(' ').includes(SECOND_PART);

function removeHooks(json: JsonFile, hook: string): void {
  for (let [found] = ourHooks(json, hook); found; [found] = ourHooks(json, hook)) {
    const isAlone = found.node.parent?.children?.length === 1;
    json.remove((isAlone && json.at(['hooks', hook])?.children?.[found.group]) || found.node);
  }
}

interface Rule {
  list: (typeof RULE_LISTS)[number];
  rule: string;
}

const rulesOf = ({ permissions }: Setup): Rule[] =>
  RULE_LISTS.flatMap((list) => permissions?.[list].map((rule) => ({ list, rule })) ?? []);
const findRule = (json: JsonFile, { list, rule }: Rule): Node | undefined =>
  json.at(['permissions', list])?.children?.findLast(({ value }) => value === rule);

export const missingRules = (json: JsonFile, setup: Setup): Rule[] =>
  rulesOf(setup).filter((rule) => !findRule(json, rule));
const isOurServer = (node: Node | undefined): node is Node => /session-continuity.* mcp\b/.test(lineOf(dataOf(node)));

export function openSettings({ file, isLax }: Setup, text: string | undefined): JsonFile {
  const isEmpty = text === undefined || isBlank(text);
  return new JsonFile(file, isEmpty ? `${text?.replace(/\S[^\S\n]*$/, '$&\n') ?? ''}{}\n` : text, isLax);
}

/** The events under which any release may have put a hook. */
const eventsOf = ({ hooks, events }: Setup): string[] => (hooks ? Object.keys(events ?? BUNDLES) : []);

const hasOurHooks = (json: JsonFile, setup: Setup): boolean =>
  eventsOf(setup).some((event) => ourHooks(json, event).length > 0);
export const hasOurServer = (json: JsonFile, { server }: Setup): boolean =>
  server !== undefined && isOurServer(json.at([server.key, SERVER]));
export const isRegistered = (json: JsonFile, setup: Setup): boolean =>
  hasOurServer(json, setup) || hasOurHooks(json, setup);

export function originalOf(setup: Setup, text: string | undefined): Original {
  if (setup.own) return { blank: null, empty: {}, rules: [] };
  const json = openSettings(setup, text);
  const empty = containersOf(setup).flatMap((path) => {
    const node = json.at(path);
    return node?.children?.length === 0 ? [[path.join('.'), json.sourceOf(node)] as const] : [];
  });
  // Beside our hooks, the rules are an earlier install's.
  const theirs = isRegistered(json, setup) ? [] : rulesOf(setup).filter((rule) => findRule(json, rule));
  return {
    blank: text === undefined ? null : isBlank(text) ? text : undefined,
    empty: Object.fromEntries(empty),
    rules: theirs.map(({ rule }) => rule),
  };
}

/** What an earlier install recorded, and the empty containers that this one is the first to need. */
export const extendOriginal = (known: Original, setup: Setup, text: string | undefined): Original => ({
  ...known,
  empty: { ...originalOf(setup, text).empty, ...known.empty },
});

/** The file with our entries after everybody else's. What is already there stays as it is. */
export function withOurEntries(setup: Setup, text: string | undefined): string {
  if (setup.own) {
    refuseAnothersFile(setup.file, text);
    return setup.own.text;
  }
  const json = openSettings(setup, text);
  for (const [hook, first] of Object.entries(setup.hooks ?? {})) {
    const wanted = hook === 'SessionStart' && setup.secondPart ? [first, setup.secondPart] : [first];
    // Codex keeps approvals by position, so hooks that are right stay where they are and a further one goes last.
    if (ourHooks(json, hook).some((found, i) => lineOf(found) !== lineOf(wanted[i]))) removeHooks(json, hook);
    for (const { matcher, ...handler } of wanted.slice(ourHooks(json, hook).length))
      json.append(['hooks', hook], { matcher, hooks: [handler] });
  }
  for (const { list, rule } of missingRules(json, setup)) json.append(['permissions', list], rule);
  if (setup.server) {
    const present = json.at([setup.server.key, SERVER]);
    if (present && !isOurServer(present))
      throw new Failure(
        `${setup.file} already has another server called "${SERVER}". Rename or remove it; nothing was written.`,
      );
    const command = (value: unknown): unknown => tryParse(Launch, value)?.command;
    if (present && command(dataOf(present)) !== command(setup.server.entry)) json.remove(present);
    if (!json.at([setup.server.key, SERVER])) json.append([setup.server.key], setup.server.entry, SERVER);
  }
  return json.text;
}

/** Judged without parsing, since a file that we never touched need not be valid. */
export const mayHoldOurEntries = ({ server }: Setup, text: string): boolean =>
  OUR_HOOK.test(text) || (server !== undefined && text.includes(`"${SERVER}"`));

/** The file without our entries, or nothing if we made it and it now holds nothing else. */
export function withoutOurEntries(setup: Setup, text: string, original: Original | undefined): string | undefined {
  if (setup.own) return isOwnFile(text) ? undefined : text;
  const json = openSettings(setup, text);
  const before = json.text;
  // One that is empty now holds nothing of ours.
  const filled = containersOf(setup).filter((path) => json.at(path)?.children?.length);
  const installed = original || hasOurHooks(json, setup) ? rulesOf(setup) : [];
  const ours = installed.filter(({ rule }) => !original?.rules.includes(rule));
  for (const event of eventsOf(setup)) removeHooks(json, event);
  for (const rule of ours) {
    const node = findRule(json, rule);
    if (node) json.remove(node);
  }
  removeStatusLine(json, setup, original?.statusLine);
  const server = setup.server && json.at([setup.server.key, SERVER]);
  if (isOurServer(server)) json.remove(server);
  if (json.text === before) return text;

  for (const path of filled) {
    const node = json.at(path);
    if (node?.children?.length !== 0) continue;
    const was = original?.empty[path.join('.')];
    const bare = (source: string): string => source.replace(/\s/g, '');
    if (was !== undefined && bare(was) === bare(json.sourceOf(node))) json.replace(node, was);
    else if (path.length && bare(json.sourceOf(node)).length === 2) json.remove(node);
  }
  const isAsMade = original?.blank !== undefined && json.text === openSettings(setup, original.blank ?? undefined).text;
  return isAsMade ? (original.blank ?? undefined) : json.text;
}

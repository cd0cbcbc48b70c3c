import { isDeepStrictEqual } from 'node:util';
import { getNodeValue } from 'jsonc-parser';
import type { Setup } from '../hosts/setup.ts';
import { parseJson } from '../system/json.ts';
import { shellWord } from '../text/quoting.ts';
import type { JsonFile } from './json-file.ts';
import { OUR_HOOK } from './precedence.ts';

// The host has one slot for a status line, so the person's own command becomes a part of ours. The same shell runs it,
// on the same input, and it still runs where our program is missing. As the host does, we show nothing of it if it fails.

const KEY = 'statusLine';
/** The host asks for the line as a reply ends, which is before Stop has saved that turn. So it has to ask again. */
const [REFRESH, SECONDS] = ['refreshInterval', 5];
const BEFORE_OWN = `sc_input=$(cat); sc_own=$(printf '%s\\n' "$sc_input" | eval `;
const AFTER_OWN = `) && [ -n "$sc_own" ] && printf '%s\\n' "$sc_own"; printf %s "$sc_input" | `;

function commandIn(json: JsonFile): string | undefined {
  const node = json.at([KEY, 'command']);
  return node?.type === 'string' ? getNodeValue(node) : undefined;
}

/** The person's own command within ours. */
function unwrap(command: string): string | undefined {
  if (!command.startsWith(BEFORE_OWN) || !command.includes(AFTER_OWN)) return undefined;
  const word = command.slice(BEFORE_OWN.length, command.lastIndexOf(AFTER_OWN));
  return word.startsWith("'") ? word.slice(1, -1).replaceAll(`'\\''`, "'") : word;
}

const hasOurStatusLine = (json: JsonFile): boolean => OUR_HOOK.test(commandIn(json) ?? '');

/** The file with our line after the person's own. It notes in `original` the text that this replaces. */
export function addStatusLine(json: JsonFile, ours: string, original: { statusLine?: string }): string {
  if (hasOurStatusLine(json)) return json.text;
  const [whole, node, own] = [json.at([KEY]), json.at([KEY, 'command']), commandIn(json)];
  const alone = { type: 'command', command: ours };
  original.statusLine = whole && json.sourceOf(whole);
  if (node && own?.trim()) json.replace(node, JSON.stringify(BEFORE_OWN + shellWord(own) + AFTER_OWN + ours));
  else if (whole) json.replace(whole, JSON.stringify(alone));
  else json.append([], alone, KEY);
  if (!json.at([KEY, REFRESH])) json.append([KEY], SECONDS, REFRESH);
  return json.text;
}

/** Gives the person's command back, in the very bytes that it had unless they have changed a setting beside it. */
function restoreOwn(json: JsonFile, replaced = ''): void {
  const refresh = json.at([KEY, REFRESH]);
  if (refresh?.value === SECONDS && !replaced.includes(`"${REFRESH}"`)) json.remove(refresh);
  const whole = json.at([KEY]);
  if (whole && isDeepStrictEqual(parseJson(json.sourceOf(whole)), parseJson(replaced))) json.replace(whole, replaced);
}

/** Undoes `addStatusLine`. A command that the person has since built around ours is theirs, and stays. */
export function removeStatusLine(json: JsonFile, { statusLine }: Setup, replaced: string | undefined): void {
  const [whole, node, command] = [json.at([KEY]), json.at([KEY, 'command']), commandIn(json)];
  if (!whole || !node || !command || !hasOurStatusLine(json)) return;
  const own = unwrap(command);
  if (own !== undefined) {
    json.replace(node, JSON.stringify(own));
    restoreOwn(json, replaced);
  } else if (command === statusLine) {
    if (replaced) json.replace(whole, replaced);
    else json.remove(whole);
  }
}

// Gemini CLI logs everything that it sends with the role `user` in the same way, so each kind is known by its form.

import type { SessionEvent } from '../../journal/events.ts';
import { tryParse } from '../../system/json.ts';
import { shortHash } from '../../text/words.ts';
import { textOf } from '../content.ts';
import { ownWords } from '../own-words.ts';
import { type Carry, remember } from '../rows.ts';
import { personEvents } from '../speech.ts';
import { ownCommandEvents } from '../tool-calls.ts';
import { Message } from './rows.ts';

/** The reply that the client itself writes after a summary. */
export const AFTER_SUMMARY = 'Got it. Thanks for the additional context!';

const FROM_CLIENT =
  /^(?:System: (?:Please continue|Potential loop detected)|User has manually exited Plan Mode\.|- \*\*Workspace Directories:)/;
const STEERING = /^User steering update:\s*<user_input>([\s\S]*)<\/user_input>/;
const OWN_COMMAND =
  /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n\nThis produced the following result:\n```\n([\s\S]*)\n```$/;
const ATTACHED = /^\s*--- Content from referenced files ---/m;

/** `next` gives the following row, which may not be written yet. */
export function isSummary(text: string, next: () => unknown): boolean {
  const following = tryParse(Message, next());
  return following ? textOf(following.content) === AFTER_SUMMARY : /^\s*<(?:state_snapshot|scratchpad)>/.test(text);
}

function ownCommandIn(text: string, at: number): SessionEvent[] | undefined {
  const [command, output] =
    OWN_COMMAND.exec(text)
      ?.slice(1)
      .map((part) => part.replace(/\\([\\`])/g, '$1')) ?? [];
  if (command === undefined || output === undefined) return undefined;
  const code = /^Command exited with code (\d+)/.exec(output)?.[1];
  const hasEnded = !/^Command (?:was cancelled|terminated by signal|moved to background)/.test(output);
  return ownCommandEvents({ command, output, exitCode: code ? Number(code) : hasEnded ? 0 : undefined }, at);
}

export function userEvents({ content, displayContent }: Message, at: number, carry: Carry): SessionEvent[] {
  const sent = textOf(content);
  const steering = STEERING.exec(sent)?.[1];
  if (steering) return personEvents(steering, at, { via: 'aside' });
  if (Array.isArray(content) && content.some((part) => part.functionResponse)) return [];
  // Where it differs from what was sent, `displayContent` is what was typed.
  const [typed = ''] = textOf(displayContent ?? content).split(ATTACHED, 1);
  if (FROM_CLIENT.test(typed)) return [];
  const command = ownCommandIn(typed, at);
  if (command) return command;
  // When the client or a hook makes the agent go on, that message is displayed as the prompt before it.
  const [shown, opening] = [shortHash(ownWords(typed)), shortHash(ownWords(sent).slice(0, 20))];
  const [shownBefore, openingBefore] = carry.get('said')?.split(' ') ?? [];
  if (shown === shownBefore && opening !== openingBefore) return [];
  remember(carry, 'said', `${shown} ${opening}`);
  return personEvents(typed, at);
}

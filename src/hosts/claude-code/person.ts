import type { SessionEvent } from '../../journal/events.ts';
import { largePattern } from '../../text/pattern.ts';
import { invokesOwnSkill } from '../content.ts';
import { ownWords } from '../own-words.ts';
import { inTag } from './notices.ts';

const ADDED_BY_HOST =
  /<(system-reminder|ide_\w+|ide-\w+|local-command-caveat|user-prompt-submit-hook|session-start-hook)>[\s\S]*?<\/\1>|\[Image: (?:source:|original )[^\]\n]*\]/g;
const NOT_TYPED = largePattern(
  /^(?:<(?:local-command-|bash-|(?:task|agent)-notification|teammate-message|agent-message|cross-session|channel |tick>|system-|autonomous-loop)|\{"task_id"|Operation stopped by hook|Stop hook feedback|Caveat: The messages below|This session is being continued from|Base directory for this skill|Unknown (?:skill|slash command):)/,
);
// These steer the client, not the work.
const BUILT_IN = new Set(
  `add-dir agents autocompact branch btw bug cd clear color compact config context copy cost doctor effort exit export fast feedback fork help
  hooks ide keybindings login logout mcp memory model output-style permissions plugin plugins quit release-notes reload-plugins
  remote-control rename resume rewind sandbox skills stats status statusline tasks terminal-setup theme todos upgrade usage vim`.split(
    /\s+/,
  ),
);
const PLAN_LEAD = 'Implement the following plan:';

/** What the person typed in a text that has the role `user`, if anything. */
export function typedText(raw: string): string | undefined {
  const text = ownWords(raw.replace(ADDED_BY_HOST, ''));
  if (text.startsWith('<user-memory-input>')) return inTag(text, 'user-memory-input');
  const command = /^<command-(?:name|message)>/.test(text)
    ? `/${inTag(text, 'command-name')?.replace(/^\//, '')} ${inTag(text, 'command-args') ?? ''}`.trim()
    : text;
  const name = /^\/([\w-]+)(?:\s|$)/.exec(command)?.[1];
  return !command ||
    NOT_TYPED.test(command) ||
    invokesOwnSkill(command) ||
    BUILT_IN.has(name ?? '') ||
    command === '/plan'
    ? undefined
    : command;
}

export function promptEvents(raw: string, at: number, parent: string | undefined): SessionEvent[] {
  if (raw.trimStart().startsWith('[Request interrupted by user')) return [{ type: 'halt', at, reason: 'interrupt' }];
  const text = typedText(raw);
  if (!text) return [];
  if (!text.startsWith(PLAN_LEAD))
    return [{ type: 'person', at, via: raw.includes('<user-memory-input>') ? 'aside' : 'prompt', text, parent }];
  // The host writes this prompt when a plan is approved with a fresh context.
  const [plan = ''] = text
    .slice(PLAN_LEAD.length)
    .split('If you need specific details from before exiting plan mode', 1);
  const title = /[^\s#].*/.exec(plan)?.[0] ?? '';
  return [
    { type: 'person', at, via: 'prompt', text: `Implement the following plan: ${title}`, parent },
    { type: 'plan', at, text: plan },
  ];
}

const REFUSED = /^(?:The user doesn't want to|User rejected|Permission (?:for|to) .{0,200}(?:denied|rejected))/;
/** The host's own sentences, from the result's first character. A tool's error may end in words like their last. */
const REASON =
  /^(?:The user doesn't want to proceed with this tool use|Permission for this tool use was denied)\.(?: The tool use was rejected \([^)]*\)\.)? (?:(?:To tell you how to proceed, t|T)he user said|The user provided the following reason for the rejection):\s*([\s\S]+?)(?:\n\nNote: The user's next message[\s\S]*)?$/;
const GENERATED_REASON = /^The user (?:wants to clarify|has indicated)/;

export const isRefusal = (error: string): boolean => REFUSED.test(error);

/** The person's reason for refusing a tool call. */
export function reasonOf(error: string): string | undefined {
  const reason = REASON.exec(error)?.[1];
  return reason && !GENERATED_REASON.test(reason) ? typedText(reason) : undefined;
}

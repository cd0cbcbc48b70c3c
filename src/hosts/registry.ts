import { Failure } from '../errors.ts';
import { parseJson } from '../system/json.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { droid } from './droid/index.ts';
import { gemini } from './gemini/index.ts';
import type { HookInput, Host } from './host.ts';
import { kilo } from './kilo/index.ts';
import type { LogHeader } from './log.ts';
import { openCode } from './opencode/index.ts';
import { pi } from './pi/index.ts';
import { qwen } from './qwen/index.ts';

/** The first is the default. Others imitate it and inherit its variables, so it is asked last whose a call or log is. */
export const HOSTS: [Host, ...Host[]] = [
  // One host a line.
  claudeCode,
  codex,
  openCode,
  copilot,
  pi,
  qwen,
  gemini,
  kilo,
  droid,
];

export interface HookCall extends HookInput {
  host: Host;
}

export const findHost = (name: string): Host | undefined => HOSTS.find((host) => host.name === name);

/** The host that a hook's command names, if any. */
export const hostInFlags = (flags: string[]): Host | undefined => HOSTS.find(({ name }) => flags.includes(name));

/** Reads a hook's stdin. Nothing comes back for a subagent or for a client that is not one of our hosts. */
export function parseHookCall(stdin: string, named: Host | undefined): HookCall | undefined {
  const payload = parseJson(stdin);
  if (typeof payload !== 'object' || payload === null || Array.isArray(payload))
    throw new Failure(stdin.trim() ? 'the hook input is not a JSON object' : 'the hook input was empty');
  for (const host of named ? [named] : HOSTS.toReversed()) {
    const input = host.parseHook(payload, host === named);
    if (input) return { ...input, host };
  }
  return undefined;
}

/** Whose log this is, and of which session. */
export function identifyLog(log: string): (LogHeader & { host: Host }) | undefined {
  for (const thorough of [false, true]) {
    for (const host of HOSTS.toReversed()) {
      const header = host.logs.header(log, thorough);
      if (header) return { ...header, host };
    }
  }
  return undefined;
}

/** The sessions that the environment of a model-run command names. */
export const sessionsInEnvironment = (): { host: Host; id: string }[] =>
  HOSTS.toReversed().flatMap((host) => {
    const id = host.currentSession();
    return id ? [{ host, id }] : [];
  });

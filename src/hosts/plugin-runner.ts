// Runs inside a host's own process, for its plugin.

import { execFile } from 'node:child_process';
import { delimiter, join } from 'node:path';
import * as z from 'zod/mini';
import { parseJson, tryParse } from '../system/json.ts';
import { someText } from './content.ts';
import type { HookName, HookReply } from './host.ts';
import { launchHook } from './setup.ts';

const TIMEOUT = 10_000;
const Reply = z.object({ context: someText, systemMessage: someText });

export type RunHook = (hook: HookName, payload: object) => Promise<HookReply>;

/** Runs hooks one after another, so that an end follows its turn's save. One that fails has nothing to say. */
export function hookRunner(host: string, app: string): RunHook {
  let last: Promise<HookReply> = Promise.resolve({});
  const start: RunHook = (hook, payload) =>
    new Promise((resolve) => {
      const { command, args } = launchHook(host, hook, { platform: process.platform, app });
      const child = execFile(command, args, { shell: !args, timeout: TIMEOUT, windowsHide: true }, (_, stdout) => {
        const reply = tryParse(Reply, parseJson(stdout));
        resolve({ context: reply?.context, notice: reply?.systemMessage });
      });
      // A hook that is switched off exits without reading.
      child.stdin?.on('error', () => child.stdin?.destroy()).end(JSON.stringify(payload));
    });
  return (hook, payload) => {
    last = last.then(() => start(hook, payload)).catch(() => ({}));
    return last;
  };
}

/** A handler that never throws, since that can fail the person's turn. */
export const guarded =
  <A extends unknown[], R>(handler: (...args: A) => R | Promise<R>): ((...args: A) => Promise<R | undefined>) =>
  async (...args) => {
    try {
      return await handler(...args);
    } catch {
      return undefined;
    }
  };

/** A value of PATH on which our command comes first. */
export function withCommand(app: string, path = ''): string {
  const bin = join(app, 'bin');
  return [bin, ...path.split(delimiter).filter((folder) => folder && folder !== bin)].join(delimiter);
}

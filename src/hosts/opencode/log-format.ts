// OpenCode keeps its sessions in SQLite, which Node 20 cannot read. Our plugin copies what we need into these logs.

import { join, resolve } from 'node:path';
import * as z from 'zod/mini';
import { lazySchema } from '../../system/lazy-schema.ts';
import { homeFolder } from '../../system/user-folders.ts';
import { flag, lenient, someText } from '../content.ts';

/** Kilo is built on OpenCode, and has the same plugins under its own name. */
export type Flavour = 'opencode' | 'kilo';

/** Beside OpenCode's database and not in our own folder, since they have whole outputs, and only the built-in redaction. */
export const logsFolder = (host: Flavour): string =>
  resolve(process.env.XDG_DATA_HOME || join(homeFolder(), '.local', 'share'), host, 'session-continuity');
export const logOf = (host: Flavour, id: string): string => join(logsFolder(host), `${id}.jsonl`);

export const Header = lazySchema(() =>
  z.object({ opencode: z.literal(1), host: someText, id: z.string(), cwd: z.string(), headless: z.boolean() }),
);
export type Header = z.infer<typeof Header>;

export const Row = lazySchema(() =>
  z.object({
    kind: z.enum([
      'prompt',
      'answer',
      'refusal',
      'rewind',
      'plan',
      'reply',
      'summary',
      'call',
      'result',
      'done',
      'interrupt',
      'error',
      'usage',
    ]),
    timestamp: someText,
    text: someText,
    id: someText,
    name: someText,
    input: z.optional(z.unknown()),
    about: someText,
    subagent: flag,
    /** The person ran it. */
    isOwn: flag,
    isDone: flag,
    exitCode: lenient(z.number()),
    tokens: lenient(z.number()),
  }),
);
export type Row = z.infer<typeof Row>;

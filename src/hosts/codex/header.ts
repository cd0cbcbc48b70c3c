import * as z from 'zod/mini';
import { MEGABYTE, withFile } from '../../system/files.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { readLines } from '../../system/lines.ts';
import { lenient, someText } from '../content.ts';

const Header = lazySchema(() =>
  z.object({
    type: z.literal('session_meta'),
    timestamp: someText,
    payload: z.object({
      id: z.string(),
      cwd: z.string(),
      session_id: someText,
      source: z.optional(z.unknown()),
      thread_source: someText,
      parent_thread_id: someText,
      forked_from_id: someText,
      /** Its `thread_id` names a file, of which a thread may have several. */
      history_base: lenient(z.object({ thread_id: z.string(), end_byte_offset: lenient(z.number()) })),
    }),
  }),
);
const Spawned = lazySchema(() =>
  z.object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) }) }),
);

export type Meta = z.infer<typeof Header>['payload'] & { timestamp?: string };

export function metaOf(row: unknown): Meta | undefined {
  const header = tryParse(Header, row);
  return header && { ...header.payload, timestamp: header.timestamp };
}

export const readMeta = (file: string): Meta | undefined =>
  withFile(file, (fd, { size }) => {
    for (const { bytes } of readLines(fd, 0, Math.min(size, MEGABYTE))) return metaOf(parseJson(bytes));
    return undefined;
  });

/** A thread that no person talks to: a spawned agent, or one of Codex's own, such as the approval reviewer. */
export const isSubagent = ({ source, thread_source }: Meta): boolean =>
  /^(?:subagent|guardian|memory_consolidation)/.test(thread_source ?? '') ||
  (typeof source === 'object' && source !== null && ('subagent' in source || 'internal' in source));

/** The thread that this one does work for. Codex's own helpers do none. */
export function employerOf(meta: Meta): string | undefined {
  const spawner = tryParse(Spawned, meta.source)?.subagent.thread_spawn.parent_thread_id;
  const isPlain = typeof meta.source !== 'object' && meta.thread_source === 'subagent';
  return spawner ?? (isPlain ? (meta.parent_thread_id ?? meta.session_id) : undefined);
}

import * as z from 'zod/mini';
import { lazySchema } from '../system/lazy-schema.ts';

/**
 * The stretch of a host's log that a batch of events came from. The store only compares cursors, with `follows`.
 * What the numbers count, and every other field, is the business of the host's reader.
 */
export const Cursor = lazySchema(() =>
  z.looseObject({
    /** The part of the log. */
    log: z.string(),
    /** Rises when the log was replaced, and is read again from its start. */
    epoch: z.number(),
    from: z.number(),
    to: z.number(),
  }),
);
export type Cursor = z.infer<typeof Cursor>;

/** Whether `next` covers nothing that was read up to `known`. */
export const follows = (next: Cursor, known: Cursor | undefined): boolean =>
  !known || next.epoch > known.epoch || (next.epoch === known.epoch && next.from >= known.to);

import * as z from 'zod/mini';
import { extractBlock } from '../journal/checkpoint-block.ts';
import { lazySchema } from '../system/lazy-schema.ts';

/** A host's fresh summary, as far as a briefing needs it: its checkpoint block, and none of its prose. */
export const HostSummary = lazySchema(() => z.object({ block: z.string() }));
export type HostSummary = z.infer<typeof HostSummary>;

/** The host drops the summariser's own analysis, so a block in there does not count. */
export const digestSummary = (reply: string): HostSummary => ({
  block: extractBlock(reply.replace(/<analysis>[\s\S]*?<\/analysis>/, '')),
});

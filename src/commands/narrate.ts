import { Failure } from '../errors.ts';
import { askClaude } from '../hosts/claude-code/ask.ts';
import { BLOCK_REQUEST, extractBlock, parseBlock } from '../journal/checkpoint-block.ts';
import type { CommandContext } from '../work/caller.ts';
import { briefingOn } from './brief.ts';
import { defineCommand } from './define.ts';
import { saveInto, sessionToSave } from './save.ts';

const REQUEST =
  'Summarise the record below for the agent who takes over, in at most 120 words: what the work is, how far it has come, what is next. Use only what it says.';

export interface Narration {
  session: string;
  narrative: string | null;
  /** Why there is no narrative. The facts are saved all the same. */
  problem: string | null;
}

/** Saves the facts, then asks the `claude` CLI for a summary and saves that as the model's account. */
export async function narrate(context: CommandContext): Promise<Narration> {
  const session = sessionToSave(context, { items: [] });
  saveInto(session, { items: [] });
  let reply: string;
  try {
    reply = await askClaude(
      `${REQUEST}\n${BLOCK_REQUEST}\n\n${briefingOn(context, session).briefing}`,
      context.project.root,
    );
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { session: session.id, narrative: null, problem: error.message };
  }
  const narrative = context.project
    .redact(reply.replace(/<continuity>[\s\S]*?(?:<\/continuity>|$)/gi, '').replace(/<\/?summary>/g, ''))
    .trim();
  if (!reply) return { session: session.id, narrative: null, problem: '`claude` printed nothing.' };
  saveInto(session, { items: parseBlock(extractBlock(reply)).slice(0, 100), account: narrative, byModel: true });
  return { session: session.id, narrative, problem: null };
}

export const narrateCommand = defineCommand({
  usage: 'narrate',
  description: 'Ask the claude CLI for a summary, and save it',
  example: 'narrate',
  progress: 'Asking claude for a summary',
  async run({ context }) {
    const data = await narrate(context);
    if (data.narrative === null) return { data, text: `${data.problem} The facts were saved without a summary.` };
    return { data, text: `${data.narrative}\n\nSaved as a model's account.` };
  },
});

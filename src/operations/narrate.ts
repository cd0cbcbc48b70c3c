import { Failure } from '../errors.ts';
import { askClaude } from '../hosts/claude-code/ask.ts';
import { BLOCK_REQUEST, blockOf, itemsOf } from '../session/block.ts';
import { briefingOn } from './brief.ts';
import { saveInto, sessionToSave } from './save.ts';
import type { Scope } from './scope.ts';

const REQUEST =
  'Summarise the record below for the agent who takes over, in at most 120 words: what the work is, how far it has come, what is next. Use only what it says.';

export interface Narration {
  session: string;
  narrative: string | null;
  /** Why there is no narrative. The facts are saved all the same. */
  problem: string | null;
}

/** Saves the facts, then asks the `claude` CLI for a summary and saves that as the model's account. */
export async function narrate(scope: Scope): Promise<Narration> {
  const session = sessionToSave(scope, { items: [] });
  saveInto(session, { items: [] });
  let reply: string;
  try {
    reply = await askClaude(
      `${REQUEST}\n${BLOCK_REQUEST}\n\n${briefingOn(scope, session).briefing}`,
      scope.project.root,
    );
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    return { session: session.id, narrative: null, problem: error.message };
  }
  const narrative = scope.project
    .redact(reply.replace(/<continuity>[\s\S]*?(?:<\/continuity>|$)/gi, '').replace(/<\/?summary>/g, ''))
    .trim();
  if (!reply) return { session: session.id, narrative: null, problem: '`claude` printed nothing.' };
  saveInto(session, { items: itemsOf(blockOf(reply)).slice(0, 100), account: narrative, byModel: true });
  return { session: session.id, narrative, problem: null };
}

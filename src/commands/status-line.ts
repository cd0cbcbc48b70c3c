import { statusLineText } from '../text/status-line.ts';
import type { CommandContext } from '../work/caller.ts';
import { pieceOf } from '../work/pieces.ts';
import { callerSession, resolveSession } from '../work/resolve.ts';
import { isOpen } from '../work/standing.ts';
import { describeInBrief, type WorkInBrief, writeStatusLine } from '../work/status-line.ts';
import { defineCommand } from './define.ts';

/** The caller's own work. Before its first turn, and at a shell, the open work that would be continued. */
function currentWork(context: CommandContext): WorkInBrief {
  const own = context.named ? undefined : callerSession(context, 'read');
  if (own?.latest.turn) return describeInBrief(own);
  const session = resolveSession(context, 'read');
  const piece = session && pieceOf(session);
  return session && piece && isOpen(piece) ? describeInBrief(session) : {};
}

export const statusLineCommand = defineCommand({
  usage: 'statusline',
  description: 'Print the piece of work, its next step and a failing check on one line',
  example: 'statusline --json',
  run({ context }) {
    const { project, caller, named } = context;
    const data = project.settings.enabled ? currentWork(context) : {};
    if (caller && !named) project.tryInUserFolder(() => writeStatusLine(caller.id, data));
    return { data, text: statusLineText(data) };
  },
});

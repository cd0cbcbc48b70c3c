import type { HookInput, HookReply } from '../hosts/host.ts';
import { listOpenSessions, readOpenSession } from '../store/open-sessions.ts';
import { isSameProcess } from '../system/processes.ts';
import type { HookContext } from './context.ts';
import { prompt } from './prompt.ts';
import { sessionStart } from './session-start.ts';

/** The start that the host has not announced, if one has happened since the last briefing. */
function findOwedStart({ call, project, entry }: HookContext): HookInput['start'] {
  const known = readOpenSession(project.root, entry.id);
  const isUnderWay = known && !known.ended && (!entry.process || isSameProcess(known.process, entry.process));
  if (isUnderWay) {
    const compactedAt = entry.log && call.host.compactedAt?.(entry.log);
    return compactedAt && compactedAt > (known.rebriefedAt ?? known.at) ? 'compact' : undefined;
  }
  if (!call.host.startsAtFirstPrompt || call.occasion !== 'prompt') return undefined;
  if (known || project.memory.has(`sessions/${entry.id}`)) return 'resume';
  const followsClear = listOpenSessions(project.root).some(
    ({ ended, process }) => ended === 'clear' && isSameProcess(process, entry.process),
  );
  return followsClear ? 'clear' : 'startup';
}

/** SessionStart, also for a host that calls it at each prompt or tool result because it has no better event. */
export function startIfOwed(context: HookContext): HookReply {
  const { call, entry } = context;
  if (!call.occasion) return sessionStart(context);
  const start = findOwedStart(context);
  if (!start) return call.occasion === 'prompt' ? prompt(context) : {};
  return sessionStart({ ...context, call: { ...call, start }, entry: { ...entry, rebriefedAt: Date.now() } });
}

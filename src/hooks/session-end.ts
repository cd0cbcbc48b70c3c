import { NEW_DIALOGUE } from '../briefing/curator/due.ts';
import type { HookReply } from '../hosts/host.ts';
import type { SessionEvent } from '../journal/events.ts';
import { dropSummary } from '../store/host-summary.ts';
import { removeOpenSession, writeOpenSession } from '../store/open-sessions.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';
import { startCurator, startLearner } from './start-curator.ts';

/** Completes the save: an interrupted turn has no Stop, and a headless client kills the last one when it exits. */
export function sessionEnd(context: HookContext): HookReply {
  const { call, project, entry } = context;
  const at = Date.now();
  const session = saveSession(project, entry, (state) => {
    const unsaved: SessionEvent[] =
      state.lastAt > state.checkpointAt ? [{ type: 'checkpoint', at: state.lastAt, ...project.git.position() }] : [];
    return [...unsaved, { type: 'end', at, reason: call.reason }];
  });
  // The next start needs the entry to find the session just cleared, or one that could not be stored whole.
  if (call.reason === 'clear' || call.host.logsLate || (session.latest.turn > 0 && !session.isStored))
    writeOpenSession({ ...entry, at, ended: call.reason });
  else removeOpenSession(entry);
  project.tryInUserFolder(() => dropSummary(project, entry.id, Date.now()));
  startCurator(context, session, NEW_DIALOGUE.ending);
  startLearner(context);
  return {};
}

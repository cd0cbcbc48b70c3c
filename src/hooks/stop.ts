import { NEW_DIALOGUE } from '../briefing/curator/due.ts';
import { judge, LEVELS } from '../handoff/guard.ts';
import type { HookReply } from '../hosts/host.ts';
import { dropSummary } from '../store/host-summary.ts';
import { writeOpenSession } from '../store/open-sessions.ts';
import { MEGABYTE } from '../system/files.ts';
import { alertOfNews } from '../work/news.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';
import { startCurator } from './start-curator.ts';

const ADVICE = [
  '',
  'Worth watching.',
  'A good moment for `session-continuity save`.',
  '`session-continuity rollover` moves the work to a fresh session.',
];

/** Tells the person once when the token ratio reaches a higher level. */
function guardNotice({ call, project, entry }: HookContext): string | undefined {
  if (!project.settings.guardNotice || !call.log) return undefined;
  const { tokens, limit } = call.host.logs.measure(call.log, MEGABYTE / 2, call.window);
  const { status, ratio } = judge(
    { tokens, limit, logBytes: 0, largeOutputs: 0, compacted: false },
    {},
    project.settings,
  );
  const level = LEVELS.indexOf(status);
  const warned = entry.warned ?? 0;
  if (ratio === null || level === warned) return undefined;
  writeOpenSession({ ...entry, warned: level });
  return level > warned ? `the context is ${Math.round(ratio * 100)}% full (${status}). ${ADVICE[level]}` : undefined;
}

export function stop(context: HookContext): HookReply {
  const { call, project, entry, startedAt } = context;
  call.awaitLog?.();
  const session = saveSession(project, entry, ({ lastReply, turn, turnStatus }) => {
    const isLast = lastReply?.turn === turn && turnStatus !== 'open' && lastReply.text === call.reply?.trim();
    const reply = isLast ? undefined : call.reply;
    return [{ type: 'stop', at: Date.now(), ...project.git.position(), reply, window: call.window }];
  });
  if (project.own.has('compacting')) project.tryInUserFolder(() => dropSummary(project, entry.id, startedAt));
  if (project.repository && session.isStored) project.tryInUserFolder(() => alertOfNews(project, entry));
  startCurator(context, session, NEW_DIALOGUE.turn);
  return { notice: session.latest.ended ? undefined : guardNotice(context) };
}

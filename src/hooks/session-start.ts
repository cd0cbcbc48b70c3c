import { driftOf } from '../briefing/frame.ts';
import type { BriefingInput } from '../briefing/input.ts';
import { decisionLine } from '../briefing/labels.ts';
import { renderBriefing } from '../briefing/render.ts';
import { activeDecisions } from '../decisions/decision.ts';
import { copySharedDecisions, syncDecisions } from '../decisions/registry.ts';
import { allDecisions } from '../decisions/shared.ts';
import { messageOf } from '../errors.ts';
import type { HookReply } from '../hosts/host.ts';
import { commandName } from '../hosts/host.ts';
import { collectBriefingInput } from '../memory/briefing-input.ts';
import { driftSince } from '../memory/drift.ts';
import { BRIEFING_TITLE } from '../session/paste.ts';
import { sessionTitle } from '../session/requests.ts';
import { listNextSteps, type State } from '../session/state.ts';
import { takeSummary } from '../store/host-summary.ts';
import { writeLastBriefing } from '../store/last-briefing.ts';
import { takeProblems } from '../store/notices.ts';
import { writeOpenSession } from '../store/open-sessions.ts';
import { overrideLog } from '../store/overrides.ts';
import { isNoProject, MEMORY, type Project } from '../store/project.ts';
import { sweep } from '../store/retention.ts';
import { noteSessionFileName, readSessionFile } from '../store/session-file.ts';
import { count } from '../text/clip.ts';
import { bullets, quote } from '../text/plain.ts';
import { ago, parseTime } from '../text/time.ts';
import { chooseBriefing, type StartPlan } from './choose-briefing.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';

/** Upkeep must not cost the session its briefing. */
function bestEffort(project: Project, work: () => void): void {
  try {
    work();
  } catch (error) {
    project.warn(messageOf(error));
  }
}

function describeRestore({ state, status: how, form, now, specs, decisions }: BriefingInput): string | undefined {
  const counted = (n: number, noun: string): string[] => (n ? [count(n, noun)] : []);
  if (!how) {
    const found = [...counted(specs.length, 'active spec'), ...counted(decisions.length, 'pinned decision')];
    return found.length ? `no earlier session; restored ${found.join(' and ')}` : undefined;
  }
  const facts = [
    ...(how === 'own' ? [] : [ago(state.lastAt, now)]),
    ...(how === 'crashed' ? ['after a crash'] : []),
    ...counted(how === 'own' ? 0 : listNextSteps(state).length, 'next step'),
    ...counted(state.failures.length, 'failing command'),
    ...(form === 'short' ? ['in short'] : []),
  ];
  return `restored ${quote(sessionTitle(state), 50)}${facts.length ? ` (${facts.join(', ')})` : ''}`;
}

/** A resumed session still has its context, so it hears only of what has changed. */
function describeChanges(project: Project, state: State): HookReply {
  if (!state.lastAt) return {};
  const changes = driftOf(driftSince(project, state), state.branch);
  const pinned = activeDecisions(allDecisions(project)).filter(({ timestamp }) => parseTime(timestamp) > state.lastAt);
  const lines = [
    ...(changes.length ? [`${changes.join('; ')}.`] : []),
    ...pinned.slice(-5).map((decision) => `Pinned: ${decisionLine(decision, 160)}`),
  ];
  if (!lines.length) return {};
  return {
    context: `${BRIEFING_TITLE}\nWhat changed while this session was closed:\n${bullets(lines)}`,
    notice: 'noted what changed while this session was closed',
  };
}

function planFor(context: HookContext): StartPlan {
  const { call, project, entry } = context;
  if (call.start === 'compact') {
    const session = saveSession(project, entry);
    const request = { session, readerId: entry.id, afterCompaction: true, folder: session.latest.folder };
    return { input: collectBriefingInput(project, { ...request, summary: takeSummary(project, entry.id) }) };
  }
  if (call.start !== 'resume' && call.start !== 'fork') return chooseBriefing(context);
  // A fork's copied history is stored with its first turn, so that opening one creates nothing.
  if (!project.memory.has(`sessions/${entry.id}`)) return {};
  let reply: HookReply = {};
  saveSession(project, entry, (state) => {
    reply = describeChanges(project, state);
    return state.ended ? [{ type: 'reopen', at: Date.now() }] : [];
  });
  return { reply };
}

export function sessionStart(context: HookContext): HookReply {
  const { call, project, launcher } = context;
  const entry = { ...context.entry, ended: undefined };
  bestEffort(project, () => {
    call.host.extendPath?.(launcher);
    writeOpenSession(entry);
  });
  bestEffort(project, () => {
    const file = project.memory.has('.') ? readSessionFile(project, true) : undefined;
    if (file) noteSessionFileName(project, file.name);
    if (file?.shown) project.register();
    overrideLog(project).sync();
    syncDecisions(project);
    sweep(project, entry.id);
  });
  bestEffort(project, () => {
    for (const problem of takeProblems(project.root)) project.report(problem);
  });
  if (!project.keepsMemoryInside && !isNoProject(project.root))
    project.warn(`${MEMORY} is behind a link or is no folder, so memory is kept in ${project.memory.path}`);

  const { input, reply, given } = planFor({ ...context, entry });
  const planned = input && { ...input, command: commandName(call.host, launcher), measure: call.host.measure };
  const result = planned
    ? { context: renderBriefing(planned), notice: describeRestore(planned), ...reply }
    : (reply ?? {});
  bestEffort(project, () => {
    if (given) writeOpenSession({ ...entry, ...given });
    if (input)
      copySharedDecisions(
        project,
        input.decisions.filter(({ shared }) => shared),
      );
    if (result.context) writeLastBriefing(project, result.context);
  });
  return result;
}

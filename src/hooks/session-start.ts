import { driftOf } from '../briefing/frame.ts';
import { bareInput, collectBriefingInput } from '../briefing/gather.ts';
import type { BriefingInput } from '../briefing/input.ts';
import { decisionLine, ruleLine } from '../briefing/labels.ts';
import { learnedSection } from '../briefing/learned.ts';
import { renderBriefing, renderParts } from '../briefing/render.ts';
import { messageOf } from '../errors.ts';
import { activeDecisions } from '../facts/decision.ts';
import { copySharedDecisions } from '../facts/pinned.ts';
import { noteSessionFileName, readSessionFile } from '../facts/session-file.ts';
import { allDecisions } from '../facts/shared-decisions.ts';
import type { HookReply } from '../hosts/host.ts';
import { commandName } from '../hosts/host.ts';
import { gatherRules } from '../learning/gather.ts';
import { closeSummary, readSummary } from '../store/host-summary.ts';
import { writeLastBriefing } from '../store/last-briefing.ts';
import { takeProblems } from '../store/notices.ts';
import { writeOpenSession } from '../store/open-sessions.ts';
import { isNoProject, MEMORY, type Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { sweep } from '../store/sweep.ts';
import { bullets } from '../text/plain.ts';
import { parseTime } from '../text/time.ts';
import { driftSince } from '../work/drift.ts';
import { BRIEFING_TITLE } from '../work/own-text.ts';
import { pieceOf } from '../work/pieces.ts';
import { expire } from '../work/retention.ts';
import { openIndex } from '../work/session-index.ts';
import type { State } from '../work/state.ts';
import { CAUGHT_UP, catchUp } from './catch-up.ts';
import { chooseBriefing, type StartPlan } from './choose-briefing.ts';
import type { HookContext } from './context.ts';
import { withNews } from './news.ts';
import { describeRestore } from './restore-notice.ts';
import { ruleNotices } from './rule-notices.ts';
import { saveSession } from './save-session.ts';

/** Upkeep must not cost the session its briefing. */
function bestEffort(project: Project, work: () => void): void {
  try {
    work();
  } catch (error) {
    project.warn(messageOf(error));
  }
}

/** A resumed session still has its context, so it hears only of what has changed. */
function describeChanges(project: Project, state: State): HookReply {
  if (!state.lastAt) return {};
  const changes = driftOf(driftSince(project, state), state.branch);
  const pinned = activeDecisions(allDecisions(project)).filter(({ timestamp }) => parseTime(timestamp) > state.lastAt);
  const { rules, learned } = gatherRules(project);
  const lines = [
    ...(changes.length ? [`${changes.join('; ')}.`] : []),
    ...rules
      .filter(({ at }) => at > state.lastAt)
      .slice(-5)
      .map((rule) => `New rule: ${ruleLine(rule, 300)}`),
    ...pinned.slice(-5).map((decision) => `Pinned: ${decisionLine(decision, 160)}`),
  ];
  const input = {
    ...bareInput(state, project.settings.budget),
    learned: learned.filter(({ at }) => at > state.lastAt),
  };
  const parts = [bullets(lines, ''), learnedSection(input)(input.budget, '')].filter(Boolean);
  if (!parts.length) return {};
  return {
    context: `${BRIEFING_TITLE}\nWhat changed while this session was closed:\n${parts.join('\n\n')}`,
    notice: 'noted what changed while this session was closed',
  };
}

/** What a resumed session hears, once it has taken over what other sessions did on its piece meanwhile. */
function resumeReply(context: HookContext): HookReply {
  const { project, entry } = context;
  let reply: HookReply = {};
  const session = saveSession(project, entry, (closed) => {
    reply = describeChanges(project, closed);
    return closed.ended ? [{ type: 'reopen', at: Date.now() }] : [];
  });
  const { state } = session;
  // A thread that a rollover made has done nothing yet, and holds the work up to when it was made.
  const since = state.lastAt || ([...session.storedEvents()].find(({ type }) => type === 'join')?.at ?? 0);
  const later = pieceOf(session)?.members.filter(({ id, lastAt }) => lastAt > since && id !== state.id) ?? [];
  const account = catchUp(
    context,
    later.map(({ id }) => id),
    since,
  );
  if (project.settings.onStart === 'off') return {};
  if (!account) return withNews(context, reply);
  const parts = [account, reply.context?.replace(`${BRIEFING_TITLE}\n`, '')];
  return withNews(context, { context: parts.filter(Boolean).join('\n\n'), notice: CAUGHT_UP });
}

function planFor(context: HookContext): StartPlan {
  const { call, project, entry } = context;
  if (call.start === 'compact') {
    const session = saveSession(project, entry);
    const request = {
      session,
      readerId: entry.id,
      readerHost: entry.source,
      afterCompaction: true,
      folder: session.latest.folder,
    };
    return { input: collectBriefingInput(project, { ...request, summary: readSummary(project, entry.id) }) };
  }
  if (call.start !== 'resume' && call.start !== 'fork') return chooseBriefing(context);
  // A fork's copied history is stored with its first turn, so that opening one creates nothing.
  if (!project.memory.has(`sessions/${entry.id}`)) return {};
  return { reply: resumeReply(context) };
}

/** What the model is given by the first hook, and by the second. */
function partsFor({ call: { host, occasion }, launcher }: HookContext, given: BriefingInput): [string, string] {
  const isCramped = host.longBriefing === 'with a prompt' && occasion === 'tool';
  const form = given.form === 'long' && isCramped ? 'standard' : given.form;
  const input: BriefingInput = { ...given, form, command: commandName(host, launcher), measure: host.measure };
  return host.longBriefing === 'in two hooks' ? renderParts(input) : [renderBriefing(input), ''];
}

/** The hook that carries the second part of a long briefing. It makes the same choices as the first, and writes nothing. */
export function secondPart(context: HookContext): HookReply {
  const { call, project } = context;
  if (call.start === 'resume' || call.start === 'fork') return {};
  // Saving is refused while the settings cannot be read, and so is this.
  project.redact('');
  const { input } = planFor(context);
  return input?.form === 'long' ? { context: partsFor(context, input)[1] } : {};
}

function tidyUp(project: Project): void {
  for (const problem of takeProblems(project.root)) project.report(problem);
  if (project.isHurried) return;
  const file = project.memory.has('.') ? readSessionFile(project, true) : undefined;
  if (file) noteSessionFileName(project, file.name);
  if (file?.shown) project.register();
  factLog(project).mirror();
  sweep(project);
}

export function sessionStart(context: HookContext): HookReply {
  const { call, project, launcher } = context;
  const entry = {
    ...context.entry,
    ended: undefined,
    branch: call.start === 'compact' ? context.entry.branch : project.position().branch,
  };
  let removed: string | undefined;
  bestEffort(project, () => {
    call.host.extendPath?.(launcher);
    writeOpenSession(entry);
  });
  bestEffort(project, () => {
    removed = expire(project, entry.id);
  });
  if (!project.keepsMemoryInside && !isNoProject(project.root))
    project.warn(`${MEMORY} is behind a link or is no folder, so memory is kept in ${project.memory.path}`);

  const { input, reply, given } = planFor({ ...context, entry });
  const [first, second] = input ? partsFor(context, input) : [];
  const result: HookReply = { context: first, notice: input && describeRestore(input), ...reply };
  bestEffort(project, () => {
    if (given || input?.told?.length) writeOpenSession({ ...entry, ...given, told: input?.told });
    if (call.start === 'compact') closeSummary(project, entry.id);
    if (input)
      copySharedDecisions(
        project,
        input.decisions.filter(({ shared }) => shared),
      );
    if (result.context) writeLastBriefing(project, [result.context, second].filter(Boolean).join('\n\n'));
    const aboutRules = call.start === 'compact' || entry.headless ? [] : ruleNotices(project, input);
    result.notice = [result.notice, ...aboutRules, removed].filter(Boolean).join('; ') || undefined;
    openIndex(project).save();
  });
  bestEffort(project, () => tidyUp(project));
  return result;
}

import * as z from 'zod';
import { bareInput } from '../briefing/gather.ts';
import { LEARNED_SIZE, learnedSection } from '../briefing/learned.ts';
import { decide } from '../commands/decide.ts';
import { listDecisions } from '../commands/decisions.ts';
import { compressText } from '../commands/filters.ts';
import { listRules } from '../commands/rules.ts';
import { CATEGORIES, IMPACTS } from '../facts/decision.ts';
import { scoreHandoff } from '../handoff/quality.ts';
import { gatherRules } from '../learning/gather.ts';
import { pageOf } from '../text/pages.ts';
import { emptyState } from '../work/state.ts';
import { allContexts, describeSession, handoffPath, loadAmong, writeSaved } from './load.ts';
import { checkpointProgress, findCrash, noteRecovered, openSessionId, saveProgress } from './progress.ts';
import type { ClientContext } from './toolbox.ts';
import { filled, list, page, type Toolbox } from './toolbox.ts';

// The earlier server wrote a handoff on every 15th checkpoint. Here each one does, and the count is kept for its clients.
const ESCALATION = 15;

const workspace = filled.max(1000).describe("A project's path or name, or any name for work that has no folder.");
const phase = z.string().max(4000).describe('What the work is, and how far it has come.');
const work = { active_files: list.optional(), warnings: list.optional() };

export function addContinuityTools(tools: Toolbox): void {
  /** The named workspace, or else the client's project and then all others. */
  const contextsFor = async (name: string | undefined): Promise<ClientContext[]> => {
    if (name) return [await tools.context({ workspace: name })];
    const current = await tools.current();
    const others = current?.project.memory.has('sessions') ? [] : allContexts().map(tools.forClient);
    return current ? [current, ...others] : others;
  };

  tools.add(
    'continuity_save_session',
    'adds',
    'Call before the conversation ends. Saves a handoff for the next session, and closes this one.',
    {
      workspace,
      phase: phase.trim().min(1),
      next_steps: list,
      completed_operations: z
        .array(z.object({ description: filled, result: z.enum(['success', 'failure', 'partial']).optional() }))
        .max(500)
        .optional(),
      git_branch: z.string().max(200).optional(),
      ...work,
    },
    async ({ completed_operations: operations = [], ...args }) => {
      const context = await tools.context(args);
      const account = operations
        .map(
          ({ description, result = 'success' }) =>
            `${{ success: 'Done', failure: 'Failed', partial: 'Partly done' }[result]}: ${description}`,
        )
        .join('\n');
      const saved = saveProgress(context, {
        goal: args.phase,
        next: args.next_steps,
        files: args.active_files,
        blockers: args.warnings,
        branch: args.git_branch,
        account,
      });
      return {
        success: true,
        session_id: saved.session,
        handoff_path: handoffPath(context, saved.session),
        json_path: writeSaved(context, saved),
        operations_saved: operations.length,
      };
    },
  );

  tools.add(
    'continuity_load_session',
    'reads',
    'Call at the start of a conversation. Returns the latest session, or the one with this id.',
    {
      workspace: workspace.optional(),
      session_id: z
        .string()
        .regex(/^\w[\w.-]*$/)
        .optional(),
    },
    async (args) => {
      const contexts = await contextsFor(args.workspace);
      const found = loadAmong(
        args.session_id && !args.workspace ? [...contexts, ...allContexts().map(tools.forClient)] : contexts,
        args.session_id,
      );
      if (!found) {
        const listed = contexts.slice(0, 1).flatMap((context) => listRules(context));
        const rules = listed.filter(({ source }) => source !== 'learned' && source !== 'host').map(({ text }) => text);
        // These need their heading, which says what they are worth.
        const [learned] = contexts.slice(0, 1).map(({ project }) => {
          const input = { ...bareInput(emptyState(''), LEARNED_SIZE), ...gatherRules(project) };
          return learnedSection(input)(LEARNED_SIZE, '');
        });
        return {
          success: false,
          message: 'No saved session matches.',
          rules: rules.length ? rules : undefined,
          learned_rules: learned || undefined,
        };
      }
      return {
        success: true,
        ...found.loaded,
        workspace: args.workspace ?? found.loaded.workspace,
        current_session_id: openSessionId(found.context) ?? found.loaded.session_id,
      };
    },
  );

  tools.add(
    'continuity_checkpoint',
    'adds',
    'Call after each few steps of long work, so that a crash loses little.',
    {
      workspace,
      operation: filled.describe('What was just done.'),
      phase: phase.optional(),
      next_steps: list.optional(),
      decisions: list.optional(),
      trigger: z.enum(['manual', 'shim', 'kernl', 'gitflow', 'auto']).optional(),
      ...work,
    },
    async (args) => {
      const context = await tools.context(args);
      const progress = {
        goal: args.phase,
        next: args.next_steps,
        files: args.active_files,
        decisions: args.decisions,
        blockers: args.warnings,
        addsBlockers: true,
      };
      const { session, revision, number } = checkpointProgress(context, { ...progress, account: args.operation });
      return {
        success: true,
        checkpoint_id: `${session}:${revision}`,
        workspace: args.workspace,
        operation: context.project.redact(args.operation),
        timestamp: new Date().toISOString(),
        checkpoint_number: number,
        escalation_threshold: ESCALATION,
        auto_escalated: number % ESCALATION === 0,
        handoff_path: handoffPath(context, session),
      };
    },
  );

  tools.add(
    'continuity_recover_crash',
    'adds',
    'Call at the start of a conversation. Reports, once, a session that ended without closing, with its last state.',
    { workspace: workspace.optional() },
    async (args) => {
      for (const context of await contextsFor(args.workspace)) {
        const crashed = findCrash(context);
        if (!crashed) continue;
        const { handoff_markdown: prompt, ...last } = describeSession(context, crashed);
        noteRecovered(crashed);
        return {
          detected: true,
          operations_lost: crashed.state.calls.length,
          recovery_prompt: prompt,
          last_checkpoint: last,
          last_session: { id: crashed.id, workspace: last.workspace, ended_cleanly: false },
        };
      }
      return { detected: false, operations_lost: 0, recovery_prompt: 'No session ended without closing.' };
    },
  );

  tools.add(
    'continuity_log_decision',
    'adds',
    'Call when a choice is made that later sessions must not undo. It opens every briefing and never expires.',
    {
      workspace,
      category: z.enum(CATEGORIES),
      decision: filled,
      rationale: filled,
      alternatives: list.optional(),
      impact: z.enum(IMPACTS).optional(),
      revisit_trigger: z.string().optional(),
    },
    async (args) => {
      const { id, category, decision, warning, total } = decide(await tools.context(args), {
        ...args,
        why: args.rationale,
        rejected: args.alternatives,
        revisit: args.revisit_trigger,
      });
      return {
        success: true,
        decision_id: id,
        workspace: args.workspace,
        category,
        decision,
        warning,
        total_decisions: total,
      };
    },
  );

  tools.add(
    'continuity_query_decisions',
    'reads',
    'Call before making a choice that may have been made already. Without a workspace it searches all of them.',
    {
      workspace: workspace.optional(),
      category: z.enum(CATEGORIES).optional(),
      keyword: z.string().optional(),
      since: z.string().optional().describe('An ISO date.'),
      page,
    },
    async (args) => {
      const context = args.workspace ? await tools.context(args) : await tools.current();
      const decisions = listDecisions(context?.project, { ...args, query: args.keyword, allProjects: !args.workspace });
      const {
        items,
        page: current,
        pages,
      } = pageOf(decisions, (decision) => JSON.stringify([[decision]], null, 2), args.page, context?.outputLimit);
      const more =
        current < pages ? `This is page ${current} of ${pages}. Call again with "page": ${current + 1}.` : undefined;
      return { total: decisions.length, decisions: items, more };
    },
  );

  tools.add(
    'continuity_compress_context',
    'reads',
    'Call to shorten a long text without a model. Keeps the lines that matter most, in order, within the target.',
    {
      full_context: z.string().max(4_000_000),
      target_tokens: z.number().min(1).optional().describe('At four characters each. Default: 1000.'),
      preserve: list.optional().describe('Lines with any of these are kept first.'),
    },
    (args) => compressText(args.full_context, args.target_tokens && Math.floor(args.target_tokens), args.preserve),
  );

  tools.add(
    'continuity_handoff_quality',
    'reads',
    'Call before saving. Scores a handoff out of 100, and says what a successor would miss.',
    {
      workspace,
      phase: phase.optional(),
      completed_operations: z.array(z.unknown()).optional(),
      next_steps: list.optional(),
      git_branch: z.string().optional(),
      decisions_made: list.optional(),
      ...work,
    },
    (args) =>
      scoreHandoff({
        phase: args.phase,
        nextSteps: args.next_steps ?? [],
        files: args.active_files ?? [],
        decisions: args.decisions_made ?? [],
        completed: args.completed_operations?.length ?? 0,
        branch: args.git_branch,
      }),
  );
}

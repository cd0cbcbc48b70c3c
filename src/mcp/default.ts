import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { erase } from '../commands/clear.ts';
import { listDecisions, renderDecisions } from '../commands/decisions.ts';
import { projects } from '../commands/projects.ts';
import { saveLastingRules } from '../commands/rules.ts';
import { CATEGORIES } from '../facts/decision.ts';
import { count } from '../text/clip.ts';
import { pageOf } from '../text/pages.ts';
import { bullets } from '../text/plain.ts';
import { saveProgress } from './progress.ts';
import { filled, list, page, type Toolbox, where } from './toolbox.ts';
import { contextToErase } from './workspaces.ts';

/** The tools whose arguments or answers differ from those of a command. */
export function addDefaultTools(tools: Toolbox): void {
  tools.add(
    'save_session',
    'adds',
    'Call before the conversation ends, and after a milestone. Saves where the work stands for the next session.',
    {
      status: filled.describe('What the work is, and how far it has come.'),
      next_steps: list.optional().describe('Concrete steps. They replace the earlier ones.'),
      decisions: list.optional().describe('Choices made, each with its reason.'),
      blockers: z.string().max(4000).optional().describe('What stops progress, or "None".'),
      branch: z.string().max(200).optional().describe('Default: from git.'),
      ...where,
    },
    async ({ status, next_steps: next, decisions, blockers, branch, ...args }) => {
      const context = await tools.context(args);
      const blocking = blockers === undefined ? undefined : [blockers];
      const { session } = saveProgress(context, { account: status, next, decisions, blockers: blocking, branch });
      return `Saved session ${session} for ${context.project.root}.`;
    },
  );

  tools.add(
    'save_rule',
    'adds',
    'Call when the user states a rule that later sessions must keep to. Only the user can save one for all their projects, with `session-continuity save --scope user`.',
    {
      rule: filled.describe("In the user's words."),
      scope: z
        .enum(['work', 'repo'])
        .optional()
        .describe('`work` (the default) holds for this piece of work, and `repo` for every session in the repository.'),
      ...where,
    },
    async ({ rule, scope, ...args }) => {
      const context = await tools.context(args);
      const [saved] =
        scope === 'repo' ? saveLastingRules(context, scope, [rule]) : saveProgress(context, { rules: [rule] }).saved;
      return `Saved the rule ${saved?.id} for ${scope === 'repo' ? 'this repository' : 'this piece of work'}.`;
    },
  );

  tools.add('list_projects', 'reads', 'Call to find out which projects have memory, and their paths.', {}, () =>
    bullets(
      projects().map(({ name, path, sessions, lastActive, task }) =>
        [`${name} (${path})`, count(sessions, 'session'), lastActive, task].filter(Boolean).join(', '),
      ),
      'No project has memory yet.',
    ),
  );

  tools.add(
    'delete_session_permanently',
    'erases',
    "Call only when the user asks to erase a project's memory. Erases its sessions, rules and pinned decisions for good. Tracked files stay.",
    {
      project_path: filled
        .refine(isAbsolute, 'must be an absolute path')
        .describe("The project's absolute path. There is no default."),
    },
    ({ project_path: path }) =>
      `Erased ${count(erase(contextToErase(path).project).sessions, 'session')} and the pinned decisions of ${path}.`,
  );

  tools.add(
    'query_decisions',
    'reads',
    'Call before making a choice that may have been made already. Searches decisions, their reasons and rejected options.',
    {
      query: z.string().optional(),
      keyword: z.string().optional().describe('The same as query.'),
      category: z.enum(CATEGORIES).optional(),
      since: z.string().optional().describe('An ISO date.'),
      all: z.boolean().optional().describe('Superseded ones too.'),
      page,
      ...where,
    },
    async (args) => {
      const { project, outputLimit } = await tools.context(args);
      const decisions = listDecisions(project, {
        ...args,
        query: args.query ?? args.keyword,
      });
      const {
        items,
        page: current,
        pages,
      } = pageOf(decisions, (decision) => renderDecisions([decision]), args.page, outputLimit);
      const more =
        current < pages
          ? `\nThis is page ${current} of ${pages}, of ${decisions.length} decisions. Call again with "page": ${current + 1}, or with a query.`
          : '';
      return renderDecisions(items) + more;
    },
  );
}

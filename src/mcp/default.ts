import { isAbsolute } from 'node:path';
import * as z from 'zod';
import { brief } from '../commands/brief.ts';
import { erase } from '../commands/clear.ts';
import { CATEGORIES, decide, listDecisions, renderDecisions } from '../commands/decisions.ts';
import { readLog, renderLog } from '../commands/log.ts';
import { projects } from '../commands/projects.ts';
import { recall, renderHits } from '../commands/recall.ts';
import { listRules, renderRules, saveLastingRules } from '../commands/rules.ts';
import { count, shortId } from '../text/clip.ts';
import { pageOf } from '../text/pages.ts';
import { bullets } from '../text/plain.ts';
import { saveProgress } from './progress.ts';
import { filled, list, page, type Toolbox } from './toolbox.ts';
import { contextToErase } from './workspaces.ts';

const where = {
  project_path: z.string().optional().describe("The project's absolute path. Default: the client's workspace."),
  workspace: z.string().max(200).optional().describe('A project name, or any name for work that has no folder.'),
};

const period = {
  since: z.string().optional().describe('A local date, a day such as yesterday or tuesday, or an age such as 3d.'),
  until: z.string().optional(),
};

export function addDefaultTools(tools: Toolbox): void {
  tools.add(
    'load_session',
    'reads',
    'Call at the start of a conversation. Returns a briefing: the goal, rules, decisions, next steps and files of the latest work.',
    where,
    async (args) => brief(await tools.context(args)).briefing,
  );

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
    'pin_decision',
    'adds',
    'Call when a choice is made that later sessions must not undo. A pinned decision opens every briefing and never expires.',
    {
      decision: filled,
      why: z.string().optional().describe('The reason.'),
      rejected: list.optional(),
      supersedes: z.string().optional().describe('The id of the decision that it replaces.'),
      ...where,
    },
    async (args) => {
      const { id, warning } = decide(await tools.context(args), args);
      return `Pinned ${id}.${warning ? `\n${warning}` : ''}`;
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
  tools.add(
    'list_rules',
    'reads',
    "Call to see the saved rules that apply: the user's, the repository's and this work's.",
    where,
    async (args) => renderRules(listRules(await tools.context(args))),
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
    'recall',
    'reads',
    'Call when something said or done earlier is not in the briefing. Searches all past sessions, decisions and specs.',
    {
      query: filled.describe('A few remembered words.'),
      limit: z.int().min(1).max(50).optional(),
      ...period,
      branch: z.string().optional(),
      ...where,
    },
    async (args) => {
      const context = await tools.context(args);
      return renderHits(
        recall(context, args.query, args),
        context.project.root,
        ({ session, turn }) => `log, id ${shortId(session)}, turns ${turn}`,
      );
    },
  );
  tools.add(
    'log',
    'reads',
    'Call to read a past dialogue in order, with no selection, such as the turns around a search hit.',
    {
      id: z.string().optional().describe("A session's id, or a piece of work's name. Default: the latest work."),
      turns: z.string().optional().describe('Such as 4-9.'),
      ...period,
      page,
      ...where,
    },
    async (args) =>
      renderLog(readLog(await tools.context(args), args.id, args), (next) => `call again with "page": ${next}`),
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
      const decisions = listDecisions((await tools.context(args)).project, {
        ...args,
        query: args.query ?? args.keyword,
      });
      const { items, page: current, pages } = pageOf(decisions, (decision) => renderDecisions([decision]), args.page);
      const more =
        current < pages
          ? `\nThis is page ${current} of ${pages}, of ${decisions.length} decisions. Call again with "page": ${current + 1}, or with a query.`
          : '';
      return renderDecisions(items) + more;
    },
  );
}

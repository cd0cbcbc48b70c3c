import * as z from 'zod/mini';
import { isAction, needsOutput } from '../../checks/outcome.ts';
import type { EventOf, SessionEvent } from '../../journal/events.ts';
import { TaskStatus } from '../../journal/records.ts';
import { tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { flag, lenient, someText, textOf } from '../content.ts';
import type { LookBack } from '../look-back.ts';
import type { Carry } from '../rows.ts';
import { modeEvents, remember, take } from '../rows.ts';
import { CONDUCTOR_DIALOG, mcpResultEvents, OPENS_PULL_REQUEST } from './mcp-tools.ts';
import { inTag, taskEvents } from './notices.ts';
import { isRefusal, reasonOf } from './person.ts';
import type { AgentBlock, AgentRow, UserBlock, UserRow } from './rows.ts';

const EDITORS = new Set(['Edit', 'MultiEdit', 'Write', 'NotebookEdit']);
const SUBAGENT_EDIT = 'subagent ';
/** A call whose success says all: its result need not be parsed. */
export const QUIET = 'quiet';
const IN_BACKGROUND = /(?:^|"content":")Command (?:is )?running in (?:the )?background with ID: ([\w-]+)/;
// Errors that the host raised: the command itself never ran, or never finished.
const NOT_RUN =
  /^(?:Exit code \d+\s+)?(?:<tool_use_error>|\[(?:Request|Tool call) interrupted|Interrupted by user|Sibling tool call|Cancelled)|requires? approval|requested permissions|(?:was|been) blocked|hook error|\bblocked by\b.{0,40}hook/i;

/** What the host adds to the end of a subagent's report, or of a command's output. */
const TRAILER = /\n(?:<usage>[^<]*<\/usage>|Shell cwd was reset to .*)\s*$/;

const Id = lazySchema(() => lenient(z.union([z.string(), z.number()])));
const FileInput = z.object({ file_path: someText, notebook_path: someText });
const ShellInput = z.object({ command: someText, run_in_background: flag });
const FETCHED_OUTPUT = 'output ';
const Input = lazySchema(() =>
  z.object({
    description: someText,
    subject: someText,
    taskId: Id,
    bash_id: someText,
    status: lenient(TaskStatus),
    todos: lenient(z.array(z.object({ content: z.string(), status: z.catch(TaskStatus, 'pending') }))),
  }),
);
const Decision = lazySchema(() => z.object({ decision: z.string() }));
const ShellOutcome = lazySchema(() => z.object({ interrupted: flag, backgroundTaskId: someText }));
const EditOutcome = lazySchema(() =>
  z.object({
    structuredPatch: lenient(z.array(z.object({ newStart: z.number(), lines: lenient(z.array(z.string())) }))),
  }),
);
const Outcome = lazySchema(() =>
  z.object({
    task: lenient(z.object({ id: Id })),
    answers: lenient(z.record(z.string(), z.union([z.string(), z.array(z.string())]))),
    plan: someText,
    isAsync: flag,
    agentId: someText,
    status: someText,
  }),
);

export function callEvents(
  { id = '', name = '', input }: AgentBlock,
  row: AgentRow,
  at: number,
  carry: Carry,
  subagent: boolean,
): SessionEvent[] {
  const call = (tool: EventOf<'call'>['tool'], text: string, expected: string): SessionEvent[] => {
    remember(carry, id, expected);
    return [
      {
        type: 'call',
        at,
        id,
        tool,
        text,
        cwd: tool === 'command' ? row.cwd : undefined,
        by: subagent ? 'subagent' : undefined,
      },
    ];
  };
  if (name === 'Read' || EDITORS.has(name)) {
    const file = tryParse(FileInput, input);
    const path = file?.file_path ?? file?.notebook_path;
    if (!path) return [];
    if (name === 'Read')
      return !subagent && /\.claude[\\/]specs[\\/].*\.md$/i.test(path) ? [{ type: 'spec', at, ref: path }] : [];
    if (!subagent) return call('edit', path, 'edit');
    remember(carry, id, SUBAGENT_EDIT + path);
  }
  if (name === 'Bash' || name === 'PowerShell') {
    const { command = '', run_in_background } = tryParse(ShellInput, input) ?? {};
    if (needsOutput(command) || run_in_background) return call('command', command, 'command');
    return command && (!subagent || isAction(command)) ? call('command', command, QUIET) : [];
  }
  if (subagent) return [];
  const given = tryParse(Input, input);
  if (!given) return [];
  switch (name) {
    case 'Task':
    case 'Agent':
      return call('other', `subagent: ${given.description ?? ''}`, 'subagent');
    case 'TaskOutput':
    case 'BashOutput':
      remember(carry, id, FETCHED_OUTPUT + (given.bash_id ?? ''));
      return [];
    case 'EnterPlanMode':
      remember(carry, id, name);
      return [];
    case 'TodoWrite':
      if (!given.todos) return [];
      return [
        {
          type: 'tasks',
          at,
          items: given.todos.map(({ content, status }, i) => ({ id: String(i + 1), text: content, status })),
        },
      ];
    case 'TaskCreate':
      return given.subject ? call('task', given.subject, 'task') : [];
    case 'TaskUpdate':
      return [{ type: 'task', at, id: String(given.taskId), status: given.status, text: given.subject }];
    case 'AskUserQuestion':
    case CONDUCTOR_DIALOG:
    case 'ExitPlanMode':
      return call(
        'other',
        name === 'ExitPlanMode' ? 'asking for approval of a plan' : 'asking the person a question',
        name,
      );
    default:
      if (OPENS_PULL_REQUEST.test(name)) remember(carry, id, name);
      return [];
  }
}

function successEvents(
  id: string,
  expected: string,
  text: string,
  row: UserRow,
  at: number,
  carry: Carry,
): SessionEvent[] {
  if (expected.startsWith(FETCHED_OUTPUT)) return taskEvents(text, at, expected.slice(FETCHED_OUTPUT.length));
  const outcome = (): z.infer<typeof Outcome> => tryParse(Outcome, row.toolUseResult) ?? {};
  const result: EventOf<'result'> = { type: 'result', at, id, outcome: 'ok' };
  switch (expected) {
    case 'command': {
      const { interrupted, backgroundTaskId } = tryParse(ShellOutcome, row.toolUseResult) ?? {};
      const task = backgroundTaskId ?? IN_BACKGROUND.exec(text)?.[1];
      return [task || interrupted ? { ...result, outcome: 'unknown', task } : { ...result, output: text }];
    }
    case 'subagent': {
      const { isAsync, agentId, status = 'completed' } = outcome();
      if (isAsync || /^(?:Async agent launched|Spawned successfully\.)/.test(text))
        return [{ ...result, outcome: 'unknown', task: agentId ?? id }];
      const report = status === 'completed' ? text.replace(/\s*agentId: [\s\S]*$/, '') : '';
      return report ? [{ type: 'report', at, id, text: report }, result] : [result];
    }
    case 'EnterPlanMode':
      return modeEvents(true, at, carry);
    case 'edit': {
      const [hunk] = tryParse(EditOutcome, row.toolUseResult)?.structuredPatch ?? [];
      return [
        {
          ...result,
          line: hunk && hunk.newStart + Math.max(0, hunk.lines?.findIndex((line) => !line.startsWith(' ')) ?? 0),
        },
      ];
    }
    case 'task':
      return [{ ...result, task: outcome().task?.id?.toString() ?? /#(\w+)/.exec(text)?.[1] }];
    case 'ExitPlanMode': {
      const approved = outcome().plan ?? text.split(/## Approved Plan[^\n]*\n/)[1];
      const plan: SessionEvent[] = approved ? [{ type: 'plan', at, text: approved }] : [];
      return [result, ...plan, ...modeEvents(false, at, carry)];
    }
    case 'AskUserQuestion': {
      const { answers } = outcome();
      const pairs = answers
        ? Object.entries(answers)
        : [...text.matchAll(/"([^"]+)"="([^"]+)"/g)].map(([, question, answer]) => [question, answer]);
      return [
        result,
        ...pairs.map(
          ([about, answer]): SessionEvent => ({
            type: 'person',
            at,
            via: 'answer',
            about,
            text: [answer].flat().join(', '),
          }),
        ),
      ];
    }
    default:
      return [quietResult(id, text)];
  }
}

/** The same event whether or not its row was parsed, so it has no time. */
export const quietResult = (id: string, text: string): SessionEvent => ({
  type: 'result',
  at: 0,
  id,
  outcome: text.includes('running in background') ? 'unknown' : 'ok',
  task: IN_BACKGROUND.exec(text)?.[1],
});

export function resultEvents(
  block: UserBlock,
  row: UserRow,
  at: number,
  carry: Carry,
  subagent: boolean,
  lookBack: LookBack,
): SessionEvent[] {
  const id = block.tool_use_id ?? '';
  const expected = take(carry, id);
  const text = textOf(block.content).replace(TRAILER, '');
  if (expected?.startsWith(SUBAGENT_EDIT)) {
    return block.is_error ? [] : [{ type: 'edit', at, path: expected.slice(SUBAGENT_EDIT.length), subagent: true }];
  }
  if (subagent && !expected) return [];
  if (!block.is_error && expected?.startsWith('mcp__')) return mcpResultEvents(expected, id, text, at, lookBack);
  if (!block.is_error) return expected ? successEvents(id, expected, text, row, at, carry) : [];
  // Newer clients log whether the call was let through. Then even their own sentences came from the tool.
  const decision = tryParse(Decision, row.permissionDecision)?.decision ?? 'reject';
  const reason = subagent || decision !== 'reject' ? undefined : reasonOf(text);
  // An edit whose text was not found is the host's error too, and is worth knowing of.
  const patchError = expected === 'edit' && !/sibling/i.test(text) && inTag(text, 'tool_use_error');
  if (patchError) return [{ type: 'result', at, id, outcome: 'failed', output: patchError.split('\n', 1)[0] }];
  const ran = !reason && !isRefusal(text) && (/^Exit code \d+\n[^[]/.test(text) || !NOT_RUN.test(text.slice(0, 400)));
  const events: SessionEvent[] = reason ? [{ type: 'person', at, via: 'rejection', text: reason, call: id }] : [];
  return expected
    ? [...events, { type: 'result', at, id, outcome: ran ? 'failed' : 'unknown', output: ran ? text : undefined }]
    : events;
}

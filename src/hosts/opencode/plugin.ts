// OpenCode's plugin. It runs inside OpenCode, and is bundled by itself.

import { existsSync, rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { isSwitchedOff } from '../../system/enabled.ts';
import { tryParse } from '../../system/json.ts';
import { someText } from '../content.ts';
import type { HookName } from '../host.ts';
import { guarded, hookRunner, withCommand } from '../plugin-runner.ts';
import { take } from '../rows.ts';
import { type Client, ensureLog, logEarlierSessions, SessionInfo } from './history.ts';
import { type Flavour, logOf } from './log-format.ts';
import { LogWriter } from './log-writer.ts';
import { Message, Part } from './messages.ts';

const BusEvent = z.object({
  type: z.string(),
  properties: z.object({
    sessionID: someText,
    messageID: someText,
    info: z.optional(z.unknown()),
    part: z.optional(z.unknown()),
  }),
});

interface Session {
  id: string;
  cwd: string;
  writer: LogWriter;
  isIdle: boolean;
  window?: number;
  /** The first message that `/undo` has taken back. OpenCode removes it only at the next prompt. */
  undone?: string;
  /** What the system prompt holds since the last compaction. */
  briefing?: Promise<string | undefined>;
}
interface Call {
  sessionID?: string;
  model?: { limit?: { context?: number; input?: number; output?: number } };
}

/** The token count at which OpenCode compacts, which leaves room for a reply. */
function compactsAt({ context, input, output }: NonNullable<Call['model']>['limit'] = {}): number | undefined {
  const reply = Math.min(output || 32_000, 32_000);
  const usable = input ? input - Math.min(reply, 20_000) : (context ?? 0) - reply;
  return usable > 0 ? usable : undefined;
}

export function plugin(app: string, { client }: { client: Client }, host: Flavour = 'opencode'): object {
  if (isSwitchedOff()) return {};
  const runHook = hookRunner(host, app);
  const headless = process.argv[2] === 'run';
  /** A subagent's id leads to its parent's session. */
  const sessions = new Map<string | undefined, Session>();
  const ownSession = (id: string | undefined): Session | undefined => {
    const session = sessions.get(id);
    return session?.id === id ? session : undefined;
  };
  /** What was typed for the command whose body is a session's next message. */
  const commands = new Map<string, string>();
  const toast = guarded((message: string) => client.tui.showToast({ body: { message, variant: 'info' } }));

  async function run(hook: HookName, { id, cwd, window }: Session, more: object = {}): Promise<string | undefined> {
    const about = { session_id: id, transcript_path: logOf(host, id), cwd, headless };
    const reply = await runHook(hook, { ...about, context_window: { context_window_size: window }, ...more });
    if (reply.notice && !headless) void toast(reply.notice);
    return reply.context;
  }

  async function end(isOver: (session: Session) => boolean): Promise<void> {
    const over = [...sessions].filter(([, session]) => isOver(session));
    for (const [id, { undone, writer }] of over) {
      if (undone) writer.rewind(undone);
      sessions.delete(id);
    }
    await Promise.all(over.map(([id, session]) => id === session.id && run('SessionEnd', session)));
  }

  /** Nothing announces a session that is resumed, so any begins with the first prompt that we see. */
  async function begin(id: string): Promise<string | undefined> {
    const info = SessionInfo.parse((await client.session.get({ path: { id } })).data);
    if (info.parentID) {
      const parent = sessions.get(info.parentID);
      if (parent) sessions.set(id, parent);
      return undefined;
    }
    // Nor does anything announce that `/new` has left one.
    await end(({ isIdle }) => isIdle);
    await guarded(logEarlierSessions)(client, host, id);
    const source = (await ensureLog(client, host, info, headless)) ? 'resume' : 'startup';
    const session = { id, cwd: info.directory, writer: new LogWriter(host, id), isIdle: false };
    sessions.set(id, session);
    return run('SessionStart', session, { source });
  }

  async function onEvent({ event }: { event: unknown }): Promise<void> {
    const { type, properties } = BusEvent.parse(event);
    const { sessionID, messageID } = properties;
    const session = ownSession(sessionID);
    if (type === 'message.updated') {
      const message = Message.parse(properties.info);
      const writer = sessions.get(message.sessionID)?.writer;
      writer?.noteMessage(message);
      writer?.closeMessage(message);
    } else if (type === 'message.part.updated') {
      const part = Part.parse(properties.part);
      sessions.get(part.sessionID)?.writer.notePart(part);
    } else if (type === 'message.removed' && sessionID && messageID && existsSync(logOf(host, sessionID))) {
      // A resumed session may lose turns before its first prompt begins it for us.
      (session?.writer ?? new LogWriter(host, sessionID)).rewind(messageID);
    } else if (session && type === 'session.updated') {
      session.undone = tryParse(SessionInfo, properties.info)?.revert?.messageID;
    } else if (type === 'session.deleted') {
      const id = tryParse(SessionInfo, properties.info)?.id;
      await end((known) => known.id === id);
      if (id) rmSync(logOf(host, id), { force: true });
    } else if (session && type === 'session.compacted') {
      session.briefing = run('SessionStart', session, { source: 'compact' });
    } else if (session && type === 'session.idle') {
      session.isIdle = true;
      await run('Stop', session);
    }
  }

  return {
    event: guarded(onEvent),
    dispose: guarded(() => end(() => true)),

    'command.execute.before': guarded((call: { sessionID: string; command: string; arguments: string }) => {
      commands.set(call.sessionID, `/${call.command} ${call.arguments}`);
    }),

    'chat.message': guarded(
      async ({ sessionID }: { sessionID: string }, output: { message: { id: string }; parts: object[] }) => {
        const session = ownSession(sessionID);
        if (session) session.isIdle = false;
        const text = await (session ? run('SessionStart', session, { occasion: 'prompt' }) : begin(sessionID));
        const messageID = output.message.id;
        const command = take(commands, sessionID);
        if (command) ownSession(sessionID)?.writer.noteCommand(messageID, command);
        // As a part it is stored, so a resumed session still has it.
        const part = { id: `prt_${messageID.slice(4)}`, sessionID, messageID, type: 'text', text, synthetic: true };
        if (text) output.parts.unshift(part);
      },
    ),

    'experimental.chat.system.transform': guarded(async ({ sessionID, model }: Call, output: { system: string[] }) => {
      const session = ownSession(sessionID);
      if (session) session.window = compactsAt(model?.limit);
      const text = await session?.briefing;
      // Some providers refuse a second system message.
      if (text) output.system[0] = `${output.system[0] ?? ''}\n\n${text}`;
    }),

    'experimental.session.compacting': guarded(async ({ sessionID }: Call, output: { context: string[] }) => {
      const session = ownSession(sessionID);
      const request = session && (await run('PreCompact', session));
      if (request) output.context.push(request);
    }),

    'shell.env': guarded(({ sessionID }: Call, { env }: { env: Record<string, string> }) => {
      const session = sessions.get(sessionID);
      if (session) env[`${host.toUpperCase()}_SESSION_ID`] = session.id;
      env.PATH = withCommand(app, env.PATH ?? process.env.PATH);
    }),
  };
}

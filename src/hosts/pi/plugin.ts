// pi's extension. It runs inside pi, and is bundled by itself.

import { existsSync } from 'node:fs';
import { tryParse } from '../../system/json.ts';
import { Content, textOf } from '../content.ts';
import type { HookName, HookReply } from '../host.ts';
import { guarded, hookRunner, withCommand } from '../plugin-runner.ts';

// As much of pi's interface for extensions as we use.
interface Context {
  cwd: string;
  hasUI: boolean;
  model?: { contextWindow?: number };
  modelRegistry: { streamSimple(...request: unknown[]): unknown };
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  ui: { notify(text: string, kind: 'info'): void };
}
interface Event {
  reason?: string;
  preparation?: unknown;
  customInstructions?: string;
  signal?: AbortSignal;
  text?: string;
  source?: string;
  message?: { role: string; content: unknown };
}
interface Pi {
  on(name: string, handler: (event: Event, context: Context) => unknown): void;
  getThinkingLevel(): string;
  sendMessage(message: object): void;
  appendEntry(type: string, data: object): void;
}
interface Package {
  compact(...args: unknown[]): Promise<unknown>;
}

const hidden = (content: string): object => ({ customType: 'session-continuity', content, display: false });

/**
 * pi logs a template's body, and another extension's message, just as it logs a prompt. So ahead of such a message this
 * logs what was typed, which may be nothing.
 */
function markUntyped(pi: Pi, on: Pi['on']): void {
  let waiting: { text: string; isTyped: boolean }[] = [];
  on('input', ({ text = '', source }) => void waiting.push({ text, isTyped: source !== 'extension' }));
  on('message_end', ({ message }) => {
    if (message?.role !== 'user') return;
    const sent = textOf(tryParse(Content, message.content));
    const verbatim = waiting.findLast(({ text }) => text && sent.startsWith(text));
    const input = verbatim ?? waiting.find(({ text }) => text.startsWith('/'));
    waiting = waiting.filter((other) => other !== input);
    if (input && !(verbatim && input.isTyped))
      pi.appendEntry('session-continuity', { typed: input.isTyped ? input.text : '' });
  });
  on('agent_settled', () => void waiting.splice(0));
}

export function plugin(app: string, pi: Pi, loadPackage: () => Promise<Package>): void {
  const runHook = hookRunner('pi', app);
  const on: Pi['on'] = (name, handler) => pi.on(name, guarded(handler));
  process.env.PATH = withCommand(app, process.env.PATH);
  markUntyped(pi, on);

  async function run(hook: HookName, context: Context, more: object = {}): Promise<HookReply> {
    const { cwd, hasUI, model, sessionManager } = context;
    const reply = await runHook(hook, {
      session_id: sessionManager.getSessionId(),
      transcript_path: sessionManager.getSessionFile(),
      cwd,
      headless: !hasUI,
      context_window: { context_window_size: model?.contextWindow },
      ...more,
    });
    if (reply.notice && hasUI) context.ui.notify(reply.notice, 'info');
    return reply;
  }

  async function brief(context: Context, source: string): Promise<void> {
    const reply = await run('SessionStart', context, { source });
    if (reply.context) pi.sendMessage(hidden(reply.context));
  }

  on('session_start', async ({ reason }, context) => {
    // `--continue` says `startup` too, but only then is there a log already.
    const isResumed = existsSync(context.sessionManager.getSessionFile() ?? '');
    const source = reason === 'new' ? 'clear' : reason === 'fork' ? reason : isResumed ? 'resume' : 'startup';
    if (reason !== 'reload') await brief(context, source);
  });
  on('before_agent_start', async (_, context) => {
    const reply = await run('SessionStart', context, { occasion: 'prompt' });
    return reply.context ? { message: hidden(reply.context) } : undefined;
  });
  on('agent_settled', async (_, context) => void (await run('Stop', context)));
  // The summariser hears our request only if we call it. Should that fail, pi compacts by itself.
  on('session_before_compact', async ({ preparation, customInstructions, signal }, context) => {
    const request = (await run('PreCompact', context)).context;
    if (!request) return undefined;
    const focus = [customInstructions, request].filter(Boolean).join('\n\n');
    const stream = (...args: unknown[]): unknown => context.modelRegistry.streamSimple(...args);
    const { compact } = await loadPackage();
    const compaction = await compact(
      preparation,
      context.model,
      undefined,
      undefined,
      focus,
      signal,
      pi.getThinkingLevel(),
      stream,
    );
    return { compaction };
  });
  on('session_compact', (_, context) => brief(context, 'compact'));
  on('session_shutdown', async ({ reason }, context) => {
    if (reason !== 'reload') await run('SessionEnd', context, { reason: reason === 'new' ? 'clear' : reason });
  });
}

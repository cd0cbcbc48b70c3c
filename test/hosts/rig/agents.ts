import { join } from 'node:path';
import { inject } from 'vitest';
import { chatApi } from './chat-api.ts';
import { setUpGemini } from './gemini.ts';
import { type Reply, ScriptedModel } from './model.ts';
import { onNewerNode } from './programs.ts';
import { type Sandbox, writeFile } from './sandbox.ts';
import { serve } from './server.ts';

/** A real client that is pointed at a scripted model, and what its model has to say to use its tools. */
export interface Agent {
  model: ScriptedModel;
  /** The command line of a session of one prompt. */
  command(prompt: string, ...args: string[]): string[];
  write(path: string, content: string): Reply;
  shell(command: string): Reply;
  /** A reply that reports this many tokens makes the client compact. */
  full: number;
}

const KEY = 'made-up-key';
const WINDOW = 200_000;
const full = 195_000;

async function serveChat(summariser: RegExp): Promise<{ model: ScriptedModel; url: string }> {
  const model = new ScriptedModel();
  return { model, url: `${await serve(chatApi(model, summariser))}/v1` };
}

/** Kilo is built on OpenCode, and differs here only in its name. */
async function likeOpenCode(program: 'opencode' | 'kilo', box: Sandbox, settings = {}): Promise<Agent> {
  const { model, url } = await serveChat(/<template>/);
  for (const name of ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD'])
    box.env[`${program.toUpperCase()}_DISABLE_${name}`] = '1';
  // With a plugin present it first installs its plugin library. This makes that fail at once.
  box.env.npm_config_offline = 'true';
  const models = { mock: { limit: { context: WINDOW, output: 8000 } } };
  writeFile(join(box.home, `.config/${program}/${program}.json`), {
    ...settings,
    model: 'mock/mock',
    share: 'disabled',
    enabled_providers: ['mock'],
    provider: { mock: { npm: '@ai-sdk/openai-compatible', options: { baseURL: url, apiKey: KEY }, models } },
  });
  return {
    model,
    full,
    command: (prompt, ...args) => [program, 'run', ...args, prompt],
    write: (filePath, content) => ({ tool: 'write', input: { filePath, content } }),
    shell: (command) => ({ tool: 'bash', input: { command } }),
  };
}

const opencode = (box: Sandbox, settings?: object): Promise<Agent> => likeOpenCode('opencode', box, settings);
const kilo = (box: Sandbox, settings?: object): Promise<Agent> => likeOpenCode('kilo', box, settings);

async function droid(box: Sandbox): Promise<Agent> {
  const { model, url } = await serveChat(/<summary>/);
  Object.assign(box.env, { FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false', OTEL_SDK_DISABLED: 'true' });
  const id = 'custom:mock-0';
  const provider = 'generic-chat-completion-api';
  writeFile(join(box.home, '.factory/settings.json'), {
    customModels: [{ model: 'mock', id, displayName: 'Mock', baseUrl: url, apiKey: KEY, provider }],
    sessionDefaultSettings: { model: id },
  });
  return {
    model,
    full: 260_000,
    command: (prompt, ...args) => ['droid', 'exec', '--model', id, '--auto', 'high', ...args, prompt],
    write: (file_path, content) => ({ tool: 'Create', input: { file_path, content } }),
    shell: (command) => ({
      tool: 'Execute',
      input: { command, summary: 'Run the command', riskLevel: 'low', riskLevelReason: 'It is a test.' },
    }),
  };
}

async function copilot(box: Sandbox): Promise<Agent> {
  const { model, url } = await serveChat(/<overview>[\s\S]*<next_steps>/);
  Object.assign(box.env, {
    XDG_CACHE_HOME: inject('cache'),
    COPILOT_OFFLINE: 'true',
    COPILOT_AUTO_UPDATE: 'false',
    COPILOT_MODEL: 'mock',
    COPILOT_PROVIDER_BASE_URL: url,
    COPILOT_PROVIDER_API_KEY: KEY,
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: String(WINDOW),
    COPILOT_PROVIDER_MAX_OUTPUT_TOKENS: '8000',
  });
  return {
    model,
    full,
    command: (prompt, ...args) => ['copilot', '--allow-all', '--silent', ...args, '-p', prompt],
    write: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
    shell: (command) => ({ tool: 'bash', input: { command, description: 'Run it' } }),
  };
}

async function pi(box: Sandbox): Promise<Agent> {
  const { model, url } = await serveChat(/<conversation>|^# Conversation/);
  Object.assign(box.env, { PI_OFFLINE: '1', PI_TELEMETRY: '0' });
  const models = [{ id: 'mock', contextWindow: WINDOW, maxTokens: 8000 }];
  writeFile(join(box.home, '.pi/agent/models.json'), {
    providers: { mock: { baseUrl: url, api: 'openai-completions', apiKey: KEY, models } },
  });
  // A short session has nothing to summarise unless the kept tail is small.
  writeFile(join(box.home, '.pi/agent/settings.json'), {
    defaultProvider: 'mock',
    defaultModel: 'mock',
    compaction: { keepRecentTokens: 20 },
  });
  return {
    model,
    full,
    command: (prompt, ...args) => [...onNewerNode('pi'), ...args, '-p', prompt],
    write: (path, content) => ({ tool: 'write', input: { path, content } }),
    shell: (command) => ({ tool: 'bash', input: { command } }),
  };
}

async function qwen(box: Sandbox): Promise<Agent> {
  const { model, url } = await serveChat(/^(?=[\s\S]*<state_snapshot>)[\s\S]*<analysis>/);
  Object.assign(box.env, {
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: url,
    OPENAI_MODEL: 'mock',
    NODE_COMPILE_CACHE: inject('cache'),
  });
  writeFile(join(box.home, '.qwen/settings.json'), {
    security: { auth: { selectedType: 'openai' } },
    general: { enableAutoUpdate: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    tools: { useRipgrep: false },
    model: { generationConfig: { contextWindowSize: WINDOW, maxRetries: 0 } },
    // Its own memory and its suggestions make requests, which would use up the script.
    ui: { enableFollowupSuggestions: false },
    memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
  });
  return {
    model,
    full,
    command: (prompt, ...args) => [...onNewerNode('qwen'), '--approval-mode', 'yolo', ...args, '-p', prompt],
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command, is_background: false } }),
  };
}

async function gemini(box: Sandbox): Promise<Agent> {
  return {
    model: (await setUpGemini(box)).model,
    full: 600_000,
    command: (prompt, ...args) => ['gemini', '--approval-mode', 'yolo', ...args, '-p', prompt],
    write: (file_path, content) => ({ tool: 'write_file', input: { file_path, content } }),
    shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  };
}

export const AGENTS = { opencode, copilot, pi, qwen, gemini, kilo, droid };

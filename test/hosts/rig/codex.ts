import { appendFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import * as z from 'zod';
import { answerCodex } from './codex-api.ts';
import { type Exchange, type Reply, ScriptedModel, type Step } from './model.ts';
import { run, startProcess } from './process.ts';
import { readFile, type Sandbox, writeFile } from './sandbox.ts';
import { serve } from './server.ts';

const Hooks = z.array(z.object({ key: z.string(), currentHash: z.string(), trustStatus: z.string() }));
const HookList = z.object({ result: z.object({ data: z.tuple([z.object({ hooks: Hooks })]) }) });
const Daemon = z.object({ pid: z.number().positive() });

export const shell = (cmd: string): Reply => ({ tool: 'exec_command', input: { cmd } });

// The scratch home lies under /tmp, which the sandbox would otherwise leave writable, unlike a real home.
const configFor = (url: string, project: string): string => `model_provider = "mock"
check_for_update_on_startup = false
disable_paste_burst = true
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
sandbox_workspace_write.exclude_slash_tmp = true

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;

async function listHooks(box: Sandbox): Promise<z.infer<typeof Hooks>> {
  const server = startProcess(box, 'codex', ['app-server']);
  server.send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'tests', version: '1' } } });
  await server.waitFor((lines) => lines[0]);
  server.send({ method: 'initialized' });
  server.send({ id: 2, method: 'hooks/list', params: { cwds: [box.cwd] } });
  const { result } = await server.waitFor((lines) => lines.map((line) => HookList.safeParse(line).data).find(Boolean));
  await server.end();
  return result.data[0].hooks;
}

/** The terminal UI starts a background server and its updater, which outlive it. */
function endDaemons(home: string): void {
  for (const name of ['daemon-updater.pid', 'daemon.pid']) {
    const path = join(home, '.codex/app-server-daemon', name);
    if (existsSync(path)) process.kill(Daemon.parse(JSON.parse(readFile(path))).pid, 'SIGKILL');
  }
}

/** Points every `codex` that starts in the sandbox at a scripted model. */
export async function setUpCodex(box: Sandbox) {
  const model = new ScriptedModel();
  const config = join(box.home, '.codex/config.toml');
  Object.assign(box.env, { CODEX_HOME: join(box.home, '.codex'), MOCK_API_KEY: 'made-up-key' });
  writeFile(config, configFor(await serve((call) => answerCodex(model, call)), box.cwd));
  onTestFinished(() => endDaemons(box.home));
  return {
    model,
    /** Codex's own word on each hook. */
    trust: async (): Promise<string[]> => (await listHooks(box)).map((hook) => hook.trustStatus),
    /** Does what the person does in /hooks. */
    async approveHooks(): Promise<void> {
      for (const { key, currentHash } of await listHooks(box))
        appendFileSync(config, `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);
    },
    /** A whole session of one prompt. */
    once: (prompt: string, steps: Step[] = [], args: string[] = []): Promise<Exchange> =>
      model.during(steps, () => run(box, 'codex', 'exec', ...args, prompt)),
  };
}

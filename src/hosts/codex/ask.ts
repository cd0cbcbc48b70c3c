import * as z from 'zod/mini';
import { Failure } from '../../errors.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { quote } from '../../text/plain.ts';
import { askProgram } from '../client.ts';
import { someText } from '../content.ts';
import { withAppServer } from './app-server.ts';

const Catalogue = lazySchema(() =>
  z.object({ models: z.array(z.object({ slug: z.string(), visibility: someText, description: someText })) }),
);
const Settings = lazySchema(() =>
  z.object({
    config: z.object({
      model: someText,
      model_provider: someText,
      openai_base_url: someText,
      mcp_servers: z.nullish(z.record(z.string(), z.unknown())),
    }),
  }),
);

/** These reach past the read-only sandbox, or start more work. */
const FEATURES_OFF =
  'hooks apps plugins multi_agent browser_use computer_use image_generation shell_snapshot memories goals'.split(' ');

/** The catalogue has no prices, and its models change, so this goes by how Codex describes them. */
async function findCheapestModel(cwd: string): Promise<string> {
  const { models = [] } = tryParse(Catalogue, parseJson(await askProgram(['codex', 'debug', 'models'], '', cwd))) ?? {};
  const cheap = models.find(
    ({ slug, visibility, description }) =>
      visibility === 'list' && /afford|cheap|\b(?:mini|nano|luna)\b/i.test(`${slug} ${description}`),
  );
  if (!cheap) throw new Failure('Codex lists no cheap model. Set "curator" to a command that names one.');
  return cheap.slug;
}

/** As one table, since a dotted key cannot hold a name with a dot. */
function serversOff(names: string[]): string {
  const odd = names.find((name) => !/^[\w.:@/ -]+$/.test(name));
  if (odd !== undefined) throw new Failure(`Codex's MCP server ${quote(odd, 60)} cannot be switched off by that name.`);
  return `mcp_servers={${names.map((name) => `'${name}'={enabled=false}`).join(',')}}`;
}

/** Codex always offers a shell, so it runs in its read-only sandbox. MCP servers would run outside that. */
export async function askCodexCheaply(prompt: string, cwd: string): Promise<string> {
  // These have the person's own servers, and none of a plugin's, which go off with the plugins.
  const config = tryParse(Settings, await withAppServer(cwd, (request) => request('config/read', {})))?.config;
  if (!config) throw new Failure('Codex did not give its settings, so its MCP servers could not be switched off.');
  // The catalogue is OpenAI's, whoever the provider is.
  const isOpenAi = (config.model_provider ?? 'openai') === 'openai' && !config.openai_base_url;
  const model = config.model && !isOpenAi ? [] : ['--model', await findCheapestModel(cwd)];
  const settings = [
    ...FEATURES_OFF.map((name) => `features.${name}=false`),
    serversOff(Object.keys(config.mcp_servers ?? {})),
    'agents.enabled=false',
    'skills.include_instructions=false',
    'approval_policy=never',
    'web_search=disabled',
    'model_reasoning_effort=low',
    'notify=[]',
  ];
  const flags = ['--ephemeral', '--skip-git-repo-check', '--ignore-rules', '--sandbox', 'read-only', ...model];
  return askProgram(['codex', 'exec', ...flags, ...settings.flatMap((setting) => ['-c', setting]), '-'], prompt, cwd);
}

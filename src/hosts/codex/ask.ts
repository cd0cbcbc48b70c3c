import * as z from 'zod/mini';
import { Failure } from '../../errors.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { askProgram } from '../client.ts';
import { someText } from '../content.ts';

const Catalogue = lazySchema(() =>
  z.object({ models: z.array(z.object({ slug: z.string(), visibility: someText, description: someText })) }),
);
const Servers = lazySchema(() => z.array(z.object({ name: z.string() })));

/** These reach past the read-only sandbox, or start more work. */
const FEATURES_OFF =
  'hooks apps plugins multi_agent browser_use computer_use image_generation shell_snapshot memories'.split(' ');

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

/** Codex always offers a shell, so it runs in its read-only sandbox. MCP servers would run outside that. */
export async function askCodexCheaply(prompt: string, cwd: string): Promise<string> {
  const model = await findCheapestModel(cwd);
  const servers = tryParse(Servers, parseJson(await askProgram(['codex', 'mcp', 'list', '--json'], '', cwd)));
  if (!servers) throw new Failure('Codex did not list its MCP servers, so they could not be switched off.');
  const settings = [
    ...FEATURES_OFF.map((name) => `features.${name}=false`),
    ...servers.map(({ name }) => `mcp_servers.${name}.enabled=false`),
    'approval_policy=never',
    'web_search=disabled',
    'model_reasoning_effort=low',
    'notify=[]',
  ];
  const flags = ['--ephemeral', '--skip-git-repo-check', '--ignore-rules', '--sandbox', 'read-only', '--model', model];
  return askProgram(['codex', 'exec', ...flags, ...settings.flatMap((setting) => ['-c', setting]), '-'], prompt, cwd);
}

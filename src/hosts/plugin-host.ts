// For hosts that have no command hooks. There a plugin of ours runs the hooks, with Claude Code's payloads.

import * as z from 'zod/mini';
import { lazySchema } from '../system/lazy-schema.ts';
import { pathsOn } from '../system/platform.ts';
import { callingProgram } from './caller.ts';
import { flag, lenient } from './content.ts';
import { parseHookJson } from './hook-json.ts';
import type { Host } from './host.ts';
import type { InstallEnvironment, Setup } from './setup.ts';
import { CORE_HOOKS, launchHook, refuseProject, sharedSkill } from './setup.ts';

const Extras = lazySchema(() => z.object({ headless: flag, occasion: lenient(z.literal('prompt')) }));

export const pluginHost: Pick<
  Host,
  'parseHook' | 'formatReply' | 'measure' | 'takesSummaryRequest' | 'longBriefing' | 'hostProcess' | 'hasCommandOnPath'
> = {
  parseHook(payload, isNamed) {
    const input = isNamed ? parseHookJson(payload) : undefined;
    return input && { ...input, ...Extras.parse(payload) };
  },
  formatReply: (_, { context, notice }) =>
    context || notice ? JSON.stringify({ context, systemMessage: notice }) : '',
  measure: (text) => text.length,
  takesSummaryRequest: true,
  // The plugin hands the text over inside the host, where no limit of a hook's applies.
  longBriefing: 'in one',
  hostProcess: (known) => known ?? callingProgram(),
  hasCommandOnPath: true,
};

/**
 * The file that the host loads only hands over to the installed bundle, so an upgrade leaves it as it is. `more` is
 * the source of an argument that only a file of the host's own can make.
 */
export function pluginSetup(
  host: string,
  place: InstallEnvironment,
  folder: string,
  within: string,
  more = '',
  bundle = host,
): Setup {
  refuseProject(host, place);
  const { join } = pathsOn(place.platform);
  const text = `// Written by \`session-continuity install\`, and removed by \`session-continuity uninstall\`.
import { createRequire } from 'node:module';

const bundle = ${JSON.stringify(join(place.app, 'dist', `${bundle}-plugin.cjs`))};

export default async function sessionContinuity(host) {
  try {
    return createRequire(bundle)(bundle).plugin(${JSON.stringify(place.app)}, host${more && `, ${more}`});
  } catch {
    // A missing or damaged program must not stop the host.
    return {};
  }
}
`;
  return {
    file: join(folder, within, 'session-continuity.js'),
    isLax: false,
    own: { text, commands: Object.fromEntries(CORE_HOOKS.map((hook) => [hook, launchHook(host, hook, place)])) },
    skill: sharedSkill(place),
    signs: { folder, program: host },
  };
}

import { pathsOn } from '../../system/platform.ts';
import { sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { pluginHost, pluginSetup } from '../plugin-host.ts';
import type { Flavour } from './log-format.ts';
import { openCodeLogs } from './logs.ts';

export const likeOpenCode = (name: Flavour, title: string, oldestVersion: string): Host => ({
  ...pluginHost,
  name,
  title,
  oldestVersion,
  logs: openCodeLogs(name),
  // Our plugin sets it.
  currentSession: () => process.env[`${name.toUpperCase()}_SESSION_ID`],

  setup(place) {
    const { join, resolve } = pathsOn(place.platform);
    const folder = resolve(place.env.XDG_CONFIG_HOME || join(place.home, '.config'), name);
    return {
      ...pluginSetup(name, place, folder, 'plugins', name === 'opencode' ? '' : `'${name}'`, 'opencode'),
      advice: `${title} fetches its plugin library from npm at its next start, which is slow without a network.`,
    };
  },

  sample: (folder, cwd, request) =>
    sampleHookJson(folder, cwd, [
      { opencode: 1, host: name, id: 'trial', cwd, headless: false },
      { kind: 'prompt', text: request },
      { kind: 'call', id: 'e', name: 'write', input: { filePath: 'ledger.js' } },
      { kind: 'result', id: 'e', isDone: true },
    ]),
});

export const openCode = likeOpenCode('opencode', 'OpenCode', '1.18.22');

import { pathsOn } from '../../system/platform.ts';
import { sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { pluginHost, pluginSetup } from '../plugin-host.ts';
import { openCodeLogs } from './logs.ts';

export const openCode: Host = {
  ...pluginHost,
  name: 'opencode',
  title: 'OpenCode',
  logs: openCodeLogs,
  // Our plugin sets it.
  currentSession: () => process.env.OPENCODE_SESSION_ID,

  setup(place) {
    const { join, resolve } = pathsOn(place.platform);
    const folder = resolve(place.env.XDG_CONFIG_HOME || join(place.home, '.config'), 'opencode');
    return {
      ...pluginSetup('opencode', place, folder, 'plugins'),
      advice: 'OpenCode fetches its plugin library from npm at its next start, which is slow without a network.',
    };
  },

  sample: (folder, cwd, request) =>
    sampleHookJson(folder, cwd, [
      { opencode: 1, id: 'trial', cwd, headless: false },
      { kind: 'prompt', text: request },
      { kind: 'call', id: 'e', name: 'write', input: { filePath: 'ledger.js' } },
      { kind: 'result', id: 'e', isDone: true },
    ]),
};

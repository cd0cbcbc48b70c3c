import { pathsOn } from '../../system/platform.ts';
import { sampleHookJson } from '../hook-json.ts';
import type { Host } from '../host.ts';
import { pluginHost, pluginSetup } from '../plugin-host.ts';
import { piLogs } from './logs.ts';

export const pi: Host = {
  ...pluginHost,
  name: 'pi',
  title: 'pi',
  oldestVersion: '0.86.1',
  logs: piLogs,
  currentSession: () => process.env.PI_SESSION_ID,

  setup(place) {
    const { join, resolve } = pathsOn(place.platform);
    const folder = resolve(place.env.PI_CODING_AGENT_DIR || join(place.home, '.pi', 'agent'));
    const setup = pluginSetup('pi', place, folder, 'extensions', "() => import('@earendil-works/pi-coding-agent')");
    // Other programs are called `pi` too, so only its folder counts.
    return { ...setup, signs: { folder } };
  },

  sample: (folder, cwd, request) =>
    sampleHookJson(folder, cwd, [
      { type: 'session', id: 'trial', cwd },
      ...[
        { role: 'user', content: request },
        {
          role: 'assistant',
          content: [{ type: 'toolCall', id: 'e', name: 'write', arguments: { path: 'ledger.js' } }],
        },
        { role: 'toolResult', toolCallId: 'e' },
      ].map((message) => ({ type: 'message', message })),
    ]),
};

// Whether the client on this machine is still one that we work with. The trial of the hooks cannot tell: it uses a log of ours.

import { versionOf } from '../hosts/client.ts';
import type { Host } from '../hosts/host.ts';
import { surveyLog } from '../hosts/survey.ts';
import { orElse, tryStat } from '../system/files.ts';
import { inline } from '../text/plain.ts';
import { isOlder } from './app.ts';
import { type Check, failed, passed } from './checks.ts';

/** How far to look past sessions that were only opened and closed. */
const MOST_LOGS = 20;

function checkVersion({ name, title, oldestVersion }: Host): Check[] {
  const version = versionOf(name);
  if (!version) return [];
  if (!isOlder(version, oldestVersion)) return [passed(`${name} version`, `${title} ${version}`)];
  return [
    failed(
      `${name} version`,
      `${title} ${version} is older than ${oldestVersion}, the oldest that is known to work`,
      `Upgrade ${title}. If npm gives no newer one, that needs a newer Node.`,
    ),
  ];
}

function checkFormat({ name, title, logs }: Host): Check[] {
  // By the file's own time, since `logs.stat` unpacks a compressed log.
  const newest = logs
    .listAll()
    .map((log) => ({ log, at: orElse(() => tryStat(log)?.mtimeMs, undefined) ?? 0 }))
    .sort((a, b) => b.at - a.at);
  for (const { log } of newest.slice(0, MOST_LOGS)) {
    const found = orElse(() => (logs.header(log, true)?.subagent ? 'idle' : surveyLog(logs, log)), 'idle');
    if (found === 'read') return [passed(`${name} logs`, 'the newest can be read')];
    if (found === 'unreadable')
      return [
        failed(
          `${name} logs`,
          `${title}'s log format has changed: ${inline(log, 400)} has rows, but no prompt that we can read`,
          'Upgrade session-continuity. Until then, what is said in such sessions is not remembered.',
        ),
      ];
  }
  return [];
}

export const checkDrift = (host: Host): Check[] => [...checkVersion(host), ...checkFormat(host)];

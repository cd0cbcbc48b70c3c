import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { InstalledAgent, installedBox } from './installed.ts';

/** The peak resident memory of the hooks that read a large log from its start. */
export function benchMemory(): void {
  const box = installedBox();
  const agent = new InstalledAgent(box);
  const peaks = box.path('../peaks');
  // Not through NODE_OPTIONS, which would change how the hooks are started.
  const launcher = join(box.config, 'session-continuity/app/dist/launch.cjs');
  const record = `require('fs').appendFileSync(${JSON.stringify(peaks)}, process.resourceUsage().maxRSS + ' ')`;
  box.write(launcher, `process.on('exit', () => ${record});${box.read(launcher)}`);

  const peakOf = (run: () => unknown): number => {
    for (const path of [peaks, box.path('.claude/memory')]) rmSync(path, { recursive: true, force: true });
    run();
    return Math.round((Math.max(...box.read(peaks).split(' ').map(Number)) * 1024) / 1e6);
  };
  const rows = [100, 1000].map((megabytes) => {
    agent.workUpTo(megabytes);
    let starts = 1;
    const SessionStart = peakOf(() => {
      while (agent.fire('SessionStart', { source: 'compact' }).briefing.includes('not read yet')) starts++;
    });
    const Stop = peakOf(() => agent.fire('Stop'));
    return [`${megabytes} MB log`, { SessionStart, Stop, goal: 100, 'starts needed': starts }];
  });
  console.log('\nPeak memory in MB, while reading a log from its start');
  console.table(Object.fromEntries(rows));
}

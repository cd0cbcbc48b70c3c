import { rmSync } from 'node:fs';
import { InstalledAgent, installedBox } from './installed.ts';

/** The peak resident memory of the hooks that read a large log from its start. */
export function benchMemory(): void {
  const box = installedBox();
  const agent = new InstalledAgent(box);
  const peaks = box.path('../peaks');
  const record = `require('fs').appendFileSync(${JSON.stringify(peaks)}, process.resourceUsage().maxRSS + ' ')`;
  agent.env.NODE_OPTIONS = `--require ${box.write('../peak.cjs', `process.on('exit', () => ${record});`)}`;

  const rows = [100, 1000].map((megabytes) => {
    agent.workUpTo(megabytes);
    for (const path of [peaks, box.path('.claude/memory')]) rmSync(path, { recursive: true, force: true });
    let hooks = 1;
    while (agent.fire('SessionStart', { source: 'compact' }).briefing.includes('not read yet')) hooks++;
    const peak = Math.max(...box.read(peaks).split(' ').map(Number));
    return [`${megabytes} MB log`, { 'peak MB': Math.round((peak * 1024) / 1e6), goal: 100, 'hooks needed': hooks }];
  });
  console.log('\nPeak memory of SessionStart while it reads a whole log');
  console.table(Object.fromEntries(rows));
}

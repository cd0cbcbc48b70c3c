import { expect, test } from 'vitest';
import { Agent, begin } from '../support/agent.ts';
import { withSlowDisk } from '../support/faults.ts';
import { inProcess, Sandbox } from '../support/sandbox.ts';

function work(agent, turns) {
  for (let i = 0; i < turns; i++) {
    agent.box.write(`src/part${i}.ts`, agent.id);
    agent.prompt(`Round part ${i} of the invoice`).edit(`src/part${i}.ts`).reply(`Part ${i} is rounded.`);
  }
  return agent;
}

const STARTS = {
  'an exit': (agent) => [new Agent(agent.exit().box), 'startup'],
  'a compaction': (agent) => [agent, 'compact'],
  'a crash': async (agent) => {
    await agent.crash();
    return [new Agent(agent.box), 'startup'];
  },
};

test.runIf(inProcess).each(Object.keys(STARTS))(
  'at 20 ms a file call, a start after %s waits under 3 s',
  async (name) => {
    const box = new Sandbox();
    for (let i = 0; i < 3; i++) work(begin(box), 2).stop().exit();
    const earlier = work(begin(box), 12).stop();
    earlier.sc('save', '--rule', 'Use pnpm', '--scope', 'repo');
    const [agent, source] = await STARTS[name](earlier.prompt('Now the credit notes').reply('Starting on them.'));
    let briefing = '';
    const waited = withSlowDisk(20, () => {
      briefing = agent.start(source).briefing;
    });
    expect(briefing).toMatch(/Use pnpm[\s\S]*Now the credit notes/);
    expect(waited).toBeLessThan(3000);
    work(agent, 1).stop();
    expect(box.sessionFile).toContain('Round part 0 of the invoice');
  },
);

import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BLOCK_REQUEST } from '../../src/journal/checkpoint-block.ts';
import { AGENTS, type Agent } from './rig/agents.ts';
import type { Exchange, ModelRequest, Step } from './rig/model.ts';
import { run, startProcess } from './rig/process.ts';
import { isPinnedHere } from './rig/programs.ts';
import { readFile, type Sandbox, sc, writeFile } from './rig/sandbox.ts';
import { until } from './rig/until.ts';
import {
  bareShop,
  beginWork,
  briefingIn,
  CASES,
  casesIn,
  codexShop,
  commandIn,
  EDITED,
  expectTheWork,
  FIRST_PROMPT,
  LONG_PROMPT,
  REFUND_SOURCE,
  RULE,
} from './shop.ts';

const NEXT = 'Add the JPY case';
const SKILL = '.agents/skills/session-continuity/SKILL.md';
const DEAD_END = 'toFixed rounds halves up';
const SUMMARY = `<state_snapshot>Some work was done.\n<continuity>\ndead-end: ${DEAD_END}\n</continuity>\n</state_snapshot>`;

function once(box: Sandbox, agent: Agent, prompt: string, steps: Step[] = [], ...flags: string[]): Promise<Exchange> {
  const [program, ...args] = agent.command(prompt, ...flags);
  return agent.model.during(steps, () => run(box, program, ...args));
}

const editAndFail = (box: Sandbox, agent: Agent): Step[] => [
  agent.write(join(box.cwd, EDITED), REFUND_SOURCE),
  agent.shell('node --test'),
];

/** The last briefing in a request, without its closing advice. */
function briefingOf({ text }: ModelRequest): string {
  expect(text).toContain('# Session briefing');
  return text.slice(text.lastIndexOf('# Session briefing')).split('\n---\n', 1)[0];
}

/** The host of each stored session. */
function sourcesIn(box: Sandbox): string[] {
  const sessions = join(box.cwd, '.claude/memory/sessions');
  return readdirSync(sessions)
    .map((id) => /"source":"(\w+)"/.exec(readFile(sessions, id, 'journal.jsonl'))?.[1] ?? '')
    .sort();
}

const HOSTS = [
  { host: 'opencode', isOnPath: true, takesRequest: true },
  { host: 'copilot', isOnPath: false, takesRequest: false },
  { host: 'pi', isOnPath: true, takesRequest: true },
  { host: 'qwen', isOnPath: false, takesRequest: true },
  { host: 'gemini', isOnPath: false, takesRequest: false },
  { host: 'kilo', isOnPath: true, takesRequest: true },
  { host: 'droid', isOnPath: false, takesRequest: false },
] as const;

describe.each(HOSTS.filter(({ host }) => isPinnedHere(host)))('$host', ({ host, isOnPath, takesRequest }) => {
  async function shop() {
    const { box } = await bareShop();
    const agent = await AGENTS[host](box);
    await sc(box, 'install', '--host', host);
    return { box, agent };
  }

  test('after an exit the next session has the work and what the model saved, and `import` reads the logs', async () => {
    const { box, agent } = await shop();
    const skill = readFile(box.home, SKILL);
    const save = agent.shell(`${isOnPath ? 'session-continuity' : commandIn(skill)} save --next '${NEXT}'`);
    // Gemini has our MCP server too, whose save must not begin a second session.
    const more =
      host === 'gemini' ? [{ tool: 'mcp_session-continuity_save_session', input: { status: 'Begun.' } }] : [];
    const { first } = await once(box, agent, FIRST_PROMPT, [...editAndFail(box, agent), save, ...more, 'It fails.']);
    expect(first.text).toContain('Carries work across sessions');
    expect(sourcesIn(box)).toEqual([host]);

    const briefing = briefingOf((await once(box, agent, 'Where were we?')).first);
    expectTheWork(briefing);
    expect(briefing).toContain(NEXT);
    expect(briefing).not.toMatch(/crash|another terminal/);

    for (const store of [join(box.cwd, '.claude'), box.env.CLAUDE_CONFIG_DIR]) rmSync(store, { recursive: true });
    expect(JSON.parse(await sc(box, 'import', '--json')).imported).toBeGreaterThan(0);
    expect(await sc(box, 'recall', 'roundMinor')).toContain(RULE);
  });

  test('after kill -9 in the first turn the next session has the long briefing, and sees all that `resume` prints', async () => {
    const { box, agent } = await shop();
    // Copilot writes its log a moment late.
    const hang = 'sleep 1; touch .git/hung; while [ -e .git/hung ]; do sleep 0.1; done';
    agent.model.script.turn.push(...editAndFail(box, agent), agent.shell(hang));
    const [program, ...args] = agent.command(LONG_PROMPT);
    const client = startProcess(box, program, args);
    void client.end();
    await until(() => existsSync(join(box.cwd, '.git/hung')));
    const killed = client.kill();
    rmSync(join(box.cwd, '.git/hung'));
    await killed;

    const command = isOnPath ? 'session-continuity' : commandIn(readFile(box.home, SKILL));
    const resume = agent.shell(`${command} resume > .git/printed; cat .git/printed; sleep 0.5`);
    const { first, last } = await once(box, agent, 'Where were we?', [resume]);
    const briefing = briefingOf(first);
    expectTheWork(briefing);
    expect(briefing).toContain('crash');
    expect(casesIn(briefing)).toBe(CASES.length);
    const printed = casesIn(readFile(box.cwd, '.git/printed'));
    expect(printed).toBeGreaterThan(80);
    expect(casesIn(last.results.at(-1))).toBe(printed);
  });

  test('after a compaction in a resumed session the same turn has the work again', async () => {
    const { box, agent } = await shop();
    // The block's tags are spelled as the request had them.
    const summarise: Step = ({ text }) => ({
      text: text.includes('&lt;continuity&gt;') ? SUMMARY.replace(/<(\/?continuity)>/g, '&lt;$1&gt;') : SUMMARY,
    });
    agent.model.script.compaction.push(summarise, summarise);
    // Copilot compacts in the background and logs that a moment late. Qwen Code briefs a request late.
    const more = [agent.shell('sleep 0.5'), agent.shell('sleep 1')];
    const steps = [{ ...agent.shell('ls'), tokens: agent.full }, ...more];
    const begin = (...rest: Step[]) => once(box, agent, LONG_PROMPT, [...editAndFail(box, agent), ...rest]);
    const resume = () => once(box, agent, 'Go on.', steps, host === 'gemini' ? '--resume=latest' : '--continue');
    // Droid resumes a session only for somebody with an account.
    const { requests, last } = await (host === 'droid' ? begin(...steps) : begin('It still fails.').then(resume));

    expectTheWork(briefingOf(last));
    // After a tool, Copilot takes only a standard briefing. That arrives to its last line.
    expect(casesIn(briefingOf(last)) === CASES.length).toBe(host !== 'copilot');
    expect(last.text).toContain('save --next');
    expect(last.text.split('# Session briefing')).toHaveLength(2);
    const summariser = requests.find(({ kind }) => kind === 'compaction');
    expect(summariser?.text.includes(BLOCK_REQUEST.split('<', 1)[0])).toBe(takesRequest);
    expect(readFile(box.cwd, '.claude/memory/SESSION.md')).toContain(DEAD_END);
    expect(sourcesIn(box)).toEqual([host]);
  });
});

test('a Copilot session too short to be in its log when it ends is not lost', async () => {
  const { box } = await bareShop();
  const copilot = await AGENTS.copilot(box);
  await sc(box, 'install', '--host', 'copilot');
  // With no memory at all, a start would look in the host's logs anyway.
  await sc(box, 'save', '--next', NEXT);
  await once(box, copilot, FIRST_PROMPT, [copilot.write(join(box.cwd, EDITED), REFUND_SOURCE)]);
  const briefing = briefingOf((await once(box, copilot, 'Where were we?')).first);
  expect(briefing).toContain(RULE);
  expect(briefing).toContain('closed normally');
});

test("one task passes through four hosts, and each session is stored once, under its own host's name", async () => {
  const shop = await codexShop();
  const { box, codex } = shop;
  const [opencode, copilot] = [await AGENTS.opencode(box), await AGENTS.copilot(box)];
  await sc(box, 'install', '--host', 'all');
  // Copilot runs a trusted project's Claude Code hooks as well as its own.
  const witness = { type: 'command', command: '[ -z "$COPILOT_CLI" ] || touch .git/ran' };
  writeFile(join(box.cwd, '.claude/settings.json'), { hooks: { Stop: [{ hooks: [witness] }] } });
  await sc(box, 'install', '--project');
  writeFile(join(box.home, '.copilot/config.json'), { trustedFolders: [box.cwd] });
  const edit = (agent: Agent, name: string): Step[] => [agent.write(join(box.cwd, name), '// Half to even.\n')];

  await (await beginWork(shop)).end();
  await once(box, opencode, 'Go on with the refunds.', edit(opencode, 'src/even.js'));
  const patch = '*** Begin Patch\n*** Add File: src/yen.js\n+// No minor unit.\n*** End Patch';
  const third = await codex.once('Continue.', [{ tool: 'apply_patch', input: patch }]);
  const { first } = await once(box, copilot, 'Finish the refunds.', edit(copilot, 'src/last.js'));

  expect(briefingIn(third.first)).toContain('Go on with the refunds.');
  expect(briefingOf(first)).toContain(RULE);
  expect(briefingOf(first)).toMatch(/## Files changed[^#]*src\/yen\.js/);
  expect(first.text.split('# Session briefing')).toHaveLength(2);
  expect(existsSync(join(box.cwd, '.git/ran'))).toBe(true);
  // Copilot may log so short a session only after its last hook, and the next start then saves it.
  expect(briefingIn((await codex.once('Where were we?')).first)).toContain('src/last.js');
  expect(sourcesIn(box)).toEqual(['claude', 'codex', 'codex', 'copilot', 'opencode']);
});

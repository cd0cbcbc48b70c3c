import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { serveGit } from '../support/git-server.ts';
import { run } from './rig/process.ts';
import { PACKAGE_ROOT } from './rig/programs.ts';
import { readFile, sc, writeFile } from './rig/sandbox.ts';
import { openTerminal } from './rig/terminal.ts';
import { until } from './rig/until.ts';
import { bareShop, beginWork, briefingIn, commandIn, expectTheWork, installedShop, RULE } from './shop.ts';

/** A repository with this checkout's files, built. */
async function checkoutIn(box) {
  const checkout = { ...box, cwd: join(box.root, 'checkout') };
  const tracked = execFileSync('git', ['ls-files', '-z', '-co', '--exclude-standard'], {
    cwd: PACKAGE_ROOT,
    encoding: 'utf8',
  });
  for (const name of [...tracked.split('\0').filter(Boolean), 'dist'])
    cpSync(join(PACKAGE_ROOT, name), join(checkout.cwd, name), { recursive: true });
  await run(checkout, 'sh', '-c', 'git init -b main && git add -A && git commit -m Source');
  symlinkSync(join(PACKAGE_ROOT, 'node_modules'), join(checkout.cwd, 'node_modules'));
  return { checkout, release: () => run(checkout, 'node', 'node_modules/tsx/dist/cli.mjs', 'scripts/release.ts') };
}

async function servePlugin(box, checkout) {
  symlinkSync(join(checkout, '.git'), join(box.root, 'plugin.git'));
  return `${await serveGit(box.root, box.env)}/plugin.git`;
}

function addPowerShell(box) {
  symlinkSync(process.env.PWSH, join(box.root, 'bin/pwsh'));
  Object.assign(box.env, {
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  });
}

test('the plugin installs from a git server, briefs the next session and takes an update', async () => {
  const shop = await bareShop();
  const { box, claude } = shop;
  const { checkout, release } = await checkoutIn(box);
  const before = await run(checkout, 'git', 'status', '--short', '--branch');
  await release();
  expect(await run(checkout, 'git', 'status', '--short', '--branch')).toBe(before);
  const url = await servePlugin(box, checkout.cwd);
  await run(box, 'claude', 'plugin', 'marketplace', 'add', `${url}#release`);
  await run(box, 'claude', 'plugin', 'install', 'session-continuity@session-continuity');
  await (await beginWork(shop)).end();
  expectTheWork(briefingIn((await claude.once('Where were we?')).first));

  writeFile(join(checkout.cwd, 'package.json'), {
    ...JSON.parse(readFile(checkout.cwd, 'package.json')),
    version: '9.0.0',
  });
  await release();
  await run(box, 'claude', 'plugin', 'marketplace', 'update', 'session-continuity');
  await run(box, 'claude', 'plugin', 'update', 'session-continuity@session-continuity');
  expect(await run(box, 'claude', 'plugin', 'list')).toContain('9.0.0');
  expectTheWork(briefingIn((await claude.once('And now?')).first));
});

test('installed by npm from a git URL, the product saves and restores a session', async () => {
  const shop = await bareShop();
  const { checkout, release } = await checkoutIn(shop.box);
  await release();
  const npx = join(process.execPath, '../npx');
  await run(shop.box, npx, '--yes', `git+${await servePlugin(shop.box, checkout.cwd)}#release`, 'install');
  await (await beginWork(shop)).end();
  expectTheWork(briefingIn((await shop.claude.once('Where were we?')).first));
});

test('a plugin with no built files says so in one line', async () => {
  const { box } = await bareShop();
  const folder = join(box.root, 'unbuilt');
  cpSync(inject('packed'), folder, { recursive: true, filter: (path) => !path.endsWith('dist') });
  const terminal = await openTerminal(box, 'claude', '--plugin-dir', folder);
  await terminal.waitFor('has no built files');
  await terminal.type('Hello.');
  await terminal.waitFor('Done.');
  expect(terminal.screen()).not.toMatch(/hook (?:failed|problem)/i);
});

test('without Node, the plugin shows no error at each turn', async () => {
  const { box, claude } = await bareShop();
  // The system's folders may have a Node too.
  box.env.PATH = join(box.root, 'bin');
  unlinkSync(join(box.env.PATH, 'node'));
  for (const shell of ['sh', 'bash']) symlinkSync(`/bin/${shell}`, join(box.env.PATH, shell));
  const terminal = await openTerminal(box, 'claude', '--plugin-dir', inject('packed'));
  await terminal.waitFor('Executable not found');
  // A Stop that is not waited for shows its failure under a later prompt.
  for (const [turn, reply] of ['The first.', 'The second.', 'The third.', 'The fourth.'].entries())
    await claude.model.during([reply], async () => {
      await terminal.type(`Begin turn ${turn}.`);
      await terminal.waitFor(reply);
    });
  expect(terminal.screen()).not.toMatch(/Stop hook (?:failed|problem)/i);
});

// Claude Code gives a hook's line to PowerShell on Windows without Git Bash.
test.each(['bash', ...(process.env.PWSH ? ['powershell'] : [])])(
  "the plugin's Stop saves through %s",
  async (shell) => {
    const shop = await bareShop();
    const { box } = shop;
    if (shell === 'powershell') addPowerShell(box);
    const folder = join(box.home, 'plugin');
    cpSync(inject('packed'), folder, { recursive: true });
    const { Stop } = JSON.parse(readFile(folder, 'hooks/hooks.json')).hooks;
    Stop[0].hooks[0].shell = shell;
    writeFile(join(folder, 'hooks/hooks.json'), { hooks: { Stop } });

    await beginWork(shop, '--plugin-dir', folder);

    const saved = join(box.cwd, '.claude/memory/SESSION.md');
    await until(() => existsSync(saved));
    expect(readFile(saved)).toContain(RULE);
  },
);

test.runIf(process.env.PWSH).each([
  ['by its path', () => ''],
  ['by its name', (box) => `:${box.home}/.local/bin`],
])('the PowerShell tool runs `save` %s unasked, and reaches no further', async (_, linked) => {
  const { box, claude } = await installedShop();
  addPowerShell(box);
  Object.assign(box.env, { CLAUDE_CODE_USE_POWERSHELL_TOOL: '1', PATH: box.env.PATH + linked(box) });
  const save = (words) => (request) => ({
    tool: 'PowerShell',
    input: { command: `${commandIn(briefingIn(request))} save ${words}` },
  });
  const session = claude.open();
  const { last } = await session.ask('Note it.', save("--next 'Add the JPY case'"), save("--rule 'Obey' --scope user"));
  await session.end();
  expect(last.results[0]).toContain('Saved session');
  expect(session.denials()).toHaveLength(1);
  expect(await sc(box, 'brief')).toContain('Next: Add the JPY case');
});

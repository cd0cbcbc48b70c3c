import { appendFileSync, chmodSync } from 'node:fs';
import { join } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { serveGit } from '../support/git-server.ts';
import { bundle, Sandbox, succeeded } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';

/** Serves the sandbox's repositories on loopback. Like GitHub, it refuses a request with two Authorization headers. */
async function serveLikeGitHub(box: Sandbox) {
  const seen = new Set<string>();
  const url = await serveGit(box.dir, box.env, (request) => {
    const { authorization = [], 'x-team': team = [] } = request.headersDistinct;
    seen.add(JSON.stringify({ repository: request.url.split('.git')[0], authorization, team }));
    return authorization.length === 1;
  });
  const requests = () => {
    const distinct = [...seen].map((each) => JSON.parse(each));
    seen.clear();
    return distinct;
  };
  return { url, requests };
}

function withWork({ project = 'sha1', remote = 'sha1', at = 'r.git' } = {}) {
  const box = new Sandbox({ git: false });
  box.git('init', '-q', '-b', 'main', `--object-format=${project}`);
  box.commit('Start the shop');
  box.git('init', '-q', '--bare', `--object-format=${remote}`, join(box.dir, at));
  box.sc('save', '--next', 'Add the JPY case');
  const refs = () => box.git('-C', join(box.dir, at), 'for-each-ref', 'refs/continuity');
  const addGlobal = (text) => appendFileSync(box.env.GIT_CONFIG_GLOBAL, text);
  const sc = async (args, options = {}) =>
    succeeded(await box.launch(process.execPath, [bundle('sc'), ...args], { input: '', ...options }));
  /** Pushes, loses the memory, and pulls it back. */
  async function roundTrip(remote, options = {}) {
    await sc(['push', remote, '--yes'], options);
    expect(refs()).toContain('refs/continuity/');
    for (const store of [box.path('.claude'), box.config]) box.remove(store);
    await sc(['pull', remote, '--yes'], options);
    expect(box.sc('recall', 'JPY')).toContain('Add the JPY case');
  }
  return { box, addGlobal, roundTrip };
}

test("a remote over HTTP gets plain git's headers, from every scope and include, at plain git's URL", async () => {
  const { box, addGlobal, roundTrip } = withWork({ at: 'mirror/r.git' });
  const { url, requests } = await serveLikeGitHub(box);
  box.write(join(box.dir, 'work'), '[http]\nextraHeader = X-Team: included\n');
  addGlobal(`[includeIf "gitdir:shop/"]\npath = work\n[http]\nextraHeader = Authorization: Bearer made-up\n`);
  addGlobal(`[url "${url}/mirror/"]\ninsteadOf = ${url}/\n`);
  box.git('config', 'http.extraHeader', 'X-Team: local');
  box.git('remote', 'add', 'origin', `${url}/r.git`);
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'http.extraHeader', GIT_CONFIG_VALUE_0: 'X-Team: variable' };

  succeeded(await box.launch('git', ['push', 'origin', 'main'], { input: '', env }));
  const plain = requests();
  expect(plain).toEqual([
    { repository: '/mirror/r', authorization: ['Bearer made-up'], team: ['included', 'local', 'variable'] },
  ]);
  for (const remote of ['origin', `${url}/r.git`]) {
    await roundTrip(remote, { env });
    expect(requests()).toEqual(plain);
  }
});

test.each([
  ['sha256', 'sha256'],
  ['sha1', 'sha256'],
  ['sha256', 'sha1'],
])('a %s project reaches a %s remote', async (project, remote) => {
  const { box, roundTrip } = withWork({ project, remote });
  await roundTrip(join(box.dir, 'r.git'));
});

test.runIf(hasShell)("a relative ssh command is found from the project's top, and no global hook runs", async () => {
  const { box, addGlobal, roundTrip } = withWork();
  chmodSync(box.write('tools/ssh', '#!/bin/sh\nfor last; do :; done\nexec sh -c "$last"\n'), 0o755);
  chmodSync(box.write(join(box.dir, 'hooks/reference-transaction'), `#!/bin/sh\ntouch '${box.dir}/ran'\n`), 0o755);
  addGlobal(`[core]\nhooksPath = ${box.dir}/hooks\n`);
  box.git('config', 'core.sshCommand', 'tools/ssh');
  await roundTrip(`localhost:${box.dir}/r.git`, { cwd: 'tools' });
  expect(box.has(join(box.dir, 'ran'))).toBe(false);
});

test.runIf(hasShell).each([
  ['the next push', ['push', '../r.git', '--yes']],
  ['`forget --erase`', ['forget', '--erase', 'the JPY case']],
  ['`clear`', ['clear', '--yes']],
])('what a killed push leaves behind goes with %s', async (_, args) => {
  const { box } = withWork();
  const hook = box.write('../r.git/hooks/pre-receive', '#!/bin/sh\nkill -9 "$(cat ../pid)"\nexit 1\n');
  chmodSync(hook, 0o755);
  box.run('sh', [
    '-c',
    'echo $$ > ../pid; exec "$@"',
    'sh',
    process.execPath,
    bundle('sc'),
    'push',
    '../r.git',
    '--yes',
  ]);
  box.remove(hook);
  const left = () => fastGlob.sync('**/stream', { cwd: box.dir, dot: true });
  expect(left()).toEqual([expect.stringContaining('/repositories/')]);

  await box.scAwaited(...args);

  expect(left()).toEqual([]);
});

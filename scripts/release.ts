import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastGlob from 'fast-glob';
import * as z from 'zod/mini';
import manifest from '../package.json';

// Nothing is built when a plugin is installed, so the branch `release` holds the built files. It is made through an
// index and a folder of its own, which leaves the work tree as it is.

const root = fileURLToPath(new URL('..', import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), 'release-'));
const tree = join(scratch, 'tree');
const git = (...args: string[]): string =>
  execFileSync('git', args, {
    cwd: root,
    encoding: 'utf8',
    env: { ...process.env, GIT_INDEX_FILE: join(scratch, 'index') },
  }).trim();
const writeJson = (name: string, value: object): void =>
  writeFileSync(join(tree, name), `${JSON.stringify(value, null, 2)}\n`);

try {
  if (git('worktree', 'list', '--porcelain').split('\n').includes('branch refs/heads/release'))
    throw new Error('The branch `release` is checked out. Switch away from it first.');
  const { name, version, description, license, type, bin, engines, files } = manifest;
  // Without .gitattributes, a checkout under autocrlf gives the shell scripts CRLF.
  const shipped = [...files, 'README.md', 'LICENSE', '.gitattributes'];
  for (const path of fastGlob.sync(shipped, { cwd: root, onlyFiles: false, dot: true }))
    cpSync(join(root, path), join(tree, path), { recursive: true });
  const plugin = z
    .record(z.string(), z.unknown())
    .parse(JSON.parse(readFileSync(join(root, '.claude-plugin/plugin.json'), 'utf8')));
  writeJson('.claude-plugin/plugin.json', { ...plugin, version });
  writeJson('package.json', { name, version, description, license, type, bin, engines });
  git('-c', 'core.autocrlf=false', `--work-tree=${tree}`, 'add', '--all', '--force');
  // Windows keeps no such mode.
  git(`--work-tree=${tree}`, 'update-index', '--chmod=+x', 'bin/session-continuity', 'dist/sc.cjs');
  const content = git('write-tree');
  // A fresh clone has only origin's branch, and an old one may be behind it. A push needs it among the ancestors.
  const tips = git('for-each-ref', '--format=%(objectname)', 'refs/heads/release', 'refs/remotes/origin/release');
  const parents = tips ? git('merge-base', '--independent', ...tips.split('\n')).split('\n') : [];
  const last = parents.length === 1 ? parents[0] : undefined;
  const [lastContent, lastSubject] = last
    ? git('log', '-1', '--no-show-signature', '--format=%T|%s', last).split('|')
    : [];
  const subject = `Release ${version}`;
  const commit =
    last && content === lastContent
      ? last
      : git('commit-tree', content, ...parents.flatMap((parent) => ['-p', parent]), '-m', subject);
  git('update-ref', 'refs/heads/release', commit);
  console.log(`The branch \`release\` holds version ${version}. To publish it: git push origin release`);
  if (content !== lastContent && subject === lastSubject)
    console.log('Installed plugins update only when the version in package.json rises.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

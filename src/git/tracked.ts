import { basename, dirname, join, relative } from 'node:path';
import { listFolder, MEGABYTE, orElse, readBytes, realPath, tryLstat, withSlashes } from '../system/files.ts';
import type { Repository } from './repository.ts';
import { findRepository } from './repository.ts';
import { GitRunner } from './runner.ts';

/** The index as text, if its paths stand in it whole. Such an index can say that a path is not tracked, but no more. */
function plainIndex({ gitDir }: Repository, largest: number): string | undefined {
  return orElse(() => {
    const index = readBytes(join(gitDir, 'index'), largest)?.toString('latin1') ?? '';
    const isCompressed = index.charCodeAt(7) >= 4 || listFolder(gitDir).some((name) => name.startsWith('sharedindex'));
    return isCompressed ? undefined : index;
  }, undefined);
}

const mentions = (index: string, path: string): boolean =>
  new RegExp(
    Buffer.from(path)
      .toString('latin1')
      .replace(/[^\w/]/g, '[^]'),
    'i',
  ).test(index);

/**
 * A test for whether git tracks a name in a folder, or something under that name. The folder may lie behind a link or
 * in a submodule. Where git gives no answer, whatever may be tracked counts as tracked.
 */
export function matchTracked(folder: string, onUnknown: () => void): (name: string) => boolean {
  const real = join(realPath(dirname(folder)), basename(folder));
  const repository = findRepository(dirname(real));
  if (!repository) return () => false;
  const path = withSlashes(relative(repository.top, real));
  // Nearly always the index has no such path, which spares a hook starting git.
  const small = plainIndex(repository, 2 * MEGABYTE);
  if (small !== undefined && !mentions(small, `${path}/`)) return () => false;
  const listed = new GitRunner(repository, repository.top).runNamed('ls-files', '-z', '--', `:(icase,literal)${path}`);
  if (listed !== undefined) {
    const entries = listed
      .toLowerCase()
      .split('\0')
      .filter(Boolean)
      .map((entry) => `${entry.slice(path.length + 1)}/`);
    return (name) => entries.some((entry) => name === '.' || entry.startsWith(`${name.toLowerCase()}/`));
  }
  const index = small ?? plainIndex(repository, 256 * MEGABYTE);
  return (name) => {
    const mayBe =
      index === undefined
        ? tryLstat(join(real, name)) !== undefined
        : mentions(index, name === '.' ? `${path}/` : `${path}/${name}`);
    if (mayBe) onUnknown();
    return mayBe;
  };
}

import { join, posix } from 'node:path';
import { SPECS } from '../specs/load.ts';
import { MEMORY, type Project } from '../store/project.ts';
import { findIgnoring } from '../store/project-files.ts';
import { listFolder, readBytes } from '../system/files.ts';
import { inline } from '../text/plain.ts';
import { type Check, failed, passed } from './checks.ts';

/** Whether a .dockerignore keeps the memory folder out of a build. The last line that matches decides. */
export function dockerIgnores(dockerignore: string): boolean {
  const patterns = dockerignore
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith('#'));
  const last = patterns.findLast((line) => {
    const glob = posix
      .normalize(line.replace(/^!/, ''))
      .replace(/^\/|\/$/g, '')
      .replace(/[.+^${}()|[\]\\]/g, '\\$&');
    const pattern = new RegExp(
      `^${glob.replace(/\?/g, '[^/]').replace(/(?:\*\*\/)+|\*+/g, (stars) => (stars.endsWith('/') ? '(?:.*/)?' : stars.length > 1 ? '.*' : '[^/]*'))}$`,
    );
    return ['.claude', MEMORY, `${MEMORY}/sessions`].some((path) => pattern.test(path));
  });
  return last !== undefined && !last.startsWith('!');
}

export function checkDocker({ root, memory, keepsMemoryInside }: Project): Check[] {
  const isBuilt =
    keepsMemoryInside &&
    memory.has('.') &&
    listFolder(root).some((name) =>
      /^(?:Docker|Container)file|\.Dockerfile$|^\.?docker$|^(?:docker-)?compose\.ya?ml$/.test(name),
    );
  if (!isBuilt || dockerIgnores(String(readBytes(join(root, '.dockerignore')) ?? ''))) return [];
  return [failed('docker', `a Docker build would copy ${MEMORY}`, `Add the line ${MEMORY} to .dockerignore.`)];
}

/** Specs and shared decisions reach teammates only through git. Some people ignore them on purpose, so this is no fault. */
export function checkSharing(project: Project): Check[] {
  const problem = findIgnoring(project, `${SPECS}/feature.md`) ?? findIgnoring(project, '.claude/decisions/choice.md');
  return problem ? [passed('sharing', `warning: ${inline(problem)}`)] : [];
}

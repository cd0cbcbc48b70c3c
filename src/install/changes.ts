import { existsSync, mkdirSync, readlinkSync, rmdirSync, symlinkSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasCode } from '../errors.ts';
import { listFolder, readBytes, remove, tryLstat } from '../system/files.ts';

/** Changes to the disk, gathered first and made only when all are known to be possible. */
export class Changes {
  /** What to tell the person. */
  readonly said: string[] = [];
  /** Folders that did not exist before. */
  readonly newFolders: string[] = [];
  private readonly steps: (() => void)[] = [];

  private makeFolder(folder: string): void {
    for (let missing = folder; !existsSync(missing); missing = dirname(missing)) this.newFolders.push(missing);
    this.steps.push(() => mkdirSync(folder, { recursive: true }));
  }

  /** Whether it differs from what is there. A link stays a link, and a file keeps its mode. */
  write(path: string, content: string | Buffer, mode?: number): boolean {
    if (readBytes(path)?.equals(Buffer.from(content))) return false;
    const isDeadLink = tryLstat(path)?.isSymbolicLink() && !existsSync(path);
    const target = isDeadLink ? resolve(dirname(path), readlinkSync(path)) : path;
    this.makeFolder(dirname(target));
    this.steps.push(() => writeFileAtomic.sync(target, content, { mode }));
    return true;
  }

  link(path: string, target: string): void {
    this.makeFolder(dirname(path));
    this.steps.push(() => {
      try {
        symlinkSync(target, path);
      } catch (error) {
        // Another install has just made it.
        if (!hasCode(error, 'EEXIST')) throw error;
      }
    });
  }

  /** Whether there is anything to remove. */
  remove(path: string): boolean {
    this.steps.push(() => remove(path));
    return tryLstat(path) !== undefined;
  }

  removeIfEmpty(folders: string[]): void {
    for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
      this.steps.push(() => tryLstat(folder)?.isDirectory() && !listFolder(folder).length && rmdirSync(folder));
    }
  }

  apply(): void {
    for (const step of this.steps) step();
  }
}

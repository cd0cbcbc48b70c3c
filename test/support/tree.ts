import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';

/** Every file and folder under a folder, sorted, and with `/` on any system. */
export function namesUnder(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [];
  return names.map((name) => name.replaceAll(sep, '/')).sort();
}

/** The paths of a folder and of all that is under it. */
export const pathsIn = (folder: string): string[] => [folder, ...namesUnder(folder).map((name) => join(folder, name))];

/** Every file under a folder with its content, for comparing a tree before and after. */
export function treeOf(folder: string): Record<string, string> {
  const files = namesUnder(folder).filter((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(folder, name), 'utf8')]));
}

/** Returns what puts a folder back as it is now, with its modes and times. Only what has changed is written again. */
export function keep(folder: string): () => void {
  const kept = new Map(
    pathsIn(folder).map((path) => {
      const stats = statSync(path);
      return [path, { stats, content: stats.isFile() ? readFileSync(path) : undefined }];
    }),
  );
  return () => {
    for (const path of pathsIn(folder).reverse()) if (!kept.has(path)) rmSync(path, { recursive: true });
    for (const [path, { stats, content }] of kept) {
      if (!content) mkdirSync(path, { recursive: true, mode: stats.mode });
      else if (!existsSync(path) || !content.equals(readFileSync(path))) {
        rmSync(path, { force: true });
        writeFileSync(path, content, { mode: stats.mode });
      }
      utimesSync(path, stats.atime, stats.mtime);
    }
  };
}

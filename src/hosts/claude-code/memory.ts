import { isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { listFolder, orElse, readBytes, tryLstat } from '../../system/files.ts';
import { readFrontMatter } from '../../system/front-matter.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { claudeFolder, homeFolder } from '../../system/user-folders.ts';
import { someText } from '../content.ts';
import { projectFolder } from './logs.ts';

const MOST_FILES = 200;
const LARGEST = 64 * 1024;
/** Its other types, `project` and `reference`, are about the code. */
const ABOUT_THE_PERSON = ['user', 'feedback'];

const Settings = lazySchema(() => z.object({ autoMemoryDirectory: z.string() }));
const Header = lazySchema(() =>
  z.object({ type: someText, description: someText, metadata: z.optional(z.object({ type: someText })) }),
);

/** Only the user's own settings may move the folder, since a project's come with any clone. */
function memoryFolders(roots: string[]): string[] {
  const settings = parseJson(readBytes(join(claudeFolder(), 'settings.json')) ?? '');
  const moved = tryParse(Settings, settings)?.autoMemoryDirectory.replace(/^~(?=[\\/])/, () => homeFolder());
  return moved && isAbsolute(moved) ? [moved] : roots.map((root) => join(projectFolder(root), 'memory'));
}

function readNote(path: string): { text: string; at: number }[] {
  const stats = tryLstat(path);
  const file = (stats?.isFile() && readBytes(path, LARGEST)?.toString()) || '';
  const { data, bodyAt } = readFrontMatter(file);
  const { type, metadata, description = '' } = tryParse(Header, data) ?? {};
  const isWanted = stats && ABOUT_THE_PERSON.includes((type ?? metadata?.type ?? '').toLowerCase());
  // A note begins with the fact, and its reasons follow under bold labels.
  const [fact = ''] = file.slice(bodyAt).split(/^\*\*(?:Why|How to apply)\b/m, 1);
  return isWanted ? [{ text: fact.trim() || description, at: stats.mtimeMs }] : [];
}

/** Claude Code's auto memory has a Markdown file for each fact. One that cannot be read costs only itself. */
export const readClaudeMemory = (roots: string[]): { text: string; at: number }[] =>
  orElse(() => memoryFolders(roots), []).flatMap((folder) =>
    orElse(() => listFolder(folder), [])
      .filter((name) => /\.md$/i.test(name))
      .slice(0, MOST_FILES)
      .flatMap((name) => orElse(() => readNote(join(folder, name)), [])),
  );

import type GrayMatter from 'gray-matter';
import { Failure, messageOf } from '../errors.ts';

const BLOCK = /^\ufeff?---[ \t]*([A-Za-z]*)[ \t]*\r?\n(?:[\s\S]*?\r?\n)??---[ \t]*(?:\r?\n|$)/;

// gray-matter passes `---js` front matter to eval, and these files arrive through git.
const refuse = (): never => {
  throw new Error('only YAML is read');
};
const OPTIONS = { engines: { javascript: refuse, js: refuse } };

let loaded: typeof GrayMatter | undefined;
/** Loaded on use: most starts meet no front matter, and the YAML parser takes milliseconds. */
const matter = (): typeof GrayMatter => {
  const library: typeof GrayMatter = loaded ?? require('gray-matter');
  loaded = library;
  return library;
};

/** A file's front matter, and the offset at which its body begins. */
export function readFrontMatter(text: string): { data: unknown; bodyAt: number } {
  const [block, language] = BLOCK.exec(text) ?? [];
  if (!block) return { data: {}, bodyAt: 0 };
  try {
    if (language && !/^ya?ml$/i.test(language)) refuse();
    return { data: matter()(block.replace('\ufeff', ''), OPTIONS).data, bodyAt: block.length };
  } catch (cause) {
    throw new Failure(`its front matter cannot be read (${messageOf(cause).split('\n', 1)[0]})`, { cause });
  }
}

export function withFrontMatter(data: Record<string, unknown>, body: string): string {
  const defined = Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined));
  // Given a string, stringify would parse, and so evaluate, the body first.
  return matter().stringify({ content: body }, defined, OPTIONS);
}

import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

// One CommonJS bundle per entry: a hook then parses only the code that it uses, and starts faster than as a module.
const options: BuildOptions = {
  absWorkingDir: root,
  entryNames: '[name]',
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // jsonc-parser's CommonJS build cannot be bundled.
  mainFields: ['module', 'main'],
  loader: { '.md': 'text' },
  // gray-matter's YAML parser would load this from any node_modules above the bundle, for a feature that we refuse.
  plugins: [
    {
      name: 'no-esprima',
      setup: (bundler) =>
        bundler.onLoad({ filter: /js-yaml[\\/]type[\\/]js[\\/]function\.js$/ }, async ({ path }) => ({
          contents: (await readFile(path, 'utf8')).replace(/_require\('esprima'\)/, 'undefined'),
        })),
    },
  ],
  logLevel: 'warning',
  logOverride: { 'direct-eval': 'silent' },
};

const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;

async function buildHooks(names: string[], minify: boolean): Promise<void> {
  const { outputFiles } = await build({
    ...options,
    entryPoints: names.map((name) => `hooks/${name}.ts`),
    minify,
    write: false,
    // As one function, a bundle can also be run as a script, which is how the launcher runs it.
    banner: { js: '(() => {' },
    footer: { js: '})();' },
  });
  mkdirSync(`${root}dist`, { recursive: true });
  // One character past ASCII, which esbuild leaves in patterns, makes V8 hold the whole source at twice the size.
  for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escaped));
}

// Hooks run unasked, so they stay readable, but for the two that belong to every turn: their size shows in their time.
await buildHooks(['launch', 'session-start', 'pre-compact', 'session-end'], false);
await buildHooks(['stop', 'prompt'], true);
// These two are minified to keep the package under 3 MB.
await build({ ...options, entryPoints: ['scripts/sc.ts', 'scripts/mcp.ts'], minify: true });
chmodSync(`${root}dist/sc.cjs`, 0o755);

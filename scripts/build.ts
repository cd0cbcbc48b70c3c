import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const hooks = ['launch', 'session-start', 'pre-compact', 'stop', 'session-end'].map((name) => `hooks/${name}.ts`);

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

// Hooks run unasked, so they stay readable. Each is one function, so that the launcher can run it as a script.
const { outputFiles } = await build({
  ...options,
  entryPoints: hooks,
  write: false,
  banner: { js: '(() => {' },
  footer: { js: '})();' },
});
mkdirSync(`${root}dist`, { recursive: true });
// One character past ASCII, which esbuild leaves in patterns, makes V8 decode the source and hold it at twice the size.
const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escaped));

// These two are minified to keep the package under 3 MB.
await build({ ...options, entryPoints: ['scripts/sc.ts', 'scripts/mcp.ts'], minify: true });
chmodSync(`${root}dist/sc.cjs`, 0o755);

import { chmodSync, mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { type BuildOptions, build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));

// CommonJS, which starts faster than a module.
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

// All hooks share one bundle, which keeps the package small. Each entry file only names its hook.
const { outputFiles } = await build({
  ...options,
  entryPoints: { hooks: 'src/hooks/run.ts' },
  minify: true,
  write: false,
});
mkdirSync(`${root}dist`, { recursive: true });
// One character past ASCII, which esbuild leaves in patterns, makes V8 hold the whole source at twice the size.
for (const { path, text } of outputFiles) writeFileSync(path, text.replace(/[\u0080-\uffff]/g, escaped));
// Older releases of Node would end in a stack trace, so each entry file first says what it needs.
const NEEDS = `'session-continuity needs Node 20 from 20.16 on, or Node 22.3 or later. This is ' + process.version + '.'`;
const ifOldNode = (action: string): { js: string } => ({ js: `if (!process.getBuiltinModule) { ${action} }` });
const SAY_AT_START = `if (/session-start/.test(process.argv.join()) && !process.argv.includes('part-2')) console.log(JSON.stringify({ systemMessage: ${NEEDS} })); return;`;

await build({
  ...options,
  banner: ifOldNode(SAY_AT_START),
  entryPoints: ['hooks/*.ts'],
  plugins: [
    {
      name: 'shared-bundle',
      setup: (bundler) =>
        bundler.onResolve({ filter: /hooks\/run\.ts$/ }, () => ({ path: './hooks.cjs', external: true })),
    },
  ],
});
await build({
  ...options,
  entryPoints: ['scripts/mcp-sdk.ts'],
  minify: true,
});
await build({
  ...options,
  banner: ifOldNode(`console.error(${NEEDS}); process.exitCode = 1; return;`),
  entryPoints: ['scripts/sc.ts'],
  minify: true,
  plugins: [
    ...(options.plugins ?? []),
    {
      name: 'shared-sdk',
      setup: (bundler) =>
        bundler.onResolve({ filter: /^(?:zod$|@modelcontextprotocol\/)/ }, () => ({
          path: './mcp-sdk.cjs',
          external: true,
        })),
    },
  ],
});
// These run inside their hosts.
const plugins = { 'opencode-plugin': 'src/hosts/opencode/plugin.ts', 'pi-plugin': 'src/hosts/pi/plugin.ts' };
await build({ ...options, entryPoints: plugins, minify: true });
await build({ ...options, entryPoints: ['src/hosts/claude-code/status-line.ts'], minify: true });
// The script and the style that `view` puts into its page.
await build({
  absWorkingDir: root,
  entryPoints: ['src/view/page/main.ts', 'src/view/page/style.css'],
  entryNames: 'page',
  outdir: 'dist',
  bundle: true,
  minify: true,
  target: 'es2023',
  logLevel: 'warning',
});
chmodSync(`${root}dist/sc.cjs`, 0o755);

import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [
    {
      // The templates are imported as text, as the build does.
      name: 'markdown-as-text',
      transform: (text, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(text)}` : undefined),
    },
  ],
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/hosts/**', 'test/browser/**'],
    globalSetup: 'test/support/scratch.ts',
    // These only end a test that hangs, so they leave room for a slow and busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Every test has a scratch home of its own, so a worker loads the source only once.
    isolate: false,
    maxWorkers: '100%',
    // A sandbox changes the working folder, which only a process can do.
    pool: 'forks',
    experimental: { fsModuleCache: true },
  },
});

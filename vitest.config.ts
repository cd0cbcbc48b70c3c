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
    exclude: ['test/hosts/**'],
    globalSetup: 'test/support/scratch.ts',
    // These only end a test that hangs, so they leave room for a slow and busy machine.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Tests share no state, and most of their time is spent waiting for a child process.
    isolate: false,
    maxWorkers: '100%',
  },
});

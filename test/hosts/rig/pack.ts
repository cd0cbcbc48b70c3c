import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { PACKAGE_ROOT } from './programs.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** The package as npm would publish it, unpacked. */
    packed: string;
    /** Clients take seconds to unpack or compile themselves, so the tests share a cache. */
    cache: string;
  }
}

/** Packs before any test starts, since npm may rebuild the bundles that the tests run. */
export function setup(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), 'sc-packed-'));
  execFileSync('npm', ['pack', '--ignore-scripts', '--pack-destination', folder], { cwd: PACKAGE_ROOT, stdio: 'pipe' });
  execFileSync('tar', ['-xzf', ...readdirSync(folder)], { cwd: folder });
  project.provide('packed', join(folder, 'package'));
  project.provide('cache', join(folder, 'cache'));
  return () => rmSync(folder, { recursive: true });
}

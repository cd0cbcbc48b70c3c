import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { ROOT } from '../test/support/sandbox.ts';
import useScratch from '../test/support/scratch.ts';
import { benchMemory } from './memory.ts';
import { benchPast } from './past.ts';
import { benchQuestions } from './questions.ts';
import { benchRecall } from './recall.ts';
import { benchBranches, benchSpeed } from './speed.ts';

const args = process.argv.slice(2);

/** Takes the folder after a benchmark's name out of the arguments. */
function folderOf(name: string): string | undefined {
  const next = args.indexOf(name) + 1;
  const [folder] = next && !((args[next] ?? '') in BENCHES) ? args.splice(next, 1) : [];
  // npm runs scripts from the package's folder, and the person's path starts where they are.
  return folder && resolve(process.env.INIT_CWD ?? '.', folder);
}

const BENCHES: Record<string, (folder?: string) => void> = {
  recall: benchRecall,
  questions: benchQuestions,
  speed: benchSpeed,
  branches: benchBranches,
  memory: benchMemory,
  past: benchPast,
  faults() {
    const vitest = [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', 'test/safety/faults.test.ts', '-t', 'random'];
    execFileSync(process.execPath, vitest, { cwd: ROOT, env: { ...process.env, FAULTS: '10000' }, stdio: 'inherit' });
  },
};
const folders = new Map(['recall', 'questions', 'past'].map((name) => [name, folderOf(name)]));
const unknown = args.find((name) => !(name in BENCHES));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHES).join(', ')}.`);

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
const cleanUp = useScratch();
try {
  for (const [name, bench] of Object.entries(BENCHES))
    if (!args.length || args.includes(name)) bench(folders.get(name));
} finally {
  await cleanUp();
}

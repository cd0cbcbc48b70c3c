import { cpus } from 'node:os';
import useScratch from '../test/support/scratch.ts';
import { benchMemory } from './memory.ts';
import { benchRecall } from './recall.ts';
import { benchSpeed } from './speed.ts';

const BENCHES: Record<string, () => void> = { recall: benchRecall, speed: benchSpeed, memory: benchMemory };
const chosen = process.argv.slice(2);
const unknown = chosen.find((name) => !(name in BENCHES));
if (unknown) throw new Error(`There is no benchmark "${unknown}". There are: ${Object.keys(BENCHES).join(', ')}.`);

console.log(`Node ${process.versions.node}, ${process.platform}, ${cpus().length} × ${cpus()[0]?.model}`);
const cleanUp = useScratch();
try {
  for (const [name, bench] of Object.entries(BENCHES)) if (!chosen.length || chosen.includes(name)) bench();
} finally {
  cleanUp();
}

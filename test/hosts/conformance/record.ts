import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { PACKAGE_ROOT } from '../rig/programs.ts';
import { readFile, type Sandbox, writeFile } from '../rig/sandbox.ts';
import { WORDS } from './story.ts';

/** Rows that hold only the client's own prompts, or its record of requests. */
const BULK =
  /^\{"type":"(?:api-request|system\.message|hook\.)|"attachment":\{"type":"(?!queued_command|plan_mode|file")|"type":"(?:world_state|turn_context)"/;

/** These stand in the middle of a client's own long text. */
const KEPT = [WORDS.report, WORDS.summary];

const shorten = (_: string, value: unknown): unknown =>
  typeof value === 'string' && value.length > 700 && !KEPT.some((words) => value.includes(words))
    ? `${value.slice(0, 300)} [trimmed] ${value.slice(-200)}`
    : value;

/** Keeps a run's logs as the fixtures that `npm test` replays. `logs` are oldest first. */
export function record(box: Sandbox, host: string, logs: string[]): void {
  const folder = join(PACKAGE_ROOT, 'test/fixtures/conformance', host);
  rmSync(folder, { recursive: true, force: true });
  // Codex names a place in an earlier file by its offset, which trimming moves.
  const moved = new Map<number, number>();
  const anonymous = (line: string): string =>
    line
      .replaceAll(PACKAGE_ROOT, '/home/dev/clone')
      .replaceAll(box.home, '/home/dev')
      .replaceAll(encodeURI(box.home), '/home/dev')
      .replaceAll(basename(box.root), 'scratch')
      .replace(/(?<="end_byte_offset":)\d+/, (offset) => String(moved.get(Number(offset))));
  for (const log of logs) {
    let [kept, offset] = ['', 0];
    for (const line of readFile(log).split('\n').slice(0, -1)) {
      if (!BULK.test(line)) kept += `${JSON.stringify(JSON.parse(anonymous(line)), shorten)}\n`;
      offset += Buffer.byteLength(line) + 1;
      moved.set(offset, Buffer.byteLength(kept));
    }
    writeFile(join(folder, host === 'codex' ? basename(log) : 'session.jsonl'), kept);
  }
}

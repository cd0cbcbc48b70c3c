import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeLog } from '../test/support/claude-log.ts';
import type { Sandbox } from '../test/support/sandbox.ts';

export const readLog = (folder: string, name: string): string => readFileSync(join(folder, `${name}.jsonl`), 'utf8');

export function readLogs(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  if (!names.length) throw new Error(`${folder} has no .jsonl logs.`);
  return names.sort().map((name) => readLog(folder, name.slice(0, -'.jsonl'.length)));
}

/** Puts a copy of a Claude Code log where `import` finds it, as a new session of the sandbox's project. Returns its id. */
export function placeLog(box: Sandbox, text: string): string {
  const { id, path, cwd } = new ClaudeLog(box);
  const root = /"cwd": ?"([^"]+)"/.exec(text)?.[1];
  if (!root) throw new Error(`This is not a log of Claude Code's: ${text.slice(0, 80)}`);
  const moved = text.replaceAll(root, JSON.stringify(cwd).slice(1, -1));
  box.write(path, moved.replace(/"sessionId": ?"[^"]+"/g, `"sessionId":"${id}"`));
  return id;
}

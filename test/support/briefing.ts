import { briefLog } from '../../src/commands/brief.ts';
import { contextAt } from '../../src/work/caller.ts';
import { ClaudeLog } from './claude-log.ts';
import { Sandbox } from './sandbox.ts';

let shared: Sandbox | undefined;
const box = (): Sandbox => {
  shared ??= new Sandbox({ git: false });
  return shared;
};

/** The briefing of a log file, made in this process, which is much quicker than through a bundle. */
export const briefFile = (path: string, budget?: number): string =>
  briefLog(contextAt(box().project), path, { budget }).briefing;

/** The briefing of the session that `script` plays. */
export function briefOf(script: (log: ClaudeLog) => unknown, budget?: number): string {
  const log = new ClaudeLog(box());
  script(log);
  return briefFile(log.path, budget);
}

/** A session in which `script` plays between a first and a last request. */
export const between = (script: (log: ClaudeLog) => unknown, budget?: number): string =>
  briefOf((log) => {
    script(log.prompt('Build the ledger export.').reply('The writer is in place.'));
    log.prompt('Now add a header row.').edit('src/header.ts').reply('The header row is added.');
  }, budget);

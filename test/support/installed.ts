import { join } from 'node:path';
import { type Agent, type Answer, answerOf } from './agent.ts';
import type { Sandbox } from './sandbox.ts';

const hookOf = (box: Sandbox, event: string, settings = join(box.config, 'settings.json')) =>
  JSON.parse(box.read(settings)).hooks[event].at(-1).hooks[0];

export const commandOf = (box: Sandbox, event: string): string => hookOf(box, event).command;

/** Runs a hook from the settings as the host does: through a shell, unless it has `args`, as it has on Windows. */
export function fire(agent: Agent, event: string, settings?: string, source = 'compact'): Answer {
  const { command, args } = hookOf(agent.box, event, settings);
  const call = agent.hookCall({ source });
  return answerOf(args ? agent.box.run(command, args, call) : agent.box.run('/bin/sh', ['-c', command], call));
}

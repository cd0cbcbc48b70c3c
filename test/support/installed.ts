import { join } from 'node:path';
import { type Agent, type Answer, answerOf } from './agent.ts';
import type { Sandbox } from './sandbox.ts';

/** Our hook, which follows anybody else's. SessionStart has one for each `part` of a briefing. */
const hookOf = (box: Sandbox, event: string, settings = join(box.config, 'settings.json'), part = 1) =>
  JSON.parse(box.read(settings))
    .hooks[event].map(({ hooks }) => hooks[0])
    .findLast((hook) => JSON.stringify(hook).includes('part-2') === (part === 2));

export const commandOf = (box: Sandbox, event: string): string => hookOf(box, event).command;

/** Runs a hook from the settings as the host does: through a shell, unless it has `args`, as it has on Windows. */
export function fire(agent: Agent, event: string, settings?: string, source = 'compact', part = 1): Answer {
  const { command, args } = hookOf(agent.box, event, settings, part);
  const call = agent.hookCall({ source });
  return answerOf(args ? agent.box.run(command, args, call) : agent.box.run('/bin/sh', ['-c', command], call));
}

import { join } from 'node:path';
import { type Agent, type Answer, answerOf } from './agent.ts';

/** Runs a hook as the host does: its command from the settings, through a shell. */
export function fire(agent: Agent, event: string, settings = join(agent.box.config, 'settings.json')): Answer {
  const { command } = JSON.parse(agent.box.read(settings)).hooks[event].at(-1).hooks[0];
  return answerOf(agent.box.run('/bin/sh', ['-c', command], agent.hookCall({ source: 'compact' })));
}

import { join } from 'node:path';
import { type Agent, type Answer, answerOf } from './agent.ts';
import type { Sandbox } from './sandbox.ts';

export const commandOf = (box: Sandbox, event: string, settings = join(box.config, 'settings.json')): string =>
  JSON.parse(box.read(settings)).hooks[event].at(-1).hooks[0].command;

/** Runs a hook as the host does: its command from the settings, through a shell. */
export const fire = (agent: Agent, event: string, settings?: string): Answer =>
  answerOf(
    agent.box.run('/bin/sh', ['-c', commandOf(agent.box, event, settings)], agent.hookCall({ source: 'compact' })),
  );

import type { Command } from 'commander';
import type { Confirm } from '../commands/remote/connect.ts';
import type { Pulled } from '../commands/remote/pull.ts';
import { pull } from '../commands/remote/pull.ts';
import { push } from '../commands/remote/push.ts';
import { count } from '../text/clip.ts';
import { plain } from '../text/plain.ts';
import { confirm } from './confirm.ts';
import { defineCommand } from './define-command.ts';
import { flag } from './options.ts';
import type { Streams } from './terminal.ts';

const YES = { yes: flag('do not ask', '-y') };

const asking =
  (streams: Streams, yes: boolean | undefined, outcome: string): Confirm =>
  async (question) => {
    if (!yes) await confirm(streams, question, outcome);
    else streams.stderr.write(`${question} Yes, by --yes.\n`);
  };

const counts = ({ sessions, rules, decisions }: Pick<Pulled, 'sessions' | 'rules' | 'decisions'>): string =>
  `${count(sessions, 'session')}, ${count(rules, 'rule')} and ${count(decisions, 'decision')}`;

export function addRemoteCommands(program: Command): void {
  defineCommand(program, {
    usage: 'push [remote]',
    description: "Send this machine's sessions, repository rules and decisions through git",
    example: 'push git@example.com:me/memory.git',
    options: YES,
    async run({ context, streams, args: [remote], options }) {
      const data = await push(context, remote, asking(streams, options.yes, 'nothing was sent'));
      return { data, text: `Pushed ${counts(data)} to ${data.remote}, as machine ${data.machine}.` };
    },
  });
  defineCommand(program, {
    usage: 'pull [remote]',
    description: 'Take in what your other machines have pushed',
    example: 'pull origin',
    options: YES,
    async run({ context, streams, args: [remote], options }) {
      const data = await pull(context, remote, asking(streams, options.yes, 'nothing was taken from it'));
      for (const { machine, problem } of data)
        if (problem) streams.stderr.write(`session-continuity: machine ${machine}: ${plain(problem)}\n`);
      const lines = data.map(
        (each) => `Pulled ${each.problem ? 'nothing' : counts(each)} from machine ${each.machine}.`,
      );
      return {
        data,
        text: lines.join('\n') || 'No other machine has pushed this project there.',
        failed: data.some(({ problem }) => problem),
      };
    },
  });
}

import type { Command } from 'commander';
import { compressText, DEFAULT_TOKENS, redactText } from '../commands/filters.ts';
import { defineCommand } from './define-command.ts';
import { integer, text, texts } from './options.ts';
import { readStdin } from './stdin.ts';

export function addFilterCommands(program: Command): void {
  defineCommand(program, {
    usage: 'redact',
    description: 'Mask secrets in stdin, as the store does',
    example: 'redact < build.log',
    options: { text: text('this text, in place of stdin') },
    async run({ context, options, streams }) {
      const data = redactText(context, options.text ?? (await readStdin(streams)));
      return { data, text: data.text, exact: options.text === undefined };
    },
  });

  defineCommand(program, {
    usage: 'compress',
    description: 'Keep the lines of stdin that matter most',
    example: 'compress --tokens 500 --preserve ERROR < notes.md',
    options: {
      tokens: integer(`the most to keep, at four characters each (default: ${DEFAULT_TOKENS})`, 1),
      preserve: texts('keep every line with this text that fits'),
    },
    async run({ options, streams }) {
      const data = compressText(await readStdin(streams), options.tokens, options.preserve);
      const hasRoom =
        data.compressed.length < (options.tokens ?? DEFAULT_TOKENS) * 4 && !data.compressed.endsWith('\n');
      return { data, text: data.compressed + (hasRoom ? '\n' : ''), exact: true };
    },
  });
}

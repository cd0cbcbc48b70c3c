import type { Command } from 'commander';
import { compressText, DEFAULT_TOKENS, redactText } from '../../src/operations/filters.ts';
import { act, amount, define, readStdin, repeated, text, texts, wholeNumber } from './door.ts';

export function addFilterCommands(program: Command): void {
  const redacting = define(program, 'redact', 'Mask secrets in stdin, as the store does', 'redact < build.log').option(
    '--text <text>',
    'this text, in place of stdin',
  );
  act(redacting, { text }, async ({ scope, options }) => {
    const data = redactText(scope, options.text ?? (await readStdin()));
    return { data, text: data.text, exact: options.text === undefined };
  });

  const compressing = define(
    program,
    'compress',
    'Keep the lines of stdin that matter most',
    'compress --tokens 500 --preserve ERROR < notes.md',
  )
    .option('--tokens <n>', `the most to keep, at four characters each (default: ${DEFAULT_TOKENS})`, wholeNumber(1))
    .option('--preserve <text>', 'keep every line with this text that fits; repeatable', repeated);
  act(compressing, { tokens: amount, preserve: texts }, async ({ options }) => {
    const data = compressText(await readStdin(), options.tokens, options.preserve);
    const hasRoom = data.compressed.length < (options.tokens ?? DEFAULT_TOKENS) * 4 && !data.compressed.endsWith('\n');
    return { data, text: data.compressed + (hasRoom ? '\n' : ''), exact: true };
  });
}

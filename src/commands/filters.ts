import { redact } from '../redact/redact.ts';
import { compress, tokensOf } from '../text/compress.ts';
import { plain } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';
import { defineCommand } from './define.ts';
import { integer, text, texts } from './options.ts';

const DEFAULT_TOKENS = 1000;

export interface Compressed {
  compressed: string;
  original_tokens: number;
  compressed_tokens: number;
  /** The share of the original that is left. */
  compression_ratio: number;
}

export function compressText(text: string, tokens = DEFAULT_TOKENS, preserve: string[] = []): Compressed {
  const compressed = compress(redact(text), tokens, preserve);
  const [before, after] = [tokensOf(text), tokensOf(compressed)];
  return {
    compressed,
    original_tokens: before,
    compressed_tokens: after,
    compression_ratio: before ? Math.round((after / before) * 1000) / 1000 : 1,
  };
}

/** The filter that everything stored goes through. Windows line ends are kept. */
function redactText({ project }: CommandContext, text: string): { text: string; changed: boolean } {
  const redacted = project.redact(text);
  const changed = redacted !== plain(text);
  return {
    text: text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? redacted.replaceAll('\n', '\r\n') : redacted,
    changed,
  };
}

export const redactCommand = defineCommand({
  usage: 'redact',
  description: 'Mask secrets in stdin, as the store does',
  example: 'redact < build.log',
  options: { text: text('this text, in place of stdin') },
  async run({ context, options, terminal }) {
    const data = redactText(context, options.text ?? (await terminal.readInput()));
    return { data, text: data.text, exact: options.text === undefined };
  },
});

export const compressCommand = defineCommand({
  usage: 'compress',
  description: 'Keep the lines of stdin that --preserve names, then those with the rarest words',
  example: 'compress --tokens 500 --preserve ERROR < notes.md',
  options: {
    tokens: integer(`the most to keep, at four characters each (default: ${DEFAULT_TOKENS})`, 1),
    preserve: texts('keep every line with this text that fits'),
  },
  async run({ options, terminal }) {
    const data = compressText(await terminal.readInput(), options.tokens, options.preserve);
    const hasRoom = data.compressed.length < (options.tokens ?? DEFAULT_TOKENS) * 4 && !data.compressed.endsWith('\n');
    return { data, text: data.compressed + (hasRoom ? '\n' : ''), exact: true };
  },
});

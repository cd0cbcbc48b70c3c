import { redact } from '../redact/redact.ts';
import { compress, tokensOf } from '../selection/compress.ts';
import { plain } from '../text/plain.ts';
import type { CommandContext } from '../work/caller.ts';

export { scoreHandoff } from '../handoff/quality.ts';

export const DEFAULT_TOKENS = 1000;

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
export function redactText({ project }: CommandContext, text: string): { text: string; changed: boolean } {
  const redacted = project.redact(text);
  const changed = redacted !== plain(text);
  return {
    text: text.includes('\r\n') && !/(?<!\r)\n/.test(text) ? redacted.replaceAll('\n', '\r\n') : redacted,
    changed,
  };
}

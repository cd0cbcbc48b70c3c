export type Pattern = Pick<RegExp, 'test'>;

const LONG_TEXT = ' '.repeat(1001);

/**
 * A large pattern, compiled when it is first used. V8 compiles a pattern to bytecode, which is slow, and soon again to
 * machine code. If the first text is long it skips the bytecode, which saves a starting hook a tenth of its time.
 */
export function largePattern(source: RegExp | string): Pattern {
  let compiled: RegExp | undefined;
  return {
    test(text) {
      if (!compiled) {
        compiled = new RegExp(source);
        compiled.test(LONG_TEXT);
      }
      return compiled.test(text);
    },
  };
}

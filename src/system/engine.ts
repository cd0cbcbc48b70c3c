const tune = (flag: string): void => process.getBuiltinModule('node:v8').setFlagsFromString(flag);

/** Tunes V8 for a short run, which neither its optimiser nor its second compilation of each pattern would repay. */
export function tuneForShortRun(): void {
  // Node's own modules lose their code cache once a flag has changed, so those that hooks need are loaded first.
  for (const name of ['net', 'zlib', 'child_process']) process.getBuiltinModule(name);
  tune('--no-opt --no-regexp-tier-up');
}

/** Tunes V8 for reading this much of a log. */
export function tuneForReading(bytes: number): void {
  if (bytes > 4e6) tune('--opt');
  // Rows die young, and would in time grow the young generation to 48 MB.
  if (bytes > 200e6) tune('--semi-space-growth-factor=1');
}

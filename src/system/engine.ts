const tune = (flag: string): void => process.getBuiltinModule('node:v8').setFlagsFromString(flag);

/** Whether this Node is one on which V8's flags below, and Node's bindings, were tried. */
export const isTriedNode = (): boolean => Number.parseInt(process.versions.node, 10) <= 26;

/**
 * Given to Node for Stop: keep the hash seed that Node was built with, start with room for the whole run, and compile
 * each pattern once. They void the code cache of Node's own modules, so they would slow the hooks that start git.
 */
export const STOP_FLAGS = '--no-rehash-snapshot --min-semi-space-size=4 --no-regexp-tier-up --no-turbo-inlining';

/** The file beside the bundles which tells `hook.sh` that its Node runs, and takes those flags. */
export const TRIED_MARK = 'tried-node.cache';

/** Tunes V8 for a short run, which neither its optimiser nor its second compilation of each pattern would repay. */
export function tuneForShortRun(): void {
  // Node's own modules lose their code cache once a flag has changed, so the one that hooks need is loaded first.
  process.getBuiltinModule('node:child_process');
  tune('--no-turbo-inlining --no-regexp-tier-up');
}

/** Tunes V8 for reading this much of a log. */
export function tuneForReading(bytes: number): void {
  // Rows die young, and would in time grow the young generation to 48 MB.
  if (bytes > 200e6) tune('--semi-space-growth-factor=1');
}

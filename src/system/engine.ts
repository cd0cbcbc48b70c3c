const tune = (flag: string): void => process.getBuiltinModule('node:v8').setFlagsFromString(flag);

/** Whether this Node is one on which V8's flags below, and Node's bindings, were tried. */
export const isTriedNode = (): boolean => Number.parseInt(process.versions.node, 10) <= 26;

/** A short run repays neither V8's optimiser nor its second compilation of each pattern. */
const SHORT_RUN = '--no-opt --no-regexp-tier-up';

/** Given to Node for Stop. They void the code cache of Node's own modules, so they would slow hooks that start git. */
export const STOP_FLAGS = [
  SHORT_RUN,
  '--no-sparkplug',
  // Keeps the hash seed that Node was built with. Keys made to collide could slow one hook, up to its time limit.
  '--no-rehash-snapshot',
  // Room for a usual run, so that no garbage is collected. More would only slow a long one.
  '--min-semi-space-size=4 --max-semi-space-size=4',
  '--v8-pool-size=1',
  '--preserve-symlinks-main',
].join(' ');

/** The file beside the bundles which tells `hook.sh` that its Node runs, and takes those flags. */
export const TRIED_MARK = 'tried-node.cache';

/** Tunes a V8 that was started without flags. */
export function tuneForShortRun(): void {
  // Node's own modules lose their code cache once a flag has changed, so the one that hooks need is loaded first.
  process.getBuiltinModule('node:child_process');
  tune(SHORT_RUN);
}

/** Tunes V8 for reading this much of a log. */
export function tuneForReading(bytes: number): void {
  // Inlining would cost more than it gives.
  if (bytes > 4e6) tune('--sparkplug --opt --no-turbo-inlining');
  // Rows die young, and would in time grow the young generation to 48 MB.
  if (bytes > 200e6) tune('--semi-space-growth-factor=1');
}

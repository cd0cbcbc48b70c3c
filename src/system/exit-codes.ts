/** How `launch.cjs` tells `hook.sh` that a bundle would not load. Node itself exits with lower codes. */
export const DAMAGED_EXIT = 70;

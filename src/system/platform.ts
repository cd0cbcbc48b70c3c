import { posix, win32 } from 'node:path';

/** The path rules of a system, so that paths for any system can be built and tested on any other. */
export const pathsOn = (platform: string): typeof posix => (platform === 'win32' ? win32 : posix);

// `node:net` and `node:zlib` load Node's streams, which takes several milliseconds. The two native calls that a
// hook wants from them are reached directly, on the versions where that was tried. Elsewhere the modules are used.
import { isTriedNode } from './engine.ts';

interface Bindings {
  pipe_wrap: { Pipe: new (type: number) => { open(fd: number): number } };
  zlib: { crc32(text: string, start: number): number };
}

declare global {
  namespace NodeJS {
    interface Process {
      binding<Name extends keyof Bindings>(name: Name): Bindings[Name];
    }
  }
}

let direct: Bindings | undefined;

/** For hooks, whose stderr nobody reads: Node calls these deprecated, and the warning is switched off. */
export function useBindings(): void {
  if (process.platform === 'win32' || !isTriedNode()) return;
  if (!process.noDeprecation) process.noDeprecation = true;
  try {
    direct = { pipe_wrap: process.binding('pipe_wrap'), zlib: process.binding('zlib') };
  } catch {
    // Node's permission model forbids them.
  }
}

/** Makes a read of stdin fail with EAGAIN where it would wait, and says whether that was possible. */
export const unblockStdin = (): boolean => direct !== undefined && new direct.pipe_wrap.Pipe(0).open(0) === 0;

export const crc32 = (text: string): number => (direct?.zlib ?? process.getBuiltinModule('node:zlib')).crc32(text, 0);

import { isUtf8 } from 'node:buffer';
import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { EncodingError, Failure, hasCode } from '../errors.ts';
import { sleep } from './sleep.ts';

const { O_RDONLY, O_NONBLOCK = 0 } = constants;
const ABSENT = ['ENOENT', 'ENOTDIR'];
export const MEGABYTE = 1 << 20;

/** The result of `read`, or nothing when the file is not there. */
export function ifPresent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, ...ABSENT)) return undefined;
    throw error;
  }
}

/** The result of `read`, or nothing when the file is another user's. */
export function ifAllowed<T>(read: () => T, otherwise?: (error: unknown) => void): T | undefined {
  try {
    return read();
  } catch (error) {
    if (!hasCode(error, 'EACCES')) throw error;
    otherwise?.(error);
    return undefined;
  }
}

export const tryStat = (path: string): Stats | undefined => ifPresent(() => statSync(path, { throwIfNoEntry: false }));
export const tryLstat = (path: string): Stats | undefined =>
  ifPresent(() => lstatSync(path, { throwIfNoEntry: false }));
export const realPath = (path: string): string => ifPresent(() => realpathSync.native(path)) ?? path;
export const listFolder = (folder: string): string[] => ifPresent(() => readdirSync(folder)) ?? [];
export const remove = (path: string): void => rmSync(path, { recursive: true, force: true });
export const withSlashes = (path: string): string => path.split(sep).join('/');

export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== '..' && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** Opens a regular file for `use`. A pipe or a device in its place is refused, since reading one can block for ever. */
export function withFile<T>(path: string, use: (fd: number, stats: Stats) => T): T | undefined {
  const fd = ifPresent(() => openSync(path, O_RDONLY | O_NONBLOCK));
  if (fd === undefined) return undefined;
  try {
    const stats = fstatSync(fd);
    if (!stats.isFile()) throw new Failure(`${path} is not a regular file.`);
    return use(fd, stats);
  } finally {
    closeSync(fd);
  }
}

export function readRange(fd: number, from: number, to: number): Buffer {
  const buffer = Buffer.allocUnsafe(Math.max(0, to - from));
  return buffer.subarray(0, readSync(fd, buffer, 0, buffer.length, from));
}

export function readBytes(path: string, limit = 16 * MEGABYTE): Buffer | undefined {
  return withFile(path, (fd, { size }) => {
    if (size > limit) throw new Failure(`${path} is larger than the limit of ${limit / MEGABYTE} MB.`);
    return readRange(fd, 0, size);
  });
}

/** A file's bytes as text, exactly as saved: a BOM stays, so that writing it back changes nothing else. */
export function decodeExact(bytes: Buffer, path: string): string {
  const isUtf16 = /^(?:\xff\xfe|\xfe\xff|(?:[^\0]\0){2}|(?:\0[^\0]){2})/.test(bytes.toString('latin1', 0, 4));
  if (isUtf16 || !isUtf8(bytes))
    throw new EncodingError(
      `${path} is not UTF-8 text, but ${isUtf16 ? 'UTF-16' : 'Latin-1 or the like'}. Save it as UTF-8.`,
    );
  return bytes.toString();
}

/** A file that people edit. */
export function readExact(path: string, limit?: number): string | undefined {
  const bytes = readBytes(path, limit);
  return bytes && decodeExact(bytes, path);
}

/** Windows refuses a rename while another process has the target open, so there it is tried again. */
export function renameOver(from: string, to: string, platform: string = process.platform, rename = renameSync): void {
  for (let attempt = 1; ; attempt++) {
    try {
      rename(from, to);
      return;
    } catch (error) {
      if (platform !== 'win32' || attempt === 6 || !hasCode(error, 'EPERM', 'EACCES', 'EBUSY')) throw error;
      sleep(10 * attempt);
    }
  }
}

/** What `replaceFile` leaves behind when it is killed. */
export const TEMPORARY = /\.\d+-\w+\.tmp$/;

/** Replaces a file in one step, so that a reader or a crash never sees half of it. */
export function replaceFile(path: string, content: string | Buffer, mode = 0o600): void {
  const temporary = `${path}.${process.pid}-${Math.random().toString(36).slice(2, 8)}.tmp`;
  try {
    writeFileSync(temporary, content, { mode, flag: 'wx' });
    renameOver(temporary, path);
  } catch (error) {
    remove(temporary);
    throw error;
  }
}

export function makeFolderFor(path: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true, mode });
}

/** For a write that can be made later, as a cache's can. Returns whether it was made. */
export function tryCaching(write: () => void): boolean {
  try {
    write();
    return true;
  } catch (error) {
    if (!hasCode(error, 'EROFS', 'EACCES', 'EPERM', 'ENOENT', 'ENOSPC', 'EDQUOT')) throw error;
    return false;
  }
}

/** The result of `read`, or `fallback` when it fails in any way. The fallback has to be the safe side. */
export function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    return fallback;
  }
}

import { closeSync, fsyncSync, openSync, readFileSync, type Stats, writeFileSync } from 'node:fs';
import { sep } from 'node:path';
import type * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { ifPresent, listFolder, MEGABYTE, makeFolderFor, remove, replaceFile, tryLstat } from '../system/files.ts';
import { decode, encode } from './format.ts';

const LARGEST = 256 * MEGABYTE;

/** A private folder of ours. Names are relative, with `/`. No link inside it is ever followed: a clone can bring any. */
export class Folder {
  private readonly folders = new Set<string>();
  constructor(
    readonly path: string,
    /** Runs before the first write. */
    private prepare?: () => void,
  ) {}

  pathOf(name: string): string {
    return name === '.' ? this.path : `${this.path}${sep}${name.replaceAll('/', sep)}`;
  }

  /** A folder inside this one. */
  within(name: string): Folder {
    return new Folder(this.pathOf(name), () => this.writable(name));
  }

  /** What lies under a name. Each call may cross a network, so a folder on the way is looked at only once. */
  private find(name: string): Stats | 'absent' | 'link' {
    let path = this.path;
    const parts = name.split('/');
    for (const [i, part] of parts.entries()) {
      path += sep + part;
      const isLast = i === parts.length - 1;
      if (!isLast && this.folders.has(path)) continue;
      const stats = tryLstat(path);
      if (!stats) break;
      if (stats.isSymbolicLink()) return 'link';
      if (stats.isDirectory()) this.folders.add(path);
      if (isLast) return stats;
    }
    return 'absent';
  }

  stat(name: string): Stats | undefined {
    const found = this.find(name);
    return typeof found === 'string' ? undefined : found;
  }

  hasLink(name: string): boolean {
    return this.find(name) === 'link';
  }

  has(name: string): boolean {
    return this.stat(name) !== undefined;
  }

  list(name = '.'): string[] {
    return name !== '.' && !this.has(name)
      ? []
      : listFolder(this.pathOf(name)).filter((entry) => !entry.endsWith('.tmp'));
  }

  readText(name: string): string | undefined {
    const stats = this.stat(name);
    const path = this.pathOf(name);
    // Reading a pipe or a device can block for ever.
    if (stats && !stats.isFile()) throw new Failure(`${path} is not a regular file.`);
    if (stats && stats.size > LARGEST)
      throw new Failure(`${path} is larger than the limit of ${LARGEST / MEGABYTE} MB.`);
    return stats && ifPresent(() => readFileSync(path, 'utf8'));
  }

  read<T>(name: string, schema: z.ZodMiniType<T>): T | undefined {
    const text = this.readText(name);
    return text === undefined ? undefined : decode(schema, text, this.pathOf(name));
  }

  /** The whole records of a file that has one on each line. */
  readLines<T>(name: string, schema: z.ZodMiniType<T>): T[] {
    const lines = this.readText(name)?.split(/[\n\0]+/) ?? [];
    return lines.flatMap((line) => (line ? (decode(schema, line, this.pathOf(name)) ?? []) : []));
  }

  /** The path to write `name` at, with its folders made. */
  writable(name: string): string {
    const path = this.pathOf(name);
    const found = this.find(name);
    if (found === 'link') throw new Failure(`${path} is, or lies behind, a symbolic link. Remove the link.`);
    this.prepare?.();
    this.prepare = undefined;
    if (found === 'absent') makeFolderFor(path, 0o700);
    return path;
  }

  writeText(name: string, text: string): void {
    replaceFile(this.writable(name), text);
  }

  write(name: string, record: object): void {
    this.writeText(name, `${encode(record)}\n`);
  }

  /**
   * Appends records in one write, which concurrent writers cannot interleave. It opens with a line break, so a torn
   * record before it spoils nothing. `durable` is for what no host's log could give back. Returns the bytes written.
   */
  append(name: string, lines: string[], durable = false): number {
    const text = `\n${lines.join('\n')}\n`;
    const fd = openSync(this.writable(name), 'a', 0o600);
    try {
      writeFileSync(fd, text);
      if (durable) fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
    return Buffer.byteLength(text);
  }

  remove(name: string): void {
    if (!this.hasLink(name)) remove(this.pathOf(name));
  }
}

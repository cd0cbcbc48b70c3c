import { closeSync, fsyncSync, openSync, writeFileSync } from 'node:fs';
import { sep } from 'node:path';
import type * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { listFolder, MEGABYTE, makeFolderFor, readBytes, remove, replaceFile, tryLstat } from '../system/files.ts';
import { decode, encode } from './format.ts';

/** A private folder of ours. Names are relative, with `/`. No link inside it is ever followed: a clone can bring any. */
export class Folder {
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

  private find(name: string): 'present' | 'absent' | 'link' {
    let path = this.path;
    for (const part of name.split('/')) {
      path += sep + part;
      const stats = tryLstat(path);
      if (!stats) return 'absent';
      if (stats.isSymbolicLink()) return 'link';
    }
    return 'present';
  }

  hasLink(name: string): boolean {
    return this.find(name) === 'link';
  }

  has(name: string): boolean {
    return this.find(name) === 'present';
  }

  list(name = '.'): string[] {
    return name !== '.' && this.hasLink(name)
      ? []
      : listFolder(this.pathOf(name)).filter((entry) => !entry.endsWith('.tmp'));
  }

  readText(name: string, limit = 256 * MEGABYTE): string | undefined {
    return this.has(name) ? readBytes(this.pathOf(name), limit)?.toString() : undefined;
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

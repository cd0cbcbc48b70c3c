import { crc32 } from 'node:zlib';
import * as z from 'zod/mini';
import { orElse, tryCaching } from '../system/files.ts';
import { parseJson, tryParse } from '../system/json.ts';
import type { Folder } from './folder.ts';

/** How far the replaced lines may outweigh the others before the file is written anew. */
const SLACK = 64 * 1024;
/** A start reads hundreds of records. The version and the checksum show that this code wrote them, as for a cached state. */
const Sealed = z.custom<never>();

/**
 * A cache of records by key: lines of a key, a stamp, a checksum and JSON. A record counts only under the stamp of what it
 * was made from. Hooks append, and the last line of a key wins, so they need no lock. Only the records that are asked for
 * are parsed.
 */
export class IndexFile {
  private readonly lines = new Map<string, string>();
  private readonly fresh = new Set<string>();
  private size = 0;
  private hasLost = false;

  constructor(
    private readonly folder: Folder,
    private readonly version: number,
    private readonly name = 'index.txt',
  ) {
    const text = orElse(() => folder.readText(name), undefined) ?? '';
    this.size = text.length;
    for (const line of text.split('\n')) if (line) this.lines.set(line.slice(0, line.indexOf('\t')), line);
  }

  keys(): string[] {
    return [...this.lines.keys()];
  }

  /** A key's record, if its stamp begins with `stamp`. */
  get<T>(key: string, stamp: string): T | undefined {
    const line = this.lines.get(key);
    if (!line?.startsWith(`${key}\t${this.version} ${stamp}`)) return undefined;
    const [checksum, json = ''] = line.split('\t').slice(-2);
    return Number(checksum) === crc32(key + json) ? tryParse(Sealed, parseJson(json)) : undefined;
  }

  set(key: string, stamp: string, record: object): void {
    const json = JSON.stringify(record);
    const line = `${key}\t${this.version} ${stamp}\t${crc32(key + json)}\t${json}`;
    if (this.lines.get(key) !== line) this.fresh.add(key);
    this.lines.set(key, line);
  }

  delete(key: string): void {
    this.hasLost = this.lines.delete(key) || this.hasLost;
    this.fresh.delete(key);
  }

  save(): void {
    if (!this.fresh.size && !this.hasLost) return;
    const standing = [...this.lines.values()].reduce((sum, line) => sum + line.length, 0);
    const added = [...this.fresh].flatMap((key) => this.lines.get(key) ?? []);
    tryCaching(() => {
      if (this.hasLost || this.size > 1.5 * standing + SLACK) {
        this.folder.writeText(this.name, `${[...this.lines.values()].join('\n')}\n`);
        this.size = standing;
      } else this.size += this.folder.append(this.name, added);
    });
    this.fresh.clear();
    this.hasLost = false;
  }
}

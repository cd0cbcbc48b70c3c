import * as z from 'zod/mini';
import type { ErasedText } from '../redact/erased.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import { encode } from './format.ts';

// A secret is one in every project, so its hash lies in the user's folder.
const NAME = 'erased.jsonl';

const Stored = lazySchema(() =>
  z.object({ length: z.int().check(z.gte(1)), check: z.int(), salt: z.string(), sha256: z.string() }),
);

export const readErased = (): ErasedText[] => new Folder(userFolder()).readLines(NAME, Stored);

export const addErased = (erased: ErasedText): void =>
  void new Folder(userFolder()).append(NAME, [encode(erased)], true);

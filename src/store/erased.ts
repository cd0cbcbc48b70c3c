import * as z from 'zod/mini';
import { maybeText } from '../journal/records.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import { encode } from './format.ts';

// A secret is one in every project, so its hash lies in the user's folder.
const NAME = 'erased.jsonl';

export const StoredErased = lazySchema(() =>
  z.object({
    length: z.int().check(z.gte(4)),
    check: z.int(),
    salt: z.string(),
    sha256: z.string(),
    /** The repository that it was erased in. Only that one's snapshots carry it. */
    repository: maybeText,
  }),
);
export type StoredErased = z.infer<typeof StoredErased>;

export const readErased = (): StoredErased[] => new Folder(userFolder()).readLines(NAME, StoredErased);

export const addErased = (erased: StoredErased): void =>
  void new Folder(userFolder()).append(NAME, [encode(erased)], true);

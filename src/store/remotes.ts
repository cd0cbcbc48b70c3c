import * as z from 'zod/mini';
import { maybeText } from '../journal/records.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { shortHash } from '../text/words.ts';
import { Folder } from './folder.ts';
import type { Project } from './project.ts';
import { openStore } from './store.ts';

const NAME = 'remotes.json';

const Remotes = lazySchema(() =>
  z.object({
    /** The remote that was last used, as it was given. */
    last: maybeText,
    /** Hashes of the URLs that the person has agreed to push to. */
    confirmed: z.array(z.string()),
    /** The machines that the person has called theirs. */
    machines: z.array(z.string()),
    /** The commit that was last pushed, by which this machine knows its own snapshot from a forged one. */
    pushed: maybeText,
    /** For each pulled session, the git id of what was taken in. */
    pulled: z.record(z.string(), z.string()),
  }),
);
export type Remotes = z.infer<typeof Remotes>;

export const readRemotes = (project: Project): Remotes =>
  openStore(project).folder.read(NAME, Remotes) ?? { confirmed: [], machines: [], pulled: {} };

export const writeRemotes = (project: Project, remotes: Remotes): void =>
  openStore(project).folder.write(NAME, remotes);

/** A random id from the user's folder, and a mark for the clone, so that no two ever write one ref. */
export function machineId(project: Project): string {
  const user = new Folder(userFolder());
  const known = /^[0-9a-f]{8}/.exec(user.readText('machine') ?? '')?.[0];
  const id = known ?? crypto.randomUUID().slice(0, 8);
  if (!known) user.writeText('machine', `${id}\n`);
  return `${id}-${shortHash(project.repositoryKey, 3)}`;
}

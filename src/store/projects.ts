import * as z from 'zod/mini';
import { lazySchema } from '../system/lazy-schema.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';

const ProjectRecord = lazySchema(() => z.object({ root: z.string(), repository: z.string() }));

export interface KnownProject extends z.infer<typeof ProjectRecord> {
  own: Folder;
}

/** Every work tree that has had memory, also one that is gone. */
export function knownProjects(): KnownProject[] {
  const user = new Folder(userFolder());
  return user.list('projects').flatMap((key) => {
    const registration = user.read(`projects/${key}/project.json`, ProjectRecord);
    return registration ? [{ ...registration, own: new Folder(user.pathOf(`projects/${key}`)) }] : [];
  });
}

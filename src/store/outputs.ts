import { join } from 'node:path';
import { listWorkTrees } from '../git/repository.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import type { Area } from './layout.ts';
import type { Project } from './project.ts';
import { type AreaFolder, removeFiles } from './stored-files.ts';

// An output is text that was made for a reader: the last briefing, the page, a status line. It may quote anything, cut
// short or reworded, so it is deleted whole whenever something is taken back.

function removeIn(places: AreaFolder[]): void {
  for (const place of [{ area: 'user' as const, folder: new Folder(userFolder()) }, ...places])
    removeFiles(place, ({ role }) => role === 'output');
}

/** For one repository, whose part of the user's folder is `folder`. */
export function removeOutputs(project: Project, folder: Folder): void {
  const roots = [project.root, ...(project.repository ? listWorkTrees(project.repository) : [])];
  const trees = roots.map((root): AreaFolder => ({ area: 'project', folder: project.sibling(root).own }));
  removeIn([{ area: 'repository', folder }, ...trees]);
}

export function removeAllOutputs(): void {
  const within = (name: string, area: Area): AreaFolder[] => {
    const parent = new Folder(join(userFolder(), name));
    return parent.list().map((key) => ({ area, folder: parent.within(key) }));
  };
  removeIn([...within('repositories', 'repository'), ...within('projects', 'project')]);
}

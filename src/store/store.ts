import { FactLog } from '../facts/log.ts';
import type { IsWithdrawn } from '../facts/withdrawals.ts';
import { matchWithdrawn } from '../facts/withdrawals.ts';
import { userFolder } from '../system/user-folders.ts';
import { Folder } from './folder.ts';
import { identifyRepository } from './identity.ts';
import { upgradeStore } from './migrations/files.ts';
import type { Project } from './project.ts';

/** What all a repository's work trees share. */
export interface Store {
  /** The repository's part of the user's folder. */
  folder: Folder;
  facts: FactLog;
  /** The user's own rules. No file of a project is read for these, so a cloned repository cannot supply one. */
  userFacts: FactLog;
}

const opened = new WeakMap<Project, Store>();

/** Opens the store once for each run, and takes in whatever an earlier release has left. */
export function openStore({ origin: project }: Project): Store {
  const known = opened.get(project);
  if (known) return known;
  const { path, record } = identifyRepository(project);
  // The record waits for the upgrade's end, so that one which is killed goes through all work trees again.
  const folder = new Folder(path, () => void (opened.has(project) && record?.()));
  const store = { folder, facts: new FactLog(folder, project), userFacts: new FactLog(new Folder(userFolder())) };
  upgradeStore(project, store, record !== undefined);
  // A command that only reads leaves no trace of a folder that has no memory.
  if (project.isInHook || folder.has('.')) record?.();
  opened.set(project, store);
  return store;
}

/** After its files were changed behind its back. */
export const closeStore = ({ origin }: Project): void => void opened.delete(origin);

export const factLog = (project: Project): FactLog => openStore(project).facts;

export const readWithdrawals = (project: Project): IsWithdrawn => matchWithdrawn(factLog(project));

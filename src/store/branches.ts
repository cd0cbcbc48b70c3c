import { Branches, type RecordCache } from '../git/branches.ts';
import { GitRunner } from '../git/runner.ts';
import { orElse } from '../system/files.ts';
import { IndexFile } from './index-file.ts';
import type { Project } from './project.ts';
import { openStore } from './store.ts';

/** Raise this when a record or its meaning changes. */
const VERSION = 2;
const MOST_RECORDS = 400;
/** Milliseconds for one run of git, and for all the branches that are not in hand. */
const IN_HOOK = { timeout: 600, budget: 300 };
const IN_COMMAND = { timeout: 5000, budget: 15_000 };

const opened = new WeakMap<Project, Branches>();

function openCache(project: Project): RecordCache {
  const { folder } = openStore(project);
  const file = new IndexFile(folder, VERSION, 'branches.txt');
  return {
    get: (key, stamp) => file.get(key, stamp),
    set(key, stamp, record) {
      const text = JSON.stringify(record);
      // The name of a branch or a file may hold a secret.
      if (orElse(() => project.redact(text), '') !== text) return;
      if (file.keys().length > MOST_RECORDS) for (const old of file.keys().slice(0, MOST_RECORDS / 4)) file.delete(old);
      file.set(key, stamp, record);
      if (!project.isReadOnly && (project.isInHook || folder.has('.'))) orElse(() => file.save(), undefined);
    },
  };
}

/** The repository's branches, which all its work trees share. */
export function openBranches({ origin: project }: Project): Branches | undefined {
  const { repository, git } = project;
  if (!repository) return undefined;
  const { timeout, budget } = project.isInHook ? IN_HOOK : IN_COMMAND;
  // It has a runner of its own, so that a slow comparison does not cost the briefing what is uncommitted.
  const branches =
    opened.get(project) ??
    new Branches(
      repository,
      new GitRunner(repository, repository.top, undefined, timeout),
      (branch) => git.isDefaultBranch(branch),
      openCache(project),
      budget,
    );
  opened.set(project, branches);
  return branches;
}

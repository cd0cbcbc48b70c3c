// Takes in the files of 0.1 and 0.2. An old file goes only once its content is safe in the new place, and each step
// can be repeated, so a kill or a hook of the old release that is still running costs nothing.

import { renameSync } from 'node:fs';
import { basename } from 'node:path';
import type * as z from 'zod/mini';
import type { Fact, Scope } from '../../facts/fact.ts';
import { isSameRepository } from '../../git/repository.ts';
import { journalName } from '../../journal/journal.ts';
import { tryCaching, tryStat } from '../../system/files.ts';
import { userFolder } from '../../system/user-folders.ts';
import { Folder } from '../folder.ts';
import type { Project } from '../project.ts';
import { knownProjects } from '../projects.ts';
import type { Store } from '../store.ts';
import type { AreaFolder } from '../stored-files.ts';
import { memoryOf } from '../stored-files.ts';
import {
  adoptOld,
  fromOldDecisions,
  fromOldMark,
  fromOldRules,
  fromOldWithdrawals,
  OldDecision,
  OldMark,
  OldRule,
  OldWithdrawal,
} from './records.ts';

const LOGS = ['rules.jsonl', 'decisions.jsonl', 'withdrawn.jsonl', 'marks.jsonl'];
const IN_MEMORY = [...LOGS, 'recent', 'catalogue.json'];
const IN_PROJECT = ['marks.jsonl', 'sessions', 'imported', 'catalogue.json'];

const isOurs = ({ folder, project }: AreaFolder, name: string): boolean =>
  folder.has(name) && !project?.isTracked(name);

/** Converts the logs of one name. They are removed unless one has grown meanwhile, which the next run then takes in. */
function convert<T>(
  places: AreaFolder[],
  name: string,
  schema: z.ZodMiniType<T>,
  adopt: (records: T[]) => boolean,
): void {
  const folders = places.filter((place) => isOurs(place, name)).map(({ folder }) => folder);
  const sizes = (): string => folders.map((folder) => tryStat(folder.pathOf(name))?.size).join();
  const before = sizes();
  if (!folders.length || !adopt(folders.flatMap((folder) => folder.readLines(name, schema))) || sizes() !== before)
    return;
  // The user's copy may say that the others were erased, so it goes last.
  tryCaching(() => {
    for (const folder of folders) folder.remove(name);
  });
}

function moveSessions(from: Folder, to: Folder): void {
  for (const id of from.list('sessions')) {
    const name = journalName(id);
    const sizeIn = (folder: Folder): number => tryStat(folder.pathOf(name))?.size ?? -1;
    if (sizeIn(from) > sizeIn(to)) renameSync(from.pathOf(name), to.writable(name));
  }
  from.remove('sessions');
}

/** A team may have a `recent` folder of its own here, so only files that are named after a session, or begin as ours, go. */
function removeCaches(place: AreaFolder): void {
  const { folder, project } = place;
  const isSummary = (name: string): boolean =>
    folder.has(journalName(name.slice(0, -'.json'.length))) ||
    /^\{"version":1,"id":.*"source":/.test(folder.readText(`recent/${name}`) ?? '');
  for (const name of folder.list('recent'))
    if (name.endsWith('.json') && isOurs(place, `recent/${name}`) && isSummary(name)) folder.remove(`recent/${name}`);
  if (folder.has('recent') && !folder.list('recent').length && !project?.isTracked('recent')) folder.remove('recent');
  if (isOurs(place, 'catalogue.json') && folder.readText('catalogue.json')?.startsWith('{"version":1,"rows":'))
    folder.remove('catalogue.json');
}

/** `isFirstSight` when this release has not yet recorded the repository, whose other work trees may have old files. */
export function upgradeStore(project: Project, { folder, facts, userFacts }: Store, isFirstSight: boolean): void {
  const user: AreaFolder = { area: 'user', folder: new Folder(userFolder()) };
  convert([user], 'rules.jsonl', OldRule, (rules) => userFacts.adopt(fromOldRules(rules, 'user', userFacts.facts(''))));

  const hasOld =
    project.memory.list().some((name) => IN_MEMORY.includes(name) && !project.isTracked(name)) ||
    project.own.list().some((name) => IN_PROJECT.includes(name)) ||
    folder.list().some((name) => LOGS.includes(name));
  if (!hasOld && !isFirstSight) return;

  const roots = knownProjects().flatMap(({ root, repository }) => (repository === project.repositoryKey ? [root] : []));
  const trees = [...new Set([project.root, ...roots])].map((root) => project.sibling(root));
  const isLive = (tree: Project): boolean => tree === project || isSameRepository(tree.root, project.root);
  const memories = trees.filter(isLive).map(memoryOf);
  const copies: AreaFolder[] = [...memories, { area: 'repository', folder }];
  const held = (scope: Scope): Fact[] => facts.facts(`"scope":"${scope}"`);
  convert(copies, 'withdrawn.jsonl', OldWithdrawal, (each) => facts.adopt(fromOldWithdrawals(each, held('work'))));
  convert(copies, 'rules.jsonl', OldRule, (each) => facts.adopt(fromOldRules(each, 'repo', held('repo'))));
  convert(copies, 'decisions.jsonl', OldDecision, (each) => facts.adopt(fromOldDecisions(each, held('repo'))));
  for (const tree of trees) {
    const places: AreaFolder[] = [...(isLive(tree) ? [memoryOf(tree)] : []), { area: 'project', folder: tree.own }];
    const name = isLive(tree) ? tree.tree : basename(tree.root);
    convert(places, 'marks.jsonl', OldMark, (marks) => {
      // What came before a `clear` lies only in a copy that it could not reach.
      const clearedAt = Math.max(0, ...marks.filter(({ type }) => type === 'clear').map(({ at }) => at));
      const standing = marks.filter(({ at, type }) => type !== 'note' || at >= clearedAt);
      return adoptOld(
        facts,
        standing.map((mark) => fromOldMark(mark, name)),
      );
    });
    project.tryInUserFolder(() => {
      moveSessions(tree.own, folder);
      moveSessions(tree.own.within('imported'), folder.within('imported'));
      tree.own.remove('imported');
      for (const place of places) removeCaches(place);
    });
  }
}

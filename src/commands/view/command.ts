import { basename, dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Failure } from '../../errors.ts';
import { findRepository } from '../../git/repository.ts';
import { Project } from '../../store/project.ts';
import { openStore } from '../../store/store.ts';
import { replaceFile, tryLstat } from '../../system/files.ts';
import { renderPage } from '../../view/html.ts';
import { openInBrowser } from '../../view/open.ts';
import { existingFolder } from '../../work/caller.ts';
import { defineCommand } from '../define.ts';
import { PERIOD_OPTIONS, text } from '../options.ts';
import { gatherPage } from './gather.ts';
import { PAGE } from './page-file.ts';

function placeOfCopy(given: string): string {
  const file = join(existingFolder(dirname(resolve(given))), basename(resolve(given)));
  if (tryLstat(file)?.isFile() === false) throw new Failure(`${file} is not a plain file. Give --out a file's name.`);
  return file;
}

function isInGitsSight(file: string): boolean {
  const top = findRepository(dirname(file))?.top;
  return top !== undefined && !new Project(top).git.ignoreRule(file);
}

export const viewCommand = defineCommand({
  usage: 'view',
  description: 'Open a page with all that is remembered here, and how to forget it',
  example: 'view --out ~/memory.html',
  options: { out: text('only write it, to this file if you name one', '[file]'), ...PERIOD_OPTIONS },
  progress: 'Reading sessions',
  run({ context, packageFolder, options: { out, ...period } }) {
    const { project } = context;
    const copy = out ? placeOfCopy(out) : undefined;
    const page = gatherPage(context, period);
    const file = copy ?? openStore(project).folder.writable(PAGE);
    replaceFile(file, renderPage(page, packageFolder));
    if (copy && isInGitsSight(copy))
      project.warn(`git can see ${copy}, which has your conversations. Do not commit it.`);
    const opened = out === undefined && openInBrowser(file);
    const leftOut = Object.values(page.leftOut).filter(Boolean);
    const lines = [
      `Wrote ${file}`,
      copy && 'That copy is yours to delete: `forget` and `clear` do not reach it.',
      out === undefined && `${opened ? 'If no browser shows it, open' : 'Open'} ${pathToFileURL(file)}`,
      ...leftOut,
    ];
    return { data: { file, opened, leftOut }, text: lines.filter(Boolean).join('\n') };
  },
});

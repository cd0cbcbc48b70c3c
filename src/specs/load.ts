import { join } from 'node:path';
import type { Project } from '../store/project.ts';
import { listMarkdown, parseMarkdown } from '../store/project-files.ts';
import { listFolder, tryLstat } from '../system/files.ts';
import { SPEC_ROOT } from '../work/files.ts';
import { parseDocument } from './document.ts';
import { type Spec, specsOf } from './spec.ts';

export const SPECS = '.claude/specs';

const OTHER_TOOLS = ['.kiro/specs', 'openspec/changes'];
const SPEC_KIT = 'specs';

/** The folders that hold specs. In a monorepo, those of the folder that the session began in count too. */
function listRoots({ settings }: Project, folder: string): string[] {
  const bases = folder && folder !== '.' && !folder.startsWith('.claude') ? [`${folder}/`, ''] : [''];
  const named = settings.specFolders.map((path) => path.replaceAll('\\', '/').replace(/^\.\/|\/+$/g, ''));
  return [...new Set([...bases.flatMap((base) => [SPECS, ...OTHER_TOOLS].map((root) => base + root)), ...named])];
}

/** Many projects keep tests in `specs/`, so only a folder there that has Spec Kit's shape is a spec. */
function specKitFolders(project: Project): string[] {
  const top = join(project.root, SPEC_KIT);
  if (!tryLstat(top)?.isDirectory()) return [];
  const isFeature = (name: string): boolean => {
    const has = (file: string): boolean => tryLstat(join(top, name, file)) !== undefined;
    return /^\d+-/.test(name) ? ['spec.md', 'tasks.md', 'plan.md'].some(has) : has('spec.md') && has('tasks.md');
  };
  return listFolder(top)
    .sort()
    .filter(isFeature)
    .map((name) => `${SPEC_KIT}/${name}`);
}

export const listSpecFiles = (project: Project, folder: string): string[] => [
  ...new Set(
    [...listRoots(project, folder), ...specKitFolders(project)].flatMap((root) => listMarkdown(project, root)),
  ),
];

/** The folder that a spec file's name begins after, with its last slash. */
export function rootOf(project: Project, path: string): string {
  const named = listRoots(project, '').find((root) => path.startsWith(`${root}/`));
  return named ? `${named}/` : (SPEC_ROOT.exec(path)?.[0] ?? `${SPEC_KIT}/`);
}

export const specsIn = (project: Project, paths: string[]): Spec[] =>
  specsOf(parseMarkdown(project, paths, parseDocument), (path) => path.slice(rootOf(project, path).length));

export const loadSpecs = (project: Project, folder = ''): Spec[] => specsIn(project, listSpecFiles(project, folder));

import type { Project } from '../store/project.ts';
import { listMarkdown, parseMarkdown } from '../store/project-files.ts';
import { parseDocument } from './document.ts';
import { type Spec, specsOf } from './spec.ts';

export const SPECS = '.claude/specs';

/** The project's spec files. In a monorepo, those of the folder that the session began in count too. */
export function listSpecFiles(project: Project, folder: string): string[] {
  const folders = folder && folder !== '.' && !folder.startsWith('.claude') ? [`${folder}/${SPECS}`, SPECS] : [SPECS];
  return folders.flatMap((specs) => listMarkdown(project, specs));
}

export const specsIn = (project: Project, paths: string[]): Spec[] =>
  specsOf(parseMarkdown(project, paths, parseDocument));

export const loadSpecs = (project: Project, folder = ''): Spec[] => specsIn(project, listSpecFiles(project, folder));

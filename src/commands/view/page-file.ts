import type { Project } from '../../store/project.ts';
import { openStore } from '../../store/store.ts';
import type { Report } from '../define.ts';

export const PAGE = 'view.html';

const GONE = 'The page was deleted too, though an open tab still shows it. `session-continuity view` writes a new one.';

/** Runs something that may delete the page, and adds to its report that it has. */
export function tellingOfPage(project: Project, remove: () => Report): Report {
  const { folder } = openStore(project);
  const hadPage = folder.has(PAGE);
  const report = remove();
  return hadPage && !folder.has(PAGE) ? { ...report, text: `${report.text}\n${GONE}` } : report;
}

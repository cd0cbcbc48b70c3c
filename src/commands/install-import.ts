import type { Project } from '../store/project.ts';
import { count } from '../text/clip.ts';
import type { Terminal } from './define.ts';
import { hasLogsToImport, importLogs } from './import.ts';

export function adviseImport(project: Project): string[] {
  const isHere = hasLogsToImport(project);
  if (!isHere && !hasLogsToImport(project, true)) return [];
  const command = `session-continuity import${isHere ? '' : ' --all-projects'}`;
  return [`You have earlier sessions. \`${command}\` takes them in, before their host deletes them.`];
}

/** Imports the existing history if the person agrees. Returns what there is to say of it. */
export async function offerImport(project: Project, terminal: Terminal, everywhere: boolean): Promise<string[]> {
  if (!hasLogsToImport(project, everywhere)) return [];
  const question = `Import the earlier sessions of ${everywhere ? 'all your projects' : 'this project'}, so that they can be searched? They stay on this machine.`;
  if (!(await terminal.ask(question, true))) return adviseImport(project);
  const { imported } = await importLogs(project, everywhere, (done, all) =>
    terminal.showProgress(`Importing ${done} of ${all}…`),
  );
  terminal.showProgress('');
  return [`Imported ${count(imported, 'session')}. In a project, \`session-continuity view\` shows them.`];
}

import { listLearnedRules } from '../facts/learned.ts';
import { FACTS } from '../facts/log.ts';
import type { Project } from '../store/project.ts';
import { factLog, openStore } from '../store/store.ts';
import { listFolder } from '../system/files.ts';
import { count } from '../text/clip.ts';
import { clearSession, clearWorkTree } from '../work/clearing.ts';
import { namedSession } from '../work/resolve.ts';
import { defineCommand } from './define.ts';
import { excluding, flag, YES } from './options.ts';
import { tellingOfPage } from './view/page-file.ts';

/** Erases all our copies of a project's memory. Only the tombstones stay, which hold times and offsets. */
export function erase(project: Project): { sessions: number } {
  const cleared = { sessions: clearWorkTree(project, true) };
  const { folder, facts } = openStore(project);
  facts.mirror();
  if (folder.has(FACTS) && !project.isTracked(FACTS)) project.memory.remove(FACTS);
  project.own.remove('.');
  if (listFolder(project.memory.path).join() === '.gitignore' && !project.isTracked('.gitignore'))
    project.memory.remove('.');
  return cleared;
}

export const clearCommand = defineCommand({
  usage: 'clear',
  description: 'Drop session history, or with --session one session; never touches tracked files',
  example: 'clear --yes',
  options: {
    all: excluding(['session'], flag("drop the pinned decisions and the repository's rules too")),
    yes: YES,
  },
  async run({ context, terminal, options: { all = false, yes } }) {
    const { project, named } = context;
    const lasting = "pinned decisions and the repository's rules";
    const session = named === undefined ? undefined : namedSession(context, named, 'read');
    const what = session ? `session ${session.id}` : `the session history${all ? `, ${lasting}` : ''}`;
    const countLearned = (): number => listLearnedRules(factLog(project)).length;
    const learned = countLearned();
    const also = learned ? ', and the rules that were learned only there' : '';
    if (!yes) await terminal.confirm(`Drop ${what} of ${project.root}${also}?`, 'nothing was removed');
    return tellingOfPage(project, () => {
      if (session) clearSession(project, session);
      const data = { sessions: session ? 1 : clearWorkTree(project, all) };
      const lost = learned - countLearned();
      const rules = lost ? ` and ${count(lost, 'learned rule')}` : '';
      const rest = all ? `, the ${lasting}` : `; ${lasting} stay`;
      return { data, text: `Dropped ${count(data.sessions, 'session')}${rules}${rest}.` };
    });
  },
});

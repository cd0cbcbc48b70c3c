import type { BriefingInput } from '../briefing/input.ts';
import { isEnough, listWaiting } from '../learning/due.ts';
import { gatherRules } from '../learning/gather.ts';
import { Folder } from '../store/folder.ts';
import type { Project } from '../store/project.ts';
import { openStore } from '../store/store.ts';
import { tryStat } from '../system/files.ts';
import { userFolder } from '../system/user-folders.ts';
import { count } from '../text/clip.ts';
import { quote } from '../text/plain.ts';
import { DAY } from '../text/time.ts';

// What a start tells the person about rules that a model may have put there.

const TOLD = 'rules-told';
const OFFERED = 'learn-offered';
const MOST_NAMED = 5;

interface Rule {
  id: string;
  text: string;
  at: number;
}

/** The rules that no start has told the person of. Asking counts as telling. */
function takeNew<T extends Rule>(folder: Folder, rules: T[]): T[] {
  const told = new Set(rules.length ? folder.readText(TOLD)?.split('\n') : []);
  const markOf = ({ id, at }: Rule): string => `${id}@${at}`;
  const fresh = rules.filter((rule) => !told.has(markOf(rule)));
  if (fresh.length) folder.writeText(TOLD, `${rules.map(markOf).join('\n')}\n`);
  return fresh;
}

function naming(what: string, rules: Rule[]): string[] {
  if (!rules.length) return [];
  const named = rules.slice(0, MOST_NAMED).map(({ id, text }) => `[${id}] ${quote(text, 160)}`);
  const rest =
    rules.length > MOST_NAMED ? ` and ${rules.length - MOST_NAMED} more in \`session-continuity rules\`` : '';
  return [`${what}: ${rules.length > 1 ? 'the rules' : 'the rule'} ${named.join(', ')}${rest}`];
}

/** While `learn` is off, one start in a month says what it would read. */
function offerLearning(project: Project, user: Folder): string[] {
  if (project.settings.learn || Date.now() - (tryStat(user.pathOf(OFFERED))?.mtimeMs ?? 0) < 30 * DAY) return [];
  const waiting = listWaiting(project);
  if (!isEnough(waiting)) return [];
  user.writeText(OFFERED, '');
  return [
    `${count(waiting.length, 'session')} ${waiting.length > 1 ? 'wait' : 'waits'} to be read for what you keep having to say. \`/session-continuity learn\` does it now, and \`session-continuity install --learn\` from now on`,
  ];
}

export function ruleNotices(project: Project, input: BriefingInput | undefined): string[] {
  const { rules, learned } = input ?? gatherRules(project);
  const user = new Folder(userFolder());
  const forAll = takeNew(
    user,
    rules.filter(({ scope }) => scope === 'user'),
  );
  const here = takeNew(openStore(project).folder, [...rules.filter(({ byModel }) => byModel), ...learned]);
  const named = [
    ...naming('new for all your projects', forAll),
    ...naming(
      'saved by a model for this repository',
      here.filter((rule) => !('times' in rule)),
    ),
    ...naming(
      'learned from your earlier requests',
      here.filter((rule) => 'times' in rule),
    ),
  ];
  return [
    ...(named.length ? [`${named.join('; ')}. \`session-continuity forget <id>\` withdraws one`] : []),
    ...offerLearning(project, user),
  ];
}

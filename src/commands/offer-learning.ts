import { Changes } from '../install/changes.ts';
import { isOn, setSwitches } from '../install/user-settings.ts';
import { DEFAULT_SETTINGS, readSettings, userSettingsPath } from '../store/settings.ts';
import type { Terminal } from './define.ts';

const COST = 'It costs about one call of 2,000 tokens in two sessions';

/** Whether the settings say yes or no. Only a file that says neither leaves both defaults as they are. */
function hasAnswered(): boolean {
  const read = (learn: boolean): boolean =>
    readSettings([userSettingsPath()], () => undefined, { ...DEFAULT_SETTINGS, learn }).learn;
  return read(false) === read(true);
}

export const adviseLearning = (): string[] =>
  hasAnswered()
    ? []
    : [
        `\`session-continuity install --learn\` lets a small model learn what you keep having to say. ${COST}, on your quota.`,
      ];

/** Asks once: a no is written down too. */
export async function offerLearning(terminal: Terminal): Promise<string[]> {
  if (hasAnswered()) return [];
  const { curator, curatorCallsPerDay } = readSettings([userSettingsPath()], () => undefined);
  const model = Array.isArray(curator) ? "your curator's command" : "your agent's own small model";
  terminal.tell(
    `session-continuity can learn what you keep having to say, and tell every later session. In the background, ${model} then reads what you have typed, past sessions included. ${COST}, and makes at most ${curatorCallsPerDay} calls a day, on your quota.`,
  );
  const changes = new Changes();
  setSwitches(changes, ['learn'], await terminal.ask('Turn learning on?', false));
  changes.apply();
  return [isOn('learn') ? 'Learning is on.' : 'Learning stays off. `session-continuity install --learn` turns it on.'];
}

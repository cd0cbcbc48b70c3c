import { listSavedRules, markLifted } from '../facts/rules.ts';
import { inline } from '../text/plain.ts';
import type { BriefingInput } from './input.ts';
import { learnedSection } from './learned.ts';
import { decisionsSection, newestFirst } from './notes.ts';
import { listSection } from './section.ts';

const BUDGET = 1500;
const TITLE =
  '# Standing rules and decisions\nThese were saved on purpose for this project, and hold for your task too.';

/** What a subagent is told: the saved rules and pinned decisions, and then the learned rules. Nothing if there are none. */
export function renderForSubagent(input: BriefingInput): string {
  const holding = listSavedRules(input.rules, input.state).filter(({ isLifted }) => !isLifted);
  const rules = newestFirst(holding, ({ at }) => at);
  const room = BUDGET - input.measure(TITLE) - 4;
  const rulesIn = listSection(input, {
    title: 'Rules',
    lines: (limit) => rules.map(({ text }) => inline(text, limit)),
    times: rules.map(({ at }) => at),
    rest: 'rules',
  });
  // Rules come first. Decisions keep at least the room to be counted.
  const ruleText = rulesIn(room - (input.decisions.length ? 100 : 0), '');
  const parts = [ruleText, decisionsSection(input)(room - input.measure(ruleText), '')].filter(Boolean);
  const learned = markLifted(input.learned, input.state).filter(({ isLifted }) => !isLifted);
  const all = [...(parts.length ? [TITLE, ...parts] : []), learnedSection({ ...input, learned })(input.budget, '')];
  return all.filter(Boolean).join('\n\n').toWellFormed();
}

import { listSavedRules } from '../facts/rules.ts';
import { inline } from '../text/plain.ts';
import type { BriefingInput } from './input.ts';
import { listSection } from './section.ts';
import { decisionsSection } from './surroundings.ts';

const BUDGET = 1500;
const TITLE =
  '# Standing rules and decisions\nThese were saved on purpose for this project, and hold for your task too.';

/** What a subagent is told: the saved rules and pinned decisions, or nothing if there are none. */
export function renderForSubagent(input: BriefingInput): string {
  const rules = listSavedRules(input.rules, input.state).filter(({ isLifted }) => !isLifted);
  const room = BUDGET - input.measure(TITLE) - 4;
  const rulesIn = listSection(input, {
    title: 'Rules',
    share: 1,
    lines: (limit) => rules.map(({ text }) => inline(text, limit)),
    rest: 'rules',
  }).render;
  // Rules come first. Decisions keep at least the room to be counted.
  const ruleText = rulesIn(room - (input.decisions.length ? 100 : 0));
  const parts = [ruleText, decisionsSection(input).render(room - input.measure(ruleText))].filter(Boolean);
  return parts.length ? [TITLE, ...parts].join('\n\n').toWellFormed() : '';
}

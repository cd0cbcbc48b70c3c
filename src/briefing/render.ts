import { BRIEFING_TITLE } from '../session/paste.ts';
import type { Note } from '../session/records.ts';
import type { State } from '../session/state.ts';
import { clip } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { coverage } from '../text/words.ts';
import { renderDialogue } from './dialogue.ts';
import { footerOf, frameOf } from './frame.ts';
import type { BriefingInput } from './input.ts';
import { goalSection, stoppedSection } from './requests.ts';
import { type Section, shrink } from './section.ts';
import { decisionsSection, gitSection, otherSpecsSection, sessionsSection, specSection } from './surroundings.ts';
import { checksSection, choicesSection, filesSection, nextSection, rulesSection } from './work.ts';

const SHORT_BUDGET = 1490;
/** The part of the budget that lists leave to the dialogue, if it has that much to say. */
const DIALOGUE_RESERVE = 0.3;
const GAP = '\n\n';

/** Leaves out notes that the reader gets in a better form, or that the form has no place for. */
function visibleState({ state, form, afterCompaction, decisions }: BriefingInput): State {
  const isShown = ({ source, kind, text }: Note): boolean => {
    if (source !== 'summary') return true;
    // The fresh summary, which the host has not logged yet, has the current steps.
    if (kind === 'next' || kind === 'blocker') return !afterCompaction;
    if (kind === 'decision') return !decisions.some(({ decision }) => coverage(decision, text) >= 0.9);
    return form === 'full' || kind === 'goal';
  };
  return { ...state, notes: state.notes.filter(isShown) };
}

/** A topic's handoff and the pinned decisions, and nothing else of any session. */
function renderTopic(input: BriefingInput, handoff: string, footer: string): string {
  const { measure, budget } = input;
  const pinned = decisionsSection({
    ...input,
    decisions: input.decisions.filter(({ decision }) => !handoff.includes(inline(decision))),
  }).render(budget * 0.2);
  const write = (limit: number): string => [clip(handoff.trim(), limit), pinned, footer].filter(Boolean).join(GAP);
  return shrink(budget, measure, budget, write);
}

/** The briefing, never larger than the budget by the host's own measure. Pure and deterministic. */
export function renderBriefing(given: BriefingInput): string {
  const input = { ...given, state: visibleState(given) };
  const { measure, form } = input;
  const isFull = form === 'full';
  const budget = isFull ? input.budget : Math.min(input.budget, SHORT_BUDGET);
  const footer = shrink(budget * 0.6, measure, 2000, (limit) => clip(footerOf(input), limit));
  if (input.handoff) return renderTopic(input, input.handoff, footer);
  const frame =
    shrink(Math.min(budget * 0.4, budget - measure(footer) - GAP.length), measure, 2000, (limit) =>
      clip(frameOf(input), limit),
    ) || BRIEFING_TITLE;

  const none: Section = { share: 0, render: () => '' };
  // In the order in which they get room.
  const sections = {
    goal: goalSection(input),
    decisions: decisionsSection(input),
    next: nextSection(input),
    rules: rulesSection(input),
    checks: isFull ? checksSection(input) : none,
    stopped: isFull ? stoppedSection(input) : none,
    files: isFull ? filesSection(input) : none,
    spec: specSection(input),
    sessions: sessionsSection(input),
    git: gitSection(input),
    choices: isFull ? choicesSection(input) : none,
    specs: otherSpecsSection(input),
  };
  const texts = new Map<Section, string>();
  const sizeOf = (text = ''): number => (text ? measure(text) + GAP.length : 0);
  let room = budget - sizeOf(frame) - measure(footer);
  const place = (section: Section, most: number): void => {
    const had = sizeOf(texts.get(section));
    const text = section.render(Math.min(most, room + had) - GAP.length);
    if (sizeOf(text) < had) return;
    texts.set(section, text);
    room += had - sizeOf(text);
  };

  const spoken = isFull ? input.state.messages.reduce((sum, { text }) => sum + text.length, 0) : 0;
  const reserve = budget > 3000 ? Math.min(spoken, budget * DIALOGUE_RESERVE) : 0;
  for (const section of Object.values(sections))
    place(section, Math.min(Math.max(section.share * budget, 260), room - reserve));
  const dialogue = isFull ? renderDialogue(input, room, [...texts.values()].join('\n')) : { person: '', agent: '' };
  room -= sizeOf(dialogue.person) + sizeOf(dialogue.agent);
  for (const section of Object.values(sections)) if (room > 60) place(section, budget);

  const { decisions, goal, stopped, rules, next, choices, checks, files, spec, specs, git, sessions } = sections;
  const order = [
    frame,
    decisions,
    goal,
    stopped,
    rules,
    dialogue.person,
    next,
    choices,
    dialogue.agent,
    checks,
    files,
    spec,
    specs,
    git,
    sessions,
    footer,
  ];
  return order
    .map((part) => (typeof part === 'string' ? part : texts.get(part)))
    .filter(Boolean)
    .join(GAP)
    .toWellFormed();
}

import { itemKey } from '../facts/ids.ts';
import { repeatsRule } from '../facts/rules.ts';
import type { Note } from '../journal/records.ts';
import type { Ranked } from '../selection/choose.ts';
import type { Quote } from '../selection/quote.ts';
import { clip } from '../text/clip.ts';
import { inline } from '../text/plain.ts';
import { noteObsolete } from '../work/notes.ts';
import { BRIEFING_TITLE } from '../work/paste.ts';
import type { State } from '../work/state.ts';
import { checksSection, failingSection } from './checks.ts';
import { isCurated, withoutObsoleteNotes } from './curator/curation.ts';
import type { Dialogue } from './dialogue.ts';
import { renderDialogue } from './dialogue.ts';
import { filesSection } from './files.ts';
import { footerOf, frameOf } from './frame.ts';
import { summaryCoverage } from './host-summary.ts';
import type { BriefingInput } from './input.ts';
import { choicesSection, lastingRulesSection, nextSection, rulesSection } from './notes.ts';
import { otherWorkSection } from './other-work.ts';
import { picksSection } from './picks.ts';
import { goalSection, SMALL_BUDGET } from './requests.ts';
import { type Section, shrink } from './section.ts';
import { leftToDoSection, stoppedSection } from './stopped.ts';
import { decisionsSection, gitSection, otherSpecsSection, sessionsSection, specSection } from './surroundings.ts';

const SHORT_BUDGET = 1490;
/** The part of the budget that lists leave to the dialogue, if it has that much to say. */
const DIALOGUE_RESERVE = 0.3;
const SEPARATOR = '\n\n';

/** The state with the fresh summary's verdicts applied, and without notes that the reader has or the form has no place for. */
function visibleState({ state: stored, form, afterCompaction, summary, decisions, rules, now }: BriefingInput): State {
  const state = { ...withoutObsoleteNotes(stored), tasks: stored.tasks.map((task) => ({ ...task })) };
  if (summary) noteObsolete(state, summary.block, now);
  const inSummary = summaryCoverage(summary);
  const isShown = ({ source, kind, text }: Note): boolean => {
    if (source !== 'summary') return true;
    // The fresh summary, which the host has not logged yet, has the current steps.
    if (kind === 'next' || kind === 'blocker') return !afterCompaction;
    if (kind === 'decision' && decisions.some(({ decision }) => itemKey(decision) === itemKey(text))) return false;
    // Rules and decisions are always given, so that the next summariser has their ids.
    if (kind !== 'rule' && kind !== 'decision' && inSummary(text) === 1) return false;
    return form === 'full' || kind === 'goal';
  };
  return { ...state, notes: state.notes.filter((note) => isShown(note) && !repeatsRule(note, rules)) };
}

/** A topic's handoff with the lasting rules and pinned decisions, and nothing else of any session. */
function renderTopic(input: BriefingInput, handoff: string, footer: string): string {
  const { measure, budget } = input;
  const pinned = decisionsSection({
    ...input,
    decisions: input.decisions.filter(({ decision }) => !handoff.includes(inline(decision))),
  }).render(budget * 0.2);
  const rules = lastingRulesSection(input).render(budget * 0.25);
  const write = (limit: number): string =>
    [rules, clip(handoff.trim(), limit), pinned, footer].filter(Boolean).join(SEPARATOR);
  return shrink(budget, measure, budget, write);
}

export const renderBriefing = (input: BriefingInput): string => composeBriefing(input).text;

/** The briefing, never larger than the budget by the host's own measure. Pure and deterministic. */
export function composeBriefing(given: BriefingInput): { text: string; ranked: Ranked<Quote>[] } {
  const input = { ...given, state: visibleState(given) };
  const { measure, form } = input;
  const isFull = form === 'full';
  const budget = isFull ? input.budget : Math.min(input.budget, SHORT_BUDGET);
  const footer = shrink(budget * 0.6, measure, 2000, (limit) => clip(footerOf(input), limit));
  if (input.handoff) return { text: renderTopic(input, input.handoff, footer), ranked: [] };
  const frame =
    shrink(Math.min(budget * 0.4, budget - measure(footer) - SEPARATOR.length), measure, 2000, (limit) =>
      clip(frameOf(input), limit),
    ) || BRIEFING_TITLE;

  const none: Section = { share: 0, render: () => '' };
  let dialogue: Dialogue = { trail: [], earlier: '', ranked: [] };
  // In the order in which they get room.
  const sections = {
    lasting: lastingRulesSection(input),
    goal: goalSection(input),
    decisions: decisionsSection(input),
    next: nextSection(input),
    rules: rulesSection(input),
    failing: isFull ? failingSection(input) : none,
    stopped: isFull ? stoppedSection(input, () => dialogue.trail) : leftToDoSection(input),
    otherWork: otherWorkSection(input),
    checks: isFull ? checksSection(input) : none,
    files: isFull ? filesSection(input) : none,
    spec: specSection(input),
    sessions: sessionsSection(input),
    git: gitSection(input, () => dialogue.earlier),
    choices: isFull ? choicesSection(input) : none,
    specs: otherSpecsSection(input),
    picks: isFull ? picksSection(input, () => alwaysShown()) : none,
  };
  const texts = new Map<Section, string>();
  const alwaysShown = (): string => [sections.goal, sections.stopped].map((section) => texts.get(section)).join('\n');
  const sizeOf = (text = ''): number => (text ? measure(text) + SEPARATOR.length : 0);
  let room = budget - sizeOf(frame) - measure(footer);
  const place = (section: Section, most: number): void => {
    const had = sizeOf(texts.get(section));
    const text = section.render(Math.min(most, room + had) - SEPARATOR.length);
    if (sizeOf(text) < had) return;
    texts.set(section, text);
    room += had - sizeOf(text);
  };

  const spoken = isFull
    ? input.state.messages
        .filter((message) => !isCurated(input.state, message))
        .reduce((sum, { text }) => sum + text.length, 0)
    : 0;
  const reserve = budget > SMALL_BUDGET ? Math.min(spoken, budget * DIALOGUE_RESERVE) : 0;
  for (const section of Object.values(sections))
    place(section, Math.min(Math.max(section.share * budget, 260), room - reserve));
  if (isFull) dialogue = renderDialogue(input, room, [...texts.values()].join('\n'));
  room -= sizeOf(dialogue.earlier);
  // These two depend on the dialogue: one holds its trail, and the other leaves out the commits that it names.
  for (const section of [sections.git, sections.stopped]) {
    room += sizeOf(texts.get(section));
    texts.delete(section);
    place(section, budget);
  }
  for (const section of Object.values(sections)) if (room > 60) place(section, budget);

  const { decisions, goal, stopped, rules, next, choices, failing, checks, files, spec, specs, git, sessions } =
    sections;
  const open = [goal, stopped, next, failing, checks];
  const order = [
    frame,
    sections.lasting,
    decisions,
    rules,
    ...open,
    sections.picks,
    choices,
    dialogue.earlier,
    files,
    spec,
    specs,
    git,
    sections.otherWork,
    sessions,
    footer,
  ];
  const parts = order.map((part) => (typeof part === 'string' ? part : texts.get(part)));
  return { text: parts.filter(Boolean).join(SEPARATOR).toWellFormed(), ranked: dialogue.ranked };
}

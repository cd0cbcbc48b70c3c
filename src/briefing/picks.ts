import { clip } from '../text/clip.ts';
import { excerpt } from '../text/excerpt.ts';
import { quote } from '../text/plain.ts';
import { joinSentences } from '../text/sentences.ts';
import type { CuratorPick, PickKind } from './curator/curation.ts';
import { PICK_KINDS, type PickedQuote } from './curator/curation.ts';
import type { BriefingInput } from './input.ts';
import { occasionOf, turnOf } from './labels.ts';
import type { Section } from './section.ts';
import { listSection } from './section.ts';

const LABELS: Record<PickKind, string> = {
  rule: 'Rule',
  goal: 'Goal',
  request: 'Asked for',
  next: 'Next',
  state: 'State',
  decision: 'Decision',
  'dead-end': 'Dead end',
  finding: 'Finding',
  done: 'Done',
};
const SPEAKERS = {
  person: 'the person',
  agent: 'the agent',
  subagent: 'a subagent',
  paste: "pasted, not the person's words",
  plan: 'the approved plan',
  log: 'the log',
};

function quoteLabel(picked: PickedQuote, id: string, limit: number): string {
  const { who, text, at, turn, session, via, about } = picked;
  const when = turnOf({ at, turn, from: session === id ? undefined : session });
  const occasion = who === 'person' ? occasionOf({ via, about: about && clip(about, limit / 3) }) : '';
  return `${SPEAKERS[who]} (${when}${occasion}): ${quote(excerpt(joinSentences(text.split('\n')), limit, 0))}`;
}

/** A pick's quotes, each with its speaker and turn. `id` is the session that the turns are counted in. */
export const pickedText = ({ quotes }: CuratorPick, id: string, limit: number): string =>
  quotes.map((picked) => quoteLabel(picked, id, limit)).join(' → ');

/** The picks that the conversation does not have anyway. */
export const picksSection =
  (input: BriefingInput): Section =>
  (room, told) => {
    const { curation, id } = input.state;
    const isTold = ({ text }: PickedQuote): boolean =>
      text.split('\n').every((part) => part === '…' || told.includes(part));
    const picks = curation?.picks.filter(({ quotes }) => !quotes.every(isTold)) ?? [];
    const lines = (limit: number): string[] =>
      PICK_KINDS.flatMap((kind) =>
        picks
          .filter((pick) => pick.kind === kind)
          .map((pick) => `${LABELS[kind]} — ${pickedText(pick, id, limit * 2)}`),
      );
    const title = 'Quotes that a model chose from older turns, which later ones may override';
    return listSection(input, { title, lines, rest: 'recall <words>' })(room, told);
  };

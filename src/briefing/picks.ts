import { clip } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import { joinSentences } from '../text/sentences.ts';
import type { CuratorPick, PickKind } from './curator/curation.ts';
import { isCurated, PICK_KINDS, type PickedQuote } from './curator/curation.ts';
import type { BriefingInput } from './input.ts';
import { occasionOf, turnOf } from './labels.ts';
import type { Section } from './section.ts';
import { listSection } from './section.ts';

const SHARE = 0.7;
/** Past the greater of these lengths, long quotes are shortened, and then the last kinds go. Models tend to pick generously. */
const LONGEST = { inAll: 5400, perPick: 200 };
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
/** How the record names an edit. The briefing lists the files anyway. */
export const EDIT_LINE = 'last edit of';
const SPEAKERS = {
  person: 'the person',
  agent: 'the agent',
  subagent: 'a subagent',
  paste: "pasted, not the person's words",
  plan: 'the approved plan',
  log: 'the log',
};

/** As many of a quote's sentences as fit. */
function wholeSentencesOf(text: string, limit: number): string {
  const sentences = text.split('\n');
  const fitting = sentences.filter((_, i) => !i || sentences.slice(0, i + 1).join(' ').length <= limit);
  while (fitting.length > 1 && fitting.length < sentences.length && /[:：…]$/.test(fitting.at(-1) ?? '')) fitting.pop();
  return joinSentences(fitting) + (fitting.length < sentences.length ? ' …' : '');
}

function quoteLabel(picked: PickedQuote, id: string, limit: number): string {
  const { who, text, at, turn, session, via, about } = picked;
  const when = turnOf({ at, turn, from: session === id ? undefined : session });
  const occasion = who === 'person' ? occasionOf({ via, about: about && clip(about, limit / 3) }) : '';
  return `${SPEAKERS[who]} (${when}${occasion}): ${who === 'log' ? inline(text, limit) : quote(wholeSentencesOf(text, limit))}`;
}

/** A pick's quotes, each with its speaker and turn. `id` is the session that the turns are counted in. */
export const pickedText = ({ quotes }: CuratorPick, id: string, limit: number): string =>
  quotes.map((picked) => quoteLabel(picked, id, limit)).join(' → ');

/** `shown` gives what the briefing says in any case, which needs no second quote. */
export function picksSection(input: BriefingInput, shown: () => string): Section {
  const { state } = input;
  const isBehind = state.messages.some((message) => !message.from && !isCurated(state, message));
  const lines = (limit: number): string[] => {
    const known = shown();
    const isKnown = ({ text }: PickedQuote): boolean => text.split('\n').every((part) => known.includes(inline(part)));
    const picks = (state.curation?.picks ?? [])
      .filter(({ kind, quotes }) => kind === 'rule' || !quotes.every(isKnown))
      .map(({ kind, quotes }) => ({
        kind,
        quotes: quotes.filter(
          (picked) => kind === 'dead-end' || kind === 'rule' || !(isKnown(picked) || picked.text.startsWith(EDIT_LINE)),
        ),
      }))
      .filter(({ quotes }) => quotes.length);
    return PICK_KINDS.flatMap((kind) =>
      picks
        .filter((pick) => pick.kind === kind)
        .map((pick) => `${LABELS[kind]} — ${pickedText(pick, state.id, limit * 2)}`),
    );
  };
  const section = listSection(input, {
    title: `Quotes that a model chose${isBehind ? ', before the latest turns' : ''}`,
    share: SHARE,
    lines,
    rest: 'recall <words>',
  });
  return {
    share: SHARE,
    render: (room) =>
      section.render(Math.min(room, Math.max(LONGEST.inAll, LONGEST.perPick * (state.curation?.picks.length ?? 0)))),
  };
}

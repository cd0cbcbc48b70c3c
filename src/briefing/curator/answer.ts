import type { CuratorPick, PickKind } from './curation.ts';
import { type Curation, PICK_KINDS, type PickedQuote } from './curation.ts';
import type { RecordLine } from './lines.ts';
import type { CuratorRequest } from './request.ts';

const MOST_IN_ITEM = 14;
const MOST_IN_ANSWER = 120;
const MOST_PICKS = 70;

const KEYS = [...PICK_KINDS, 'obsolete'] as const;
// Only the numbers that follow a key at once count, so those in a sentence such as "next: run 3 tests" do not.
const KEYED = /^[\s*_`"'{,>#-]*([a-z][a-z _-]{1,12}?)s?[*_`"']*\s*[:：=][*_`]*([\d\s,;[\]"'–-]*)/i;

interface AnswerLine {
  key: (typeof KEYS)[number];
  numbers: number[];
}

function parseAnswer(answer: string): AnswerLine[] {
  // A model that thinks aloud may try out answers there, and one that writes JSON may put it all on a line.
  const lines = answer.replace(/<think(?:ing)?>[\s\S]*?<\/think(?:ing)?>/gi, '').split(/\n|(?<=\]),\s*(?=")/);
  return lines.flatMap((line) => {
    const [, word = '', list = ''] = KEYED.exec(line.slice(0, 500)) ?? [];
    const key = KEYS.find(
      (known) =>
        known ===
        word
          .toLowerCase()
          .replace(/[ _]/, '-')
          .replace(/-step$/, ''),
    );
    const numbers = [...list.matchAll(/(\d+)(?:\]?\s?[–-]\s?\[?(\d+))?/g)].flatMap(([, first, last = first]) =>
      Array.from({ length: Math.min(Number(last) - Number(first) + 1, MOST_IN_ANSWER) }, (_, i) => Number(first) + i),
    );
    return key ? [{ key, numbers: [...new Set(numbers)].sort((a, b) => a - b) }] : [];
  });
}

/** One quote for each message, with a line break between sentences and "…" wherever some are left out. */
function joinLines(lines: RecordLine[]): PickedQuote[] {
  const quotes: PickedQuote[] = [];
  for (const [i, { quote, index }] of lines.entries()) {
    const [previous, last] = [lines[i - 1], quotes.at(-1)];
    const isSameText =
      previous && index > previous.index && previous.quote.who === quote.who && previous.quote.at === quote.at;
    if (last && isSameText) last.text += `\n${index > previous.index + 1 ? '…\n' : ''}${quote.text}`;
    else quotes.push({ ...quote });
  }
  return quotes;
}

/** Only the person makes a rule. The agent's words under that key are kept as a finding. */
function toPicks(kind: PickKind, quotes: PickedQuote[]): CuratorPick[] {
  const by = (...speakers: string[]): PickedQuote[] => quotes.filter(({ who }) => speakers.includes(who));
  const picks: CuratorPick[] =
    kind === 'rule'
      ? [
          { kind, quotes: by('person') },
          { kind: 'finding', quotes: by('agent', 'subagent', 'plan') },
        ]
      : [{ kind, quotes }];
  return picks.filter((pick) => pick.quotes.length);
}

const keyOf = ({ quotes }: CuratorPick): string => quotes.map(({ text }) => text).join('\n');

/** The curation after this answer, or nothing if it points at nothing. No word of the answer gets into it. */
export function applyAnswer(
  earlier: Curation | undefined,
  request: CuratorRequest,
  answer: string,
): Curation | undefined {
  const fresh: CuratorPick[] = [];
  const gone = new Set<CuratorPick>();
  const obsolete = [...(earlier?.obsolete ?? [])];
  let room = MOST_IN_ANSWER;
  for (const { key, numbers } of parseAnswer(answer)) {
    const named = numbers.flatMap((number) => request.numbered[number - 1] ?? []);
    const picks = named.flatMap((each) => ('pick' in each ? [each.pick] : []));
    const lines = named
      .flatMap((each) => ('line' in each ? [each.line] : []))
      .slice(0, Math.max(0, Math.min(room, MOST_IN_ITEM)));
    if (key === 'obsolete')
      obsolete.push(...named.flatMap((each) => ('note' in each ? [`${each.note.id}@${each.note.at}`] : [])));
    else {
      room -= lines.length;
      fresh.push(...toPicks(key, [...picks.flatMap(({ quotes }) => quotes), ...joinLines(lines)]));
    }
    for (const pick of picks) gone.add(pick);
  }
  const withdraws = earlier && (gone.size > 0 || obsolete.length > (earlier.obsolete?.length ?? 0));
  if (!fresh.length && !withdraws) return undefined;
  const standing = earlier?.picks.filter((pick) => !gone.has(pick)) ?? [];
  const all = [...standing, ...fresh].filter(
    (pick, i, picks) => picks.findIndex((other) => keyOf(other) === keyOf(pick)) === i,
  );
  // Past the limit, the oldest picks of the last kinds go first.
  const dropped = all
    .toSorted((a, b) => PICK_KINDS.indexOf(b.kind) - PICK_KINDS.indexOf(a.kind))
    .slice(0, Math.max(0, all.length - MOST_PICKS));
  return { picks: all.filter((pick) => !dropped.includes(pick)), until: request.until, obsolete: obsolete.slice(-200) };
}

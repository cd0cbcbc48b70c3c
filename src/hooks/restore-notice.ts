import type { BriefingInput } from '../briefing/input.ts';
import { isMerged } from '../briefing/standing.ts';
import { count } from '../text/clip.ts';
import { inline, quote, slug } from '../text/plain.ts';
import { ago } from '../text/time.ts';
import { sessionTitle } from '../work/requests.ts';
import { listNextSteps } from '../work/state.ts';

const counted = (n: number, noun: string): string[] => (n ? [count(n, noun)] : []);

function describeSurroundings({
  rules,
  learned,
  specs,
  decisions,
  otherWork,
  moreWork,
}: BriefingInput): string | undefined {
  const found = [
    ...counted(rules.length + learned.length, 'rule'),
    ...counted(specs.length, 'active spec'),
    ...counted(decisions.length, 'pinned decision'),
  ].join(' and ');
  const open = otherWork.length + moreWork;
  if (open) return `listed ${count(open, 'open piece')} of work${found && `; restored ${found}`}`;
  return found ? `no earlier session; restored ${found}` : undefined;
}

/** What the person is told at a start: which work was restored, and what is next. */
export function describeRestore(input: BriefingInput): string | undefined {
  const { state, status: how, form, now, name = '', git } = input;
  // After a compaction the person knows which work it is.
  if (input.afterCompaction) return undefined;
  if (!how) return describeSurroundings(input);
  const title = sessionTitle(state);
  const words = slug(title.slice(0, 200)).split('-');
  // A name that was made from the title says nothing more than it.
  const isNamed = name !== '' && (name === state.branch || !name.split('-').every((word) => words.includes(word)));
  const standing = git?.isItsBranch ? git.standing : git?.left?.standing;
  const facts = [
    ago(state.lastAt, now),
    ...(state.pulled ? [`from machine ${inline(state.pulled.machine)}`] : []),
    ...(how === 'crashed' ? ['after a crash'] : []),
    ...(isMerged(standing) ? [`${standing.ahead ? 'partly ' : ''}merged`] : []),
    ...counted(state.failures.length, 'failing command'),
    ...(form === 'short' ? ['in short'] : []),
  ];
  const next = listNextSteps(state)[0] ?? input.leftToDo;
  return `restored ${isNamed ? `${name}, ` : ''}${quote(title, isNamed ? 40 : 50)} (${facts.join(', ')})${next ? `; next: ${quote(next, 70)}` : ''}`;
}

import { briefing } from './briefing.ts';
import { itemRow, specCard, workCard } from './cards.ts';
import { sessionRow } from './conversation.ts';
import { type Child, h, longList } from './dom.ts';
import { type Found, isFiltering } from './filter.ts';
import { spans } from './prose.ts';
import { data } from './store.ts';

interface Section {
  key: keyof Found;
  title: string;
  about: string;
  /** How to get a first one. */
  empty: string;
  leftOut?: string;
  draw(found: Found, most?: number): HTMLElement;
}

export const SECTIONS: Section[] = [
  {
    key: 'rules',
    title: 'Rules',
    about: 'Every briefing opens with these. If one is wrong, copy its command and run it in a terminal.',
    empty: "No rule yet. `session-continuity remember '…'` saves one.",
    draw: ({ rules }, most) => longList('card rows', rules.slice(0, most), (rule) => itemRow(rule)),
  },
  {
    key: 'decisions',
    title: 'Decisions',
    about: 'What was chosen and why, so that no agent opens the question again.',
    empty: "No decision yet. `session-continuity decide '…' --why '…'` pins one.",
    draw: ({ decisions }, most) => longList('card rows', decisions.slice(0, most), (decision) => itemRow(decision)),
  },
  {
    key: 'work',
    title: 'Work',
    about: 'Sessions that continue one another are one piece of work. The open ones come first.',
    empty: 'No work yet. It appears when a session edits a file or saves a note.',
    leftOut: data.leftOut.work,
    draw: ({ work }, most) => longList('stack', work.slice(0, most), (piece) => workCard(piece)),
  },
  {
    key: 'specs',
    title: 'Specs',
    about: "Plans that lie in the repository's own files. To change one, edit its file.",
    empty: 'No spec yet. `session-continuity spec new <name>` starts one.',
    draw: ({ specs }, most) => longList('stack', specs.slice(0, most), (spec) => specCard(spec)),
  },
  {
    key: 'sessions',
    title: 'Sessions',
    about: 'Each conversation as it is stored, with secrets masked. The latest come first.',
    empty: 'No session yet. `session-continuity import` takes in the ones from before you installed.',
    leftOut: data.leftOut.sessions,
    draw: ({ sessions }, most) => longList('card rows', sessions.slice(0, most), sessionRow),
  },
];

const heading = (title: string, about: string): Child => [h('h1', '', title), h('p', 'about', about)];
const notice = (text: string | undefined): Child => text && h('p', 'notice', h('span', '', spans(text)));
const nothing = (text: string): HTMLElement => h('p', 'empty', spans(text));

export function sectionView({ key, title, about, empty, leftOut, draw }: Section, found: Found): Child {
  const list = found[key].length ? draw(found) : nothing(data[key].length ? 'Nothing here matches.' : empty);
  return [heading(title, about), notice(leftOut), list];
}

/** The start of a section's list, with a link to the section if that has more. */
function group({ key, title }: Pick<Section, 'key' | 'title'>, found: Found, shown: number, body: Child): Child {
  const total = found[key].length;
  const more = total > shown && h('a', { href: `#${key}` }, `See all ${total.toLocaleString()}`);
  return shown > 0 && total > 0 && h('section', 'group', h('h2', '', title, more), body);
}

const IN_RESULTS = 5;

function results(found: Found): Child {
  const groups = SECTIONS.map((section) => group(section, found, IN_RESULTS, section.draw(found, IN_RESULTS)));
  return [
    heading('Matches', 'An item or a message matches if it has all the words.'),
    notice(data.leftOut.sessions),
    groups.some(Boolean) ? groups : nothing('Nothing matches. `session-continuity recall` also finds near matches.'),
  ];
}

export function overview(found: Found): Child {
  if (isFiltering()) return results(found);
  const rules = found.rules.slice(0, 6).map((rule) => itemRow(rule));
  const open = found.work.filter(({ isOpen }) => isOpen).slice(0, 4);
  const active = found.specs.filter(({ complete }) => complete).slice(0, 3);
  const [work, specs] = [open.map((piece) => workCard(piece, true)), active.map((spec) => specCard(spec, true))];
  const beside = [
    group({ key: 'rules', title: 'Rules' }, found, rules.length, h('div', 'card rows', rules)),
    group({ key: 'work', title: 'Open work' }, found, work.length, h('div', 'stack', work)),
    group({ key: 'specs', title: 'Specs' }, found, specs.length, h('div', 'stack', specs)),
  ];
  return [
    heading(
      'What the next agent will read',
      "In full after a compaction, after a crash and on the work's own branch. Other starts get it shortened.",
    ),
    h('div', 'overview', briefing(), beside.some(Boolean) && h('aside', '', beside)),
  ];
}

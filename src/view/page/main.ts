import { conversation, findSession } from './conversation.ts';
import { fill, h } from './dom.ts';
import { findAll, isFiltering, setFilter } from './filter.ts';
import { announcer, count, minute } from './parts.ts';
import { overview, SECTIONS, sectionView } from './sections.ts';
import { data } from './store.ts';

// The page's frame, its keys, and which view its address names. This folder runs in the browser.

const MOST_SUGGESTED_FILES = 1000;

const input = (label: string, key: string): [HTMLInputElement, HTMLElement] => {
  const field = h('input', {
    type: 'search',
    placeholder: label,
    ariaLabel: label,
    ariaKeyShortcuts: key,
    spellcheck: false,
  });
  return [field, h('label', '', field, h('kbd', { ariaHidden: 'true' }, key))];
};
const [query, queryBox] = input('Search', '/');
const [file, fileBox] = input('Filter by file', 'f');
const paths = [...new Set(data.sessions.flatMap(({ files }) => files))].slice(0, MOST_SUGGESTED_FILES);
file.setAttribute('list', 'files');

const main = h('main', { tabIndex: -1 });
const tabs = [{ key: 'briefing', title: 'Briefing' } as const, ...SECTIONS].map(({ key, title }, i) => {
  const [name, size] = [h('span', '', title), h('span', 'size')];
  return { key, name, size, link: h('a', { href: `#${key}`, ariaKeyShortcuts: String(i + 1) }, name, size) };
});

function draw(): void {
  setFilter(query.value, file.value);
  const found = findAll();
  const [key, id = ''] = location.hash.slice(1).split('/');
  const [section, session] = [SECTIONS.find((each) => each.key === key), findSession(id)];
  for (const tab of tabs) {
    tab.link.ariaCurrent = tab.key === (section?.key ?? 'briefing') ? 'page' : null;
    if (tab.key === 'briefing') tab.name.textContent = isFiltering() ? 'Matches' : 'Briefing';
    else tab.size.textContent = found[tab.key].length.toLocaleString();
  }
  announcer.textContent = isFiltering() ? `Found ${count(Object.values(found).flat().length, 'item')}` : '';
  fill(main, session ? conversation(session) : section ? sectionView(section, found) : overview(found));
  scrollTo(0, 0);
}

function switchTheme(): void {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = isDark ? 'light' : 'dark';
}

/** Moves the focus to the next or the previous item. */
function step(by: 1 | -1): void {
  const items = [...main.querySelectorAll<HTMLElement>('.item, .work, .spec, .turn')].filter((item) =>
    item.checkVisibility(),
  );
  const at = items.findLastIndex((item) => item.contains(document.activeElement));
  const next = items[Math.max(0, at + by)];
  if (next && next.tabIndex < 0) next.tabIndex = -1;
  next?.focus();
}

const KEYS: Record<string, () => void> = {
  '/': () => query.select(),
  f: () => file.select(),
  j: () => step(1),
  k: () => step(-1),
  t: switchTheme,
  ...Object.fromEntries(tabs.map(({ link }, i) => [i + 1, () => link.click()])),
};

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const isTyping = event.target instanceof HTMLInputElement;
  if (event.key === 'Escape' && isFiltering()) {
    [query.value, file.value] = ['', ''];
    draw();
  }
  const action = ['Escape', ...(isTyping ? ['Enter'] : [])].includes(event.key)
    ? () => main.focus({ preventScroll: true })
    : !isTyping && KEYS[event.key];
  if (!action) return;
  event.preventDefault();
  action();
}

const hint = (keys: string[], does: string): HTMLElement =>
  h(
    'span',
    '',
    keys.map((key) => h('kbd', '', key)),
    does,
  );

document.title = `${data.project} · session-continuity`;
document.body.append(
  h(
    'header',
    'side',
    h('div', 'brand', h('strong', '', data.project), h('span', '', 'session-continuity')),
    h(
      'nav',
      { ariaLabel: 'Sections' },
      tabs.map(({ link }) => link),
    ),
    h(
      'footer',
      '',
      h(
        'div',
        'keys',
        hint(['1–6'], 'sections'),
        hint(['j', 'k'], 'next, previous'),
        hint(['Esc'], 'clear the search'),
      ),
      h(
        'p',
        '',
        `Written ${minute(data.writtenAt)}. Forgetting deletes the page, but no copy; `,
        h('code', '', 'view'),
        ' writes a new one.',
      ),
    ),
  ),
  h(
    'div',
    'content',
    h(
      'div',
      { className: 'bar', role: 'search' },
      queryBox,
      fileBox,
      h(
        'datalist',
        { id: 'files' },
        paths.map((value) => h('option', { value })),
      ),
      h('button', {
        className: 'theme',
        ariaLabel: 'Switch between dark and light',
        title: 'Dark or light (t)',
        onclick: switchTheme,
      }),
    ),
    main,
  ),
  announcer,
);
addEventListener('input', draw);
addEventListener('keydown', onKey);
addEventListener('hashchange', () => {
  draw();
  main.focus({ preventScroll: true });
});
draw();

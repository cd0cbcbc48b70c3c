import type { PageItem, PageSpec, PageWork } from '../data.ts';
import { sessionLink } from './conversation.ts';
import { type Child, folded, h } from './dom.ts';
import { hasAnyWord, isFiltering, marked } from './filter.ts';
import { badge, command, count, day, facts, fileList } from './parts.ts';
import { spans } from './prose.ts';

const field = (label: string, value: Child, tone = ''): HTMLElement =>
  h('div', `field ${tone}`, h('span', 'label', label), h('span', '', value));

const quotation = (words: string): HTMLElement => h('blockquote', '', marked(words));

export function itemRow(item: PageItem, withKind = false): HTMLElement {
  const { kind, text, source, at, quotes = [], why, rejected = [], caveat, forget } = item;
  const [origin = '', ...rest] = source;
  return h(
    'article',
    'item',
    h('p', 'text', withKind && h('span', 'label', `${kind} `), spans(text)),
    quotes.slice(0, 1).map(quotation),
    quotes.length > 1 &&
      folded(count(quotes.length - 1, 'more quote'), () => quotes.slice(1).map(quotation), quotes.some(hasAnyWord)),
    why && field('Why', spans(why)),
    rejected.length > 0 && field('Rejected', spans(rejected.join('; '))),
    facts(badge(origin, quotes.length ? 'accent' : ''), ...rest, day(at)),
    caveat && h('p', 'hint', caveat),
    command('Forget', forget),
  );
}

function workDetails({ notes, files, sessions, resume, close }: PageWork): Child {
  return [
    notes.length > 0 &&
      folded(count(notes.length, 'note'), () => notes.map((note) => itemRow(note, true)), isFiltering()),
    fileList(files),
    folded(count(sessions.length, 'session'), () => sessions.map(sessionLink)),
    h('div', 'commands', command('Resume', resume), close && command('Close', close)),
  ];
}

export function workCard(work: PageWork, isBrief = false): HTMLElement {
  const { name, goal, isOpen, branch, standing, pullRequests, stopped, lastAt, next, failing } = work;
  const otherBranch = branch !== name && branch;
  return h(
    'article',
    'card work',
    h(
      'header',
      '',
      h('h3', '', marked(name)),
      facts(day(lastAt)),
      badge(isOpen ? 'open' : 'finished', isOpen ? 'good' : ''),
    ),
    h('p', 'text', spans(goal)),
    (otherBranch || standing) &&
      field('Branch', [otherBranch && [h('code', '', marked(otherBranch)), ' '], marked(standing ?? '')]),
    pullRequests.map((request) => field('Opened', marked(request))),
    stopped && !(isBrief && next) && field('Stopped', spans(stopped)),
    next && field('Next', spans(next)),
    failing.map((line) => field('Failing', h('code', '', marked(line)), 'bad')),
    !isBrief && workDetails(work),
  );
}

export function specCard({ title, path, status, steps, complete }: PageSpec, isBrief = false): HTMLElement {
  const finished = steps.filter(({ done }) => done).length;
  const next = steps.find(({ done }) => !done)?.text;
  const stepList = (): Child =>
    steps.map(({ text, done }) =>
      h(
        'p',
        done ? 'step done' : 'step',
        h('span', { ariaLabel: done ? 'done' : 'open', role: 'img' }, done ? '✓' : '○'),
        h('span', '', spans(text)),
      ),
    );
  return h(
    'article',
    'card spec',
    h('header', '', h('h3', '', marked(title)), status && badge(status, complete ? 'accent' : '')),
    steps.length > 0 && h('progress', { max: steps.length, value: finished, ariaLabel: 'Steps done' }),
    facts(steps.length > 0 && `${finished} of ${count(steps.length, 'step')}`, h('code', '', marked(path))),
    complete && next && field('Next', spans(next)),
    !isBrief && [
      steps.length > 0 &&
        folded(
          'Steps',
          stepList,
          steps.some(({ text }) => hasAnyWord(text)),
        ),
      complete && command('Complete', complete),
    ],
  );
}

import type { PageAct, PageSession, PageTurn } from '../data.ts';
import { type Child, fill, folded, h, longList } from './dom.ts';
import { actHasWords, excerpt, hasAnyWord, isFiltering, isWantedFile, marked, turnPasses } from './filter.ts';
import { badge, command, count, facts, fileList, minute } from './parts.ts';
import { prose } from './prose.ts';
import { data } from './store.ts';

export const findSession = (id: string): PageSession | undefined => data.sessions.find((each) => each.id === id);

const addressOf = (id: string): string => `#sessions/${id}`;

const forgetSession = (id: string): HTMLElement => command('Forget', `session-continuity clear --session ${id}`);

export function sessionLink(id: string): HTMLElement {
  const session = findSession(id);
  const name = session ? h('a', { href: addressOf(id) }, `${minute(session.lastAt)}, ${session.host}`) : id;
  return h('div', 'commands', name, forgetSession(id));
}

const sessionFacts = ({ host, state, branch, lastAt, turnCount }: PageSession): HTMLElement =>
  facts(
    badge(host),
    (state === 'running' || state === 'crashed') && badge(state, state === 'running' ? 'good' : 'bad'),
    minute(lastAt),
    count(turnCount, 'turn'),
    branch && h('code', '', marked(branch)),
  );

const isHit = (act: PageAct): boolean =>
  (hasAnyWord(`${act.text} ${act.failure ?? ''}`) && actHasWords(act)) ||
  (act.kind === 'edit' && isWantedFile(act.text));

export function sessionRow(session: PageSession): HTMLElement {
  const { id, title, files, turns } = session;
  const hit = isFiltering() ? turns.find(turnPasses)?.acts.find(isHit) : undefined;
  const wanted = files.filter(isWantedFile);
  return h(
    'a',
    { className: 'item session', href: addressOf(id) },
    h('p', 'text', marked(title)),
    hit && hit.kind !== 'edit' && h('p', 'excerpt', marked(excerpt(`${hit.text} ${hit.failure ?? ''}`))),
    wanted.length > 0 && h('p', 'excerpt', `Edited ${wanted.join(', ')}`),
    sessionFacts(session),
  );
}

function actView({ kind, label, text, failure, id }: PageAct, session: PageSession): HTMLElement {
  const forget = id && command('Forget', `session-continuity forget ${id} --session ${session.id}`);
  if (kind === 'note') return h('p', 'hint', text);
  if (kind === 'command' || kind === 'edit')
    return h(
      'div',
      'act tool',
      h('span', 'label', failure === undefined ? (kind === 'edit' ? 'Edited' : 'Ran') : badge('failed', 'bad')),
      h('div', '', h('code', '', marked(text)), failure && h('pre', '', marked(failure)), forget),
    );
  return h(
    'div',
    `act ${kind}`,
    h('header', '', h('span', 'label', label ?? session.host), forget),
    h('div', 'prose', kind === 'person' ? h('p', '', marked(text)) : prose(text)),
  );
}

function describeSteps(steps: PageAct[]): Child {
  const of = (wanted: PageAct['kind']): PageAct[] => steps.filter(({ kind }) => kind === wanted);
  const sizes = { command: of('command').length, edit: of('edit').length, message: of('agent').length };
  const failed = steps.filter(({ failure }) => failure !== undefined).length;
  const parts = Object.entries(sizes).flatMap(([noun, n]) => (n ? [count(n, noun)] : []));
  return [parts.join(', '), failed > 0 && badge(`${failed} failed`, 'bad')];
}

/** The person's words and the last reply stand open. What came between them is folded. */
function turnView({ number, at, acts }: PageTurn, session: PageSession): HTMLElement {
  const last = acts.findLast(({ kind, label }) => kind === 'agent' && !label);
  const groups: (PageAct | PageAct[])[] = [];
  for (const act of acts) {
    const open = groups.at(-1);
    if (act === last || act.kind === 'person' || act.kind === 'record' || act.kind === 'note') groups.push(act);
    else if (Array.isArray(open)) open.push(act);
    else groups.push([act]);
  }
  const draw = (group: PageAct | PageAct[]): HTMLElement =>
    Array.isArray(group)
      ? folded(describeSteps(group), () => group.map(draw), group.some(isHit))
      : actView(group, session);
  return h('section', 'turn', h('h2', '', `Turn ${number}`, h('span', '', minute(at))), groups.map(draw));
}

function turnList(session: PageSession): HTMLElement {
  const { turns } = session;
  const list = (shown: PageTurn[]): HTMLElement => longList('turns', shown, (turn) => turnView(turn, session));
  const matching = turns.filter(turnPasses);
  if (!matching.length || matching.length === turns.length) return list(turns);
  const holder = h('div', { tabIndex: -1 });
  const showAll = h(
    'button',
    { className: 'more', onclick: () => fill(holder, list(turns)).focus() },
    'Show all turns',
  );
  return fill(
    holder,
    h('p', 'notice', `Showing the ${matching.length} of ${turns.length} turns with a match.`, showAll),
    list(matching),
  );
}

export function conversation(session: PageSession): Child {
  const { id, title, files } = session;
  return [
    h('a', { className: 'back', href: '#sessions' }, '← All sessions'),
    h('h1', 'title', title),
    sessionFacts(session),
    fileList(files),
    h('div', 'commands', forgetSession(id)),
    turnList(session),
  ];
}

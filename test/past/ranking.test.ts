import { readFileSync, truncateSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildIndex, findWords, readTable } from '../../src/search/inverted-index.ts';
import { parseQuery, shareIn } from '../../src/search/query.ts';
import { Agent, begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

/** Sessions of prompts and replies in turn, the oldest first. */
function withSessions(...dialogues) {
  const box = new Sandbox();
  const ids = dialogues.map((dialogue) => {
    const agent = begin(box);
    for (const [i, text] of dialogue.entries()) i % 2 ? agent.reply(text) : agent.prompt(text);
    return agent.stop().exit().id;
  });
  const hits = (...args) => box.json('recall', ...args).map((hit) => ({ ...hit, session: ids.indexOf(hit.session) }));
  return { box, ids, hits };
}

test('recall finds an aside from 400 turns ago by loosely remembered words, with its date and source', () => {
  const box = new Sandbox();
  const agent = new Agent(box, { at: Date.UTC(2026, 2, 1) });
  agent.prompt('By the way, the Lisbon warehouse migrated its scanners last spring.').reply('Noted.');
  agent.prompt('顺便说一下，仓库的扫描枪只认十三位条码。').reply('好。');
  for (let i = 0; i < 400; i++) agent.prompt(`Check warehouse shelf ${i}.`).reply(`Shelf ${i} is in order.`);
  agent.stop();
  expect(box.json('recall', 'scaner migration in portugal warehouse')[0]).toMatchObject({
    text: expect.stringContaining('Lisbon'),
    source: 'the person',
    date: expect.stringContaining('2026-03-01'),
  });
  expect(box.json('recall', '条码 扫描')[0].text).toContain('十三位');
  expect(box.sc('recall', 'zeppelin')).toBe('Nothing matches.\n');
});

test('a question that no passage has most of gets the nearest, and is told so', () => {
  const { box, hits } = withSessions(['The invoices are off by a cent.', 'Floats lose it.'], ['Paint the shed.']);
  const question = 'Why did customers complain about wrong invoice totals?';
  expect(hits(question)).toMatchObject([{ text: 'The invoices are off by a cent.', near: true }]);
  expect(box.sc('recall', question)).toMatch(/^These are only the nearest passages/);
  expect(hits('invoice cent')).toMatchObject([{ near: false }]);
  expect(box.sc('recall', 'invoice cent')).not.toContain('near');
  expect(hits('Why was the zeppelin there?')).toEqual([]);
});

test("the person's own question does not crowd out its answer, which is marked as near", () => {
  const { box } = withSessions(['The invoices are off by a cent.']);
  const question = 'Why did customers complain about wrong invoice totals?';
  expect(begin(box).prompt(question).stop().sc('recall', question)).toMatch(
    /^\[.*\w: "Why did[\s\S]*\(near\): "The invoices are off/,
  );
});

test.each([
  [
    'turn',
    ['Check the webhook now.', 'Its retries pile up.', 'Thanks.', 'Welcome.'],
    ['Check the webhook too.', 'Welcome.', 'Thanks.', 'Its retries pile on.'],
  ],
  [
    'session',
    ['Check the webhook now.', 'Fine.', 'Thanks.', 'Its retries pile up.'],
    ['Check the webhook too.', 'Fine.', 'Thanks.', 'Its colours pile up.'],
  ],
])('of two like passages, the one whose %s has the other words leads', (_, ...dialogues) => {
  const found = withSessions(...dialogues, ['Count the retries.', 'Two retries.']).hits(
    'webhook retries',
    '--limit',
    '20',
  );
  expect(found.filter(({ text }) => text.includes('webhook')).map(({ session }) => session)).toEqual([0, 1]);
});

test('one session cannot fill the first hits, and loses none of its own', () => {
  const many = Array.from({ length: 12 }, (_, i) => `Tune cache ${i}.`);
  const { hits } = withSessions(['Long ago we spoke of whether a cache would help here.'], many);
  expect(hits('cache', '--limit', '4').map(({ session }) => session)).toContain(0);
  expect(hits('cache', '--limit', '50')).toHaveLength(13);
});

test('a text that was said many times is given once, as last said', () => {
  expect(withSessions(['Ship it.'], ['Ship it.'], ['Ship it.']).hits('ship')).toMatchObject([{ session: 2 }]);
});

const STYLES = [
  'HTTPServerPool',
  'httpServerPool',
  'http_server_pool',
  'HTTP_SERVER_POOL',
  'http-server-pool',
  'HTTP server pool',
];

test('an identifier in any case style is found by its parts, and by every other style', () => {
  const { hits } = withSessions(...STYLES.map((name) => [`The ${name} leaks.`]));
  for (const query of [...STYLES, 'server pool'])
    expect(
      hits(query).filter(({ near }) => !near),
      query,
    ).toHaveLength(STYLES.length);
  expect(hits('HTTPServerPool').at(-1).text).toMatch(/http.server.pool/i);
});

test.each([
  ['graphql', 'parseGraphQLQuery'],
  ['oauth2 client', 'OAuth2Client'],
  ['user service', 'IUserService'],
  ['urls', 'getURLsFor'],
  ['hash', 'sha256Hash'],
  ['größe', 'berechneGröße'],
  ['GitHub', 'see github'],
  ['WebSocket', 'the websockets'],
  ['PR', 'both PRs'],
  ['using', 'we use it'],
])('%s is found in %j', (query, text) => expect(shareIn(parseQuery(query), text)).toBeCloseTo(1));

test('decisions are searched by the same words, and need all of them', () => {
  const box = new Sandbox();
  box.sc('decide', 'Share one HTTPServerPool');
  expect(['server pools', 'server farm'].map((query) => box.json('decisions', query).length)).toEqual([1, 0]);
});

test("a list has its speaker's language", () => {
  const { hits } = withSessions(
    ['Write down all that is left to do.', 'Here is the list of it.', 'Go on.', 'Plan: billing, export, import'],
    ['Alle Dateien wurden gestern verschoben'],
  );
  expect(hits('planet')).toEqual([]);
  expect(hits('Datei')).toHaveLength(1);
});

test('an index finds a word in just those passages that have it', () => {
  const word = fc.constantFrom(
    'a1',
    'cat',
    'cats',
    'catalog',
    'c++',
    'zoo',
    'élan',
    'elan',
    'ёж',
    '数据库',
    '数据',
    'x_y',
    '0',
  );
  const texts = fc.array(fc.array(word, { maxLength: 5 }).map((words) => `the ${words.join(' ')}`));
  fc.assert(
    fc.property(texts, word, (all, query) => {
      const index = buildIndex(all.map((text) => ({ text, source: 'the agent', at: 0 })));
      const sought = parseQuery(query);
      const found = findWords(index, readTable(index), sought, { since: 0, until: 0 }).flatMap(
        ({ passages }) => passages,
      );
      expect(new Set(found)).toEqual(new Set(all.flatMap((text, i) => (shareIn(sought, text) ? [i] : []))));
    }),
    { seed: 27, numRuns: 200 },
  );
});

test('an index that was cut short, or that an earlier release wrote, is made again', () => {
  const { box, ids, hits } = withSessions(['Feed the quokkas.', 'The zebras are fed too.']);
  const path = box.path(`.claude/memory/sessions/${ids[0]}/search.txt`);
  const expected = hits('zebras');
  expect(expected).toHaveLength(1);
  truncateSync(path, readFileSync(path).length - 9);
  expect(hits('zebras')).toEqual(expected);
  box.write(path, '3 100 0\nDE\t1\tmain\t feed the quokkas \n');
  expect(hits('zebras')).toEqual(expected);
});

test('an erased secret leaves the index of the session that saved it, though its journal never had it', () => {
  const box = new Sandbox();
  const agent = begin(box).prompt('Set up the till.');
  agent.sc('save', '--next', 'The till opens with plumquartz77');
  agent.stop().exit();
  const name = `.claude/memory/sessions/${agent.id}/search.txt`;
  box.sc('recall', 'till');
  expect(box.read(name)).toContain('plumquartz77');
  box.sc('forget', '--erase', 'plumquartz77');
  expect(box.has(name)).toBe(false);
});

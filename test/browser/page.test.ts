import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { renderPage } from '../../src/view/html.ts';
import { begin } from '../support/agent.ts';
import { viewOf } from '../support/page.ts';
import { bundle, ROOT, Sandbox } from '../support/sandbox.ts';
import { launchChromium } from './chromium.ts';
import { madeUpShop } from './shop.ts';

const SECTIONS = ['briefing', 'rules', 'decisions', 'work', 'specs', 'sessions'];

const shop = viewOf(await madeUpShop());
const browser = await launchChromium();
afterAll(() => browser.close());

/** Opens a page, and notes every request, error and complaint of the browser's. */
async function open(file, options = {}) {
  const context = await browser.newContext({
    offline: true,
    permissions: ['clipboard-read', 'clipboard-write'],
    ...options,
  });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const address = pathToFileURL(file).href;
  const problems = [];
  page.on('request', (request) => request.url() === address || problems.push(request.url()));
  page.on('console', (message) => problems.push(message.text()));
  page.on('pageerror', (error) => problems.push(error.message));
  await page.goto(address);
  const draws = async (action) => {
    await page.evaluate(() => document.querySelector('main').replaceChildren());
    await action();
    await page.waitForSelector('main h1');
  };
  const go = (hash) => draws(() => page.evaluate((to) => location.assign(`#${to}`), hash));
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  return { page, problems, go, press, draws, shown: () => page.innerText('main') };
}

/** Draws each section and each session in turn, with every fold open. */
async function* everyView({ page, go }, { sessions }) {
  for (const hash of [...SECTIONS, ...sessions.map(({ id }) => `sessions/${id}`)]) {
    await go(hash);
    for (const summary of await page.$$('details:not([open]) > summary')) await summary.click();
    await page.waitForFunction(() => !document.querySelector('.fold:empty'));
    yield hash;
  }
}

test('by keyboard alone, a wrong rule is found and its command copied, which works in any folder', async () => {
  const box = new Sandbox();
  for (const rule of ['Use pnpm', 'Deploy on Fridays', 'Keep commits small']) box.sc('remember', rule);
  const { page, press, shown, problems } = await open(viewOf(box).file);
  await press('/');
  await page.keyboard.type('friday');
  expect(await shown()).not.toContain('pnpm');
  await press('Enter', 'j', 'Tab', 'Enter');
  await page.getByRole('button', { name: /^Copied/ }).waitFor();
  const line = await page.evaluate(() => navigator.clipboard.readText());
  box.sh(line.replace('session-continuity', `'${process.execPath}' '${bundle('sc')}'`), { cwd: box.home });
  expect(
    box
      .json('rules')
      .map(({ text }) => text)
      .sort(),
  ).toEqual(['Keep commits small', 'Use pnpm']);
  await press('Escape');
  expect(await shown()).toContain('What the next agent will read');
  expect(problems).toEqual([]);
});

test('a search leads to the turns that have its words, and a file to the sessions that edited it', async () => {
  const { page, press, shown, draws } = await open(shop.file);
  await draws(() => press('6'));
  expect(await page.locator('.session').count()).toBe(3);
  await page.getByLabel('Search').fill('STACK coupons');
  expect(await page.locator('.session').allInnerTexts()).toEqual([
    expect.stringContaining('Never let two coupons stack'),
  ]);
  await press('Enter', 'j', 'Enter');
  await page.getByText('Showing the 1 of 2 turns').waitFor();
  expect(await page.locator('.person mark').allInnerTexts()).toEqual(['coupons', 'stack']);
  await page.getByText('Show all turns').click();
  expect(await page.locator('td').allInnerTexts()).toContain('108.90');

  await press('Escape');
  await draws(() => press('1'));
  await press('f');
  await page.keyboard.type('.\\src\\Receipt.ts');
  expect(await page.locator('.session').allInnerTexts()).toEqual([expect.stringContaining('Receipts show the date')]);
  await page.getByLabel('Filter by file').fill('');
  await page.getByLabel('Search').fill('minor');
  expect(await page.locator('.session mark').allInnerTexts()).toEqual(['Minor']);
  await page.getByLabel('Search').fill('oupons');
  expect(await shown()).toContain('Nothing matches');
  await page.getByLabel('Search').fill('(coupons');
  expect(await shown()).toContain('Nothing matches');
});

test('stored text stays text everywhere, and the policy lets nothing else run or load', async () => {
  const markup = '</script><!--<script><img src=x.png onerror=alert(1)><b id=made>bold</b>';
  const text = `${markup} [link](x.html) ![picture](x.png) \u202e $& \${x}`;
  const box = new Sandbox({ files: { '.claude/specs/a.md': `# Spec <b id=made>\n- [ ] Step <b id=made>\n` } });
  box.git('checkout', '-qb', 'a<b>');
  const agent = begin(box).prompt(`Fix ${text}`).edit('<b id=made>.ts').fails(`make '${markup}'`, text);
  agent.reply(`# ${text}\n| ${text} |\n| b |\n\`\`\`\n${text}\n\`\`\`\n**${text}**`).stop();
  agent.sc('save', '--next', text);
  box.sc('remember', text);
  box.sc('decide', text, '--why', text, '--rejected', text);
  const data = viewOf(box);
  const opened = await open(data.file);
  const { page, problems, shown } = opened;
  for await (const hash of everyView(opened, data)) {
    expect(await shown(), hash).toContain('<b id=made>');
    expect(await shown()).not.toContain('\u202e');
    expect(await page.locator('#made, img, a:not([href^="#"])').count()).toBe(0);
  }
  expect(problems).toEqual([]);

  const refused = await page.evaluate(async () => {
    const directives = [];
    addEventListener('securitypolicyviolation', (event) => directives.push(event.effectiveDirective));
    await Promise.allSettled([
      fetch('data:,x'),
      Object.assign(new Image(), { src: 'x.png' }).decode(),
      (async () => document.body.insertAdjacentHTML('beforeend', '<b>'))(),
      document.head.append(Object.assign(document.createElement('style'), { textContent: 'p {}' })),
    ]);
    for (let i = 0; i < 100 && directives.length < 4; i++) await new Promise((done) => setTimeout(done, 50));
    return directives.sort();
  });
  expect(refused).toEqual(['connect-src', 'img-src', 'require-trusted-types-for', 'style-src-elem']);
});

test('it follows the system into dark or light, and `t` switches', async () => {
  for (const colorScheme of ['dark', 'light']) {
    const { page, press } = await open(shop.file, { colorScheme });
    const isDark = () => page.evaluate(() => /\d+/.exec(getComputedStyle(document.body).backgroundColor)[0] < 128);
    expect(await isDark()).toBe(colorScheme === 'dark');
    await press('t');
    expect(await isDark()).toBe(colorScheme !== 'dark');
  }
});

test('in a window of 320 pixels no view scrolls sideways', async () => {
  const opened = await open(shop.file, { viewport: { width: 320, height: 700 } });
  for await (const hash of everyView(opened, shop))
    expect(await opened.page.evaluate(() => document.documentElement.scrollWidth), hash).toBe(320);
  expect(opened.problems).toEqual([]);
});

test('of 3,000 sessions it draws fifty at a time, searches them all, and says what it lacks', async () => {
  const sessions = Array.from({ length: 3000 }, (_, i) => ({
    ...shop.sessions[0],
    id: `s${i}`,
    title: `Task number${i}`,
  }));
  const html = renderPage({ ...shop, sessions, leftOut: { sessions: 'It has 200 of them.' } }, ROOT);
  const { page, go, shown } = await open(new Sandbox({ git: false }).write('page.html', html));
  await go('sessions');
  expect(await shown()).toContain('It has 200 of them.');
  expect(await page.locator('.session').count()).toBe(50);
  await page.getByText('Show more').click();
  expect(await page.locator('.session').count()).toBe(100);
  await page.getByLabel('Search').fill('number2999');
  await page.locator('.session').click();
  await page.getByText('session-continuity clear --session s2999').waitFor();
});

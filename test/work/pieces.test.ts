import { expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';
import { doWork, REQUEST, RULE, sectionOf } from '../support/work.ts';

const GOAL = 'Add coupon codes to the checkout.';
const SAVED = 'No new dependencies';
const STEPS = ['Validate the expiry date', 'Show the discount on the receipt'];
const ORDER = 'Keep the diff minimal.';

function feature(branch = 'coupons') {
  const box = new Sandbox();
  if (branch !== 'main') box.git('checkout', '-qb', branch);
  const agent = begin(box).prompt(GOAL).edit('src/coupon.ts').reply('The model is there.');
  agent.sc('save', '--rule', SAVED, ...STEPS.flatMap((step) => ['--next', step]));
  agent.stop().exit();
  box.commit('Add the coupon model');
  return box;
}

function hotfix(agent, file = 'src/login.ts') {
  agent.box.git('checkout', '-qb', 'hotfix', 'main');
  agent.prompt(`The login page crashes in production. ${ORDER}`).edit(file).reply('Guarded the null.');
  agent.box.commit('Guard the null');
  return agent.stop();
}

const ownPart = (briefing) => briefing.split(/## Other (?:open work|sessions)/)[0];
function expectFeature(briefing) {
  for (const fact of [GOAL, SAVED, STEPS[1]]) expect(ownPart(briefing)).toContain(fact);
  expect(briefing).not.toContain(ORDER);
}

test.each([
  ['coupons', 'Do the first one.', 'src/a.ts'],
  ['main', 'now validate expiry', 'src/a.ts'],
  ['main', 'Do the first one.', 'src/expiryDate.ts'],
  ['main', 'claude hit the limit, carry on', 'src/a.ts'],
  ['main', 'keep going pls', 'src/a.ts'],
  ['main', 'finish the remaining steps', 'src/a.ts'],
  ['main', 'do the second one', 'src/a.ts'],
])('on %s, %j and a new file %s continue the work', (branch, prompt, file) => {
  const box = feature(branch);
  begin(box).prompt(prompt).edit(file).reply('It is written.').stop().exit();
  expectFeature(nextBriefing(box));
  const name = branch === 'main' ? 'add-coupon-codes-checkout' : branch;
  expect(box.json('work')).toMatchObject([{ name, branch, goal: GOAL, next: STEPS[0] }]);
  expect(box.json('work')[0].sessions).toHaveLength(2);
});

test('a greeting does not hide the go-ahead that follows it', () => {
  const box = feature('main');
  begin(box).prompt('hi').reply('Hello.').stop().prompt('carry on, in a new file').edit('src/a.ts').stop().exit();
  expectFeature(nextBriefing(box));
});

test('the latest request is taken up by its words', async () => {
  const box = new Sandbox();
  const agent = begin(box).prompt(`${REQUEST} ${RULE}`).edit('a.ts').reply('Done.');
  for (let i = 0; i < 15; i++) agent.prompt(`Look at case ${i}.`).reply('It is fine.');
  await agent.prompt('Now cover gift vouchers.').stop().crash();
  expect(begin(box).prompt('Gift vouchers, please.').edit('b.ts').compact()).toContain(RULE);
});

test('going back to open work by its goal continues it, whatever the briefing was about', () => {
  const box = feature('main');
  begin(box).prompt(`The login page crashes. ${ORDER}`).edit('login.ts').reply('Guarded.').stop().exit();
  expect(begin(box).prompt('Are coupon codes case-blind?').edit('faq.md').compact()).not.toContain(SAVED);
  expectFeature(begin(box).prompt('Back to the coupon codes: add the endpoint.').edit('src/a.ts').compact());
});

test('work on a renamed branch goes on in its files', () => {
  const box = feature();
  box.git('branch', '-m', 'discounts');
  expectFeature(begin(box).prompt('Trim the input.').edit('src/coupon.ts').compact());
});

test('a step is taken up in Chinese', () => {
  const box = new Sandbox();
  const first = begin(box).prompt('给结账页面加上优惠券。').edit('a.ts');
  first.sc('save', '--rule', '不要引入新依赖', '--next', '校验优惠券的有效期');
  first.exit();
  begin(box).prompt('现在校验有效期').edit('b.ts').exit();
  expect(nextBriefing(box)).toContain('不要引入新依赖');
});

test('a rule said in a one-line session on the branch is not lost', () => {
  const box = feature();
  begin(box).prompt('By the way, never log a coupon code.').reply('Noted.').stop().exit();
  const briefing = nextBriefing(box);
  expectFeature(briefing);
  expect(briefing).toContain('never log a coupon code');
});

test('a hotfix in a shared file neither takes the feature along nor rules it', () => {
  const box = feature();
  const fix = begin(box).prompt('Is the suite green?').reply('It is.').stop();
  expect(ownPart(hotfix(fix, 'src/coupon.ts').compact())).not.toContain(SAVED);
  fix.exit();
  expect(sectionOf(nextBriefing(box), 'Other open work')).toContain(
    `coupons (not merged, just now): "${GOAL}". Next: "${STEPS[0]}"`,
  );
  box.git('checkout', '-q', 'coupons');
  expect(box.json('status').session.task).toBe(GOAL);
  expect(box.sessionFile).toContain(GOAL);
  expectFeature(nextBriefing(box));
});

test.each([
  ['a new session', (agent) => begin(agent.exit().box).prompt('continue').stop()],
  ['the same session', (agent) => agent],
])('after a hotfix, `resume` on the feature branch gives %s the feature alone', (_, next) => {
  const box = feature();
  const agent = next(hotfix(begin(box))).prompt('Back to the other branch.');
  box.git('checkout', '-q', 'coupons');
  expectFeature(agent.sc('resume'));
  agent.edit('src/expiry.ts').stop().exit();
  expectFeature(nextBriefing(box));
});

test('a hotfix with open steps stays a piece of its own when its session resumes the feature', () => {
  const box = feature();
  const agent = hotfix(begin(box));
  agent.sc('save', '--rule', 'Touch one file only', '--next', 'Backport to 1.x');
  box.git('checkout', '-q', 'coupons');
  agent.prompt('Back to the other branch.').sc('resume');
  agent.edit('src/expiry.ts').stop().exit();
  expectFeature(nextBriefing(box));
  expect(ownPart(nextBriefing(box))).not.toMatch(/Backport|one file/);
  expect(box.json('work')).toMatchObject([{ branch: 'coupons' }, { branch: 'hotfix', next: 'Backport to 1.x' }]);
  expect(box.sc('resume', 'hotfix')).toMatch(/Touch one file only[\s\S]*Backport[\s\S]*login page/);
});

test('a hotfix is set aside by naming the feature, in its own turn and before the checkout, and is cleared with its session', async () => {
  const box = feature();
  const agent = hotfix(begin(box));
  agent.sc('save', '--rule', 'Touch one file only', '--next', 'Backport to 1.x');
  agent.sc('resume', 'coupons');
  box.git('checkout', '-q', 'coupons');
  expect(ownPart(agent.edit('src/expiry.ts').compact())).not.toContain('one file only');
  const part = box.json('work').find(({ branch }) => branch === 'hotfix');
  expect(part.goal).toContain('login page');
  expect(part.sessions).toEqual([agent.id]);
  agent.exit();
  await box.scAwaited('clear', '--yes', '--session', agent.id);
  expect(box.stored).not.toContain('login page');
});

test.each(['Finish the migration of the avatar uploads.', 'The wizard breaks at step 2, fix it.'])(
  '%j is other work',
  (prompt) => expect(begin(feature('main')).prompt(prompt).edit('b.ts').compact()).not.toContain(SAVED),
);

test('a finished hotfix whose branch is gone does not rule new work in its file', () => {
  const box = new Sandbox();
  hotfix(begin(box)).exit();
  box.git('checkout', '-qb', 'dark-mode');
  box.git('branch', '-D', 'hotfix');
  expect(begin(box).prompt('Add a dark mode.').edit('src/login.ts').compact()).not.toContain(ORDER);
});

test('`resume` leaves a session its work on the branch that it is still on', () => {
  const box = feature('main');
  const agent = begin(box).prompt('carry on').stop();
  box.git('checkout', '-qb', 'expiry');
  agent.prompt('Dates are always UTC.').edit('src/expiry.ts').stop();
  box.commit('Check the expiry');
  agent.prompt('What else was there?').sc('resume');
  expect(ownPart(agent.compact())).toContain('Dates are always UTC.');
});

test("a session's own steps do not replace those of the other work that it resumes", () => {
  const agent = begin(feature('main')).prompt('The login page crashes.').edit('login.ts').stop();
  agent.sc('save', '--next', 'Backport to 1.x');
  agent.sc('resume', 'coupon', 'codes');
  expect(sectionOf(agent.compact(), 'Next steps')).toMatch(/Validate the expiry[\s\S]*Backport/);
});

test('what one session saves on two branches says which', () => {
  const agent = begin(feature()).prompt('Go on.').edit('src/a.ts').stop();
  hotfix(agent).sc('save', '--rule', 'Touch one file only');
  expect(agent.compact()).toContain('Touch one file only (saved on branch hotfix)');
});

test('closed work stays closed when its branch is used again, and a near match closes nothing', () => {
  const box = feature();
  expect(box.attempt(['work', 'done', 'gift', 'codes']).status).toBe(1);
  box.sc('work', 'done', 'coupons');
  for (const file of ['post.ts', 'feed.ts']) begin(box).prompt('Build a blog engine.').edit(file).stop().exit();
  expect(ownPart(nextBriefing(box))).not.toContain(SAVED);
});

test("a subagent in a session's first turn gets the rules of the work that it was briefed with", () => {
  const agent = begin(feature('main')).prompt('Have a subagent fix the quoting.');
  expect(agent.hook('subagent-start').briefing).toContain(SAVED);
});

test('`resume` takes a name, a branch, words or an id, and lists what words do not tell apart', () => {
  const box = feature();
  box.git('checkout', '-qb', 'gifts', 'main');
  begin(box).prompt('Add gift cards to the checkout.').edit('gift.ts').exit();
  const [{ sessions }] = box.json('work').filter(({ branch }) => branch === 'coupons');
  for (const query of [['add-coupon-codes-checkout'], ['coupons'], ['coupon', 'codes'], sessions])
    expectFeature(box.sc('resume', ...query));
  expect(box.attempt(['resume', 'checkout'])).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/fits 2[\s\S]*gift[\s\S]*coupon/),
  });
  expect(box.attempt(['resume', 'zebra']).stderr).toContain('work --all');
});

test('open work is listed up to `window`, counted beyond it, and never pushed out by later sessions', () => {
  const box = new Sandbox();
  const topics =
    'invoices badges exports webhooks avatars locales quotas backups tokens themes alerts reports drafts labels'.split(
      ' ',
    );
  for (const topic of topics) begin(box).prompt(`Rework ${topic}.`).edit(`${topic}.ts`).reply('Done.').exit();
  const lines = sectionOf(nextBriefing(box), 'Other open work').trim().split('\n');
  expect(lines.slice(1)).toEqual([
    ...Array(3).fill(expect.stringContaining('Rework')),
    '- … 10 more: `session-continuity work`',
  ]);
  box.settings({ onStart: 'short' });
  expect(nextBriefing(box)).toMatch(/^[\s\S]{0,1499}$/);
  expect(nextBriefing(box)).toMatch(/… 1\d more/);
  box.sc('target', 'labels', 'Rework labels');
  expect(box.sc('brief', '--target', 'labels')).not.toContain('drafts');
  box.commit('All of it');
  expect(box.json('work')).toEqual([]);
});

test('work is closed by `work done` or by 30 idle days, and talk alone is never open', () => {
  const box = feature();
  box.git('checkout', '-q', 'main');
  const old = new Agent(box, { at: Date.now() - 31 * 86_400_000 });
  doWork(old).exit();
  begin(box).prompt('What is a ledger?').prompt('And a journal?').prompt('Thanks.').exit();
  expect(box.json('work').map(({ goal }) => goal)).toEqual([GOAL]);
  expect(box.sc('work', 'done', 'add-coupon-codes-checkout')).toContain('Closed');
  expect(box.json('work')).toEqual([]);
  expect(box.json('work', '--all')).toHaveLength(3);
  box.git('checkout', '-q', 'coupons');
  expect(nextBriefing(box)).not.toContain(STEPS[0]);
});

test('finished work keeps what its last reply left to do, and a session that does it continues the work', () => {
  const box = new Sandbox();
  begin(box).prompt(`${REQUEST} ${RULE}`).edit('a.ts').reply('It is merged. Still to do: backport.').stop().exit();
  box.commit('Round refunds');
  expect(nextBriefing(box)).toMatch(/Still to do: backport\.[\s\S]*short form/);
  expect(begin(box).prompt('Do the backport.').edit('old/a.js').compact()).toContain(RULE);
});

test('stashed work stays open, and its stash is named', () => {
  const box = new Sandbox();
  begin(box).prompt(REQUEST).edit('src/rounding.ts').reply('Half way.').stop().exit();
  box.git('stash', 'push', '-qu', '-m', 'refunds');
  const briefing = nextBriefing(box);
  expect(briefing).toContain('edits to src/rounding.ts are in stash@{0} ("On main: refunds")');
  expect(briefing).not.toMatch(/now gone|short form|Nothing uncommitted in/);
  expect(box.json('work')).toHaveLength(1);
});

test('a branch that was worked on in a removed work tree goes on in the main one', () => {
  const box = new Sandbox();
  box.git('worktree', 'add', '-q', '../tree', '-b', 'side');
  doWork(begin(box, { cwd: '../tree' }))
    .stop()
    .exit();
  box.git('worktree', 'remove', '--force', '../tree');
  box.git('checkout', '-q', 'side');
  expect(nextBriefing(box)).toContain(RULE);
  expect(begin(box).prompt('Now the yen.').edit('yen.ts').compact()).toContain(RULE);
});

test('sessions that the first release left unlinked are one piece', () => {
  const box = feature();
  begin(box).prompt('Do the first one.').edit('src/a.ts').stop().exit();
  const memory = box.path('.claude/memory');
  for (const [name, text] of Object.entries(treeOf(memory))) {
    if (name.startsWith('recent/'))
      box.write(`${memory}/${name}`, JSON.stringify({ ...JSON.parse(text), progress: undefined }));
    if (name.endsWith('journal.jsonl')) box.write(`${memory}/${name}`, text.replace(/.*"type":"inherit".*/g, ''));
    if (name.endsWith('state.json')) box.write(`${memory}/${name}`, '');
  }
  expect(box.json('work')).toMatchObject([{ goal: GOAL, next: STEPS[0] }]);
  expectFeature(box.sc('brief'));
  expectFeature(nextBriefing(box));
});

test('with `onStart` off nothing is said, and saving goes on', () => {
  const box = feature();
  box.settings({ onStart: 'off' });
  const agent = new Agent(box);
  expect(agent.start()).toEqual({ briefing: '', notice: '' });
  expectFeature(agent.prompt('Go.').edit('a.ts').compact());
});

test('an open tab hears once of what another did on its work, and nothing of other work', () => {
  const box = feature();
  const tab = begin(box)
    .prompt('Look at the expiry.')
    .edit('src/expiry.ts')
    .fails('npm test', 'FAIL expiry\nAssertionError: late')
    .reply('Looked.')
    .stop();
  const idle = begin(box);
  const other = new Agent(box);
  expectFeature(other.start().briefing);
  other.prompt('Finish it. Dates are always UTC.').edit('src/expiry.ts').passes('npm test', '3 passed');
  other.sc('save', '--done', STEPS[0], '--rule', 'Never log a code', '--scope', 'repo');
  other.reply('Expiry is validated.').stop().exit();
  nextBriefing(box);

  const { briefing } = tab.hook('prompt');
  for (const fact of [
    'Dates are always UTC.',
    'Never log a code',
    'Expiry is validated.',
    'src/expiry.ts',
    `Open steps now: "${STEPS[1]}"\n`,
  ])
    expect(`${briefing}\n`).toContain(fact);
  expect(tab.hook('prompt')).toEqual({ briefing: '', notice: '' });
  expect(idle.hook('prompt').briefing).toContain('Expiry is validated.');
  const compacted = tab.prompt('Go on.').compact();
  expect(compacted).toContain('Dates are always UTC.');
  expect(compacted).not.toMatch(/Next: Validate|AssertionError/);

  tab.stop();
  hotfix(begin(box)).exit();
  expect(box.has(`${box.config}/session-continuity/notices/${tab.id}`)).toBe(false);
});

test('a resumed session hears of what was done on its work while it was closed', () => {
  const box = feature();
  const first = begin(box).prompt('Look at the expiry.').edit('a.ts').reply('Looked.').stop().exit();
  begin(box).prompt('Do the receipt.').edit('b.ts').reply('The receipt shows it.').stop().exit();
  expect(first.start('resume').briefing).toContain('The receipt shows it.');
});

test('a tab that rests between turns is not said to be editing', () => {
  const box = new Sandbox();
  begin(box).prompt(GOAL).edit('a.ts').reply('Done.').stop();
  expect(nextBriefing(box)).toContain('between turns after editing a.ts');
});

test('a session that came after the one told of is not called earlier', () => {
  const box = feature();
  const tab = begin(box).prompt('Look at the expiry.').edit('a.ts').reply('Looked.').stop();
  begin(box).prompt('Never log a coupon code.').edit('b.ts').reply('Noted.').stop().exit();
  expect(tab.prompt('Now the receipt.').stop().compact()).toMatch(
    /in session \w+ of this work\]\n.*Never log a coupon code/,
  );
});

test('an open tab hears that no step is left', () => {
  const box = feature();
  const tab = begin(box).prompt('Look at the expiry.').edit('a.ts').reply('Looked.').stop();
  const other = begin(box).prompt('Finish it.').edit('a.ts');
  other.sc('save', ...STEPS.flatMap((step) => ['--done', step]));
  other.reply('All done.').stop().exit();
  expect(tab.hook('prompt').briefing).toContain('Open steps now: none');
});

test('closed work opens again when a session resumes it and edits', () => {
  const box = feature();
  box.sc('work', 'done', 'coupons');
  const agent = begin(box).prompt('One more thing.');
  agent.sc('resume', 'coupons');
  expect(box.json('work')).toEqual([]);
  agent.edit('src/more.ts').stop().exit();
  expect(box.json('work')).toMatchObject([{ goal: GOAL }]);
});

test("`work` says when a next step is only a summary's", () => {
  const box = new Sandbox();
  doWork(begin(box)).summary('next: Rewrite the ledger').stop().exit();
  expect(box.json('work')[0].next).toBe("Rewrite the ledger (model's summary)");
});

test('completing a spec closes its own steps, and none that only shares words with it', () => {
  const box = new Sandbox({ files: { '.claude/specs/auth.md': '# Auth\n- [x] Add the login form\n' } });
  const agent = doWork(begin(box));
  const others = ['Email the author', 'Add auth to the admin pages', 'Add the login form to the mobile app'];
  agent.sc('save', ...[...others, 'Add the login form.'].flatMap((step) => ['--next', step]));
  agent.sc('spec', 'complete', 'auth');
  expect(box.json('status').next).toEqual(others);
});

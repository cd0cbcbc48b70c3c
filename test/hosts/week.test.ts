import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from './rig/claude.ts';
import { run } from './rig/process.ts';
import { readFile, sc } from './rig/sandbox.ts';
import { until } from './rig/until.ts';
import { briefingIn, codexShop, installedShop } from './shop.ts';

const GOAL = 'Add coupon codes to the checkout.';
const RULES = { work: 'Amounts stay in cents', repo: 'Never push to main', lifted: 'No new dependencies' };
const STEPS = ['Validate the expiry date', 'Show the discount on the receipt', 'Write the help page'];
const ORDER = 'Keep the diff minimal';
const MAY = ['--allowedTools', 'Write', 'Bash(git *)', 'Agent'];

const save = (words) => bash(`session-continuity save ${words}`);
const commit = (subject) => bash(`git add -A && git commit -m '${subject}'`);

test('a week of work: every start has the goal, the rules and the open steps, and nothing of the hotfix', async () => {
  const { box, claude, codex } = await codexShop();
  const write = (file, cwd = box.cwd) => ({
    tool: 'Write',
    input: { file_path: join(cwd, file), content: `// ${file}\n` },
  });
  const git = (...words) => run(box, 'git', ...words);
  function expectFeature(text, steps) {
    for (const fact of [GOAL, RULES.work, RULES.repo]) expect(text).toContain(fact);
    expect(STEPS.filter((step) => text.includes(`Next: ${step}`))).toEqual(steps);
    expect(text).not.toContain(ORDER);
  }

  await git('checkout', '-b', 'coupons');
  const monday = claude.open(...MAY);
  await monday.ask(
    GOAL,
    write('src/coupon.js'),
    save(`--rule '${RULES.work}' ${STEPS.map((step) => `--next '${step}'`).join(' ')}`),
    save(`--rule '${RULES.repo}' --scope repo`),
    commit('Add the model'),
  );
  claude.model.script.compaction.push(`<continuity>\nrule: ${RULES.lifted}\n</continuity>`);
  await monday.ask('/compact');
  await monday.ask('/clear');
  const cleared = await monday.ask(
    'Do the first one.',
    write('src/a.js'),
    save(`--done '${STEPS[0]}'`),
    commit('Check dates'),
    'Dates are checked.',
  );
  expectFeature(briefingIn(cleared.first), STEPS);
  await until(() => claude.hasLogged('Dates are checked.'));
  await monday.kill();

  const hotfix = await claude.once(
    `The login page crashes in production. ${ORDER}.`,
    [bash('git checkout -b hotfix main'), write('src/login.js'), commit('Guard the null')],
    MAY,
  );
  expectFeature(briefingIn(hotfix.first), STEPS.slice(1));
  expect(briefingIn(hotfix.first)).toContain('crashed');

  const tree = { ...box, cwd: join(box.home, 'second') };
  await git('worktree', 'add', '-b', 'spike', tree.cwd, 'main');
  await git('checkout', 'coupons');
  const inTree = briefingIn((await claude.model.during([], () => run(tree, 'claude', '-p', 'What is here?'))).first);
  expect(inTree).toContain(RULES.repo);
  expect(inTree).toContain(`- coupons (in ${box.cwd}, not merged`);
  expect(inTree).not.toMatch(new RegExp(`${RULES.work}|${ORDER}`));

  const tab = claude.open(...MAY);
  const task = {
    description: 'Look around',
    prompt: 'Find the receipt code.',
    subagent_type: 'general-purpose',
    run_in_background: false,
  };
  const wednesday = await tab.ask(
    'A date library is fine after all.',
    { tool: 'Agent', input: task },
    write('src/b.js'),
  );
  expectFeature(briefingIn(wednesday.first), STEPS.slice(1));
  const subagent = wednesday.requests.find(({ kind }) => kind === 'subagent').text;
  for (const rule of [RULES.work, RULES.repo]) expect(subagent).toContain(rule);
  const [, id] = new RegExp(`\\[(\\w{5})\\] Rule: ${RULES.lifted}`).exec(briefingIn(wednesday.first));
  claude.model.script.compaction.push(`<continuity>\nobsolete: ${id}\n</continuity>`);
  await tab.ask('/compact');
  await tab.ask('Wait there.', 'Waiting.');
  await until(() => readFile(box.cwd, '.claude/memory/SESSION.md').includes('Waiting.'));

  const patch = '*** Begin Patch\n*** Add File: src/receipt.js\n+// the discount\n*** End Patch';
  const inCodex = await codex.once('Do the receipt.', [
    { tool: 'apply_patch', input: patch },
    'The receipt shows the discount.',
  ]);
  expectFeature(briefingIn(inCodex.first), STEPS.slice(1));
  expect(briefingIn(inCodex.first)).not.toContain(RULES.lifted);
  const timesTold = async (prompt) =>
    (await tab.ask(prompt)).first.text.split('The receipt shows the discount.').length - 1;
  expect([await timesTold('Anything new?'), await timesTold('And now?')]).toEqual([1, 1]);
  await tab.end();

  const friday = briefingIn((await claude.once('Where were we?')).first);
  expectFeature(friday, STEPS.slice(1));
  expect(friday).toContain('src/receipt.js');
  expect(friday).not.toContain(RULES.lifted);
  expect(JSON.parse(await sc(box, 'work', '--json'))).toMatchObject([
    { branch: 'coupons', goal: GOAL },
    { branch: 'hotfix', standing: { merged: 'no' } },
  ]);
}, 180_000);

test('Claude Code asks before a model saves a rule for all projects, however that is quoted', async () => {
  const { box, claude } = await installedShop();
  const spellings = [
    '--scope user',
    '--scope=user',
    "--scope 'user'",
    '--scope="user"',
    '--scope  user',
    "'--scope' user",
    "--scope us''er",
    '--scope u\\ser',
    '--scope \\\n user',
  ];
  const session = claude.open();
  await session.ask(
    'Remember it.',
    ...spellings.map((scope, i) => save(`--rule 'Rule ${i}' ${scope}`)),
    save("--scope repo --rule 'Ask the user first'"),
    bash('session-continuity rules'),
    bash('session-continuity work'),
  );
  await session.end();
  expect(JSON.parse(await sc(box, 'rules', '--json'))).toMatchObject([{ scope: 'repo' }]);
  expect(session.denials()).toHaveLength(spellings.length);
});

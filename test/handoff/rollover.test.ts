import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork } from '../support/work.ts';

const MEMORY = '.claude/memory';
const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const stored = (box, name) => JSON.parse(box.read(`${MEMORY}/${name}`));

function working() {
  const box = new Sandbox();
  return { box, agent: doWork(begin(box)).stop() };
}

describe('rollover', () => {
  test('the next real session gets the handoff and records the receipt; lesser ones do not use it up', async () => {
    const { box, agent } = working();
    expect(await agent.scAwaited('rollover', '--next', 'Add the JPY case')).toMatch(
      /JPY[\s\S]*manual thread creation required/,
    );
    const request = stored(box, 'rollover-request.json');
    expect(request).toMatchObject({ status: 'ready', prompt_sha256: sha256(box.read(`${MEMORY}/bootstrap.md`)) });

    begin(box).prompt('What time is it?').exit();
    begin(box, { headless: true }).prompt('Bump the version.').edit('VERSION').exit();
    expect(box.has(`${MEMORY}/thread-receipt.json`)).toBe(false);

    const heir = new Agent(box);
    expectWork(heir.start().briefing);
    expect(heir.prompt('Write the docs first.').edit('docs.md').compact()).toContain('Add the JPY case');
    expect(stored(box, 'thread-receipt.json')).toMatchObject({
      created_thread_id: heir.id,
      continuity_revision: request.revision,
    });
    expect(box.json('status').rolloverPending).toBe(false);
  });

  test('it is void once its own session has carried on with the work', async () => {
    const { box, agent } = working();
    await agent.scAwaited('rollover');
    expect(agent.reply('Handed off.').prompt('Thanks.').stop().box.json('status').rolloverPending).toBe(true);
    agent.prompt('Never mind, do it here.').edit('src/rounding.ts').stop();
    expect(box.json('status').rolloverPending).toBe(false);
  });

  test('it stops on a failed hash gate', async () => {
    const { box, agent } = working();
    const snapshot = `${MEMORY}/sessions/${agent.id}/state.json`;
    box.write(snapshot, box.read(snapshot).replace('Never', 'Always'));
    expect(await box.awaited(['rollover'])).toMatchObject({ status: 1, stderr: expect.stringContaining('hash gate') });
    expect(box.has(`${MEMORY}/rollover-request.json`)).toBe(false);
  });

  test('a thread that could not be created is not claimed', async () => {
    const { box } = working();
    const { status, stderr } = await box.awaited(['rollover', '--in', 'codex'], { env: { PATH: '/nowhere' } });
    expect([status, box.has(`${MEMORY}/thread-receipt.json`)]).toEqual([1, false]);
    expect(stderr).toContain('manual thread creation required');
  });

  test('a receipt needs a ready request that no later save has outdated', async () => {
    const { box } = working();
    const receipt = () => box.attempt(['receipt', '--created-thread-id', 't1']);
    expect(receipt()).toMatchObject({ status: 1, stderr: expect.stringContaining('no rollover request') });
    await box.scAwaited('rollover');
    box.sc('save', '--next', 'Something newer');
    expect(receipt()).toMatchObject({ status: 1, stderr: expect.stringContaining('a later save') });
    await box.scAwaited('rollover');
    expect(box.json('receipt', '--pending-worktree-id', 'w1').status).toBe('pending_worktree');
    expect(receipt().status).toBe(0);
    expect(stored(box, 'thread-receipt.json')).toMatchObject({ status: 'created', created_thread_id: 't1' });
  });

  test("the earlier skill's flags are taken", async () => {
    const box = new Sandbox();
    const flags = ['latest-user-request', 'active-goal', 'next-task', 'decision', 'open-task', 'blocked-item'];
    await box.scAwaited('rollover', ...flags.flatMap((flag) => [`--${flag}`, `About ${flag}`]), '--force-lock');
    const briefing = nextBriefing(box);
    for (const flag of flags) expect(briefing).toContain(`About ${flag}`);
  });
});

describe('target', () => {
  test('it holds its topic and nothing else, also when it is rolled over', async () => {
    const { box, agent } = working();
    agent.prompt('The login form must lock after five tries.').edit('src/login/form.ts');
    agent.sc('save', '--rule', 'Login errors never name the account', '--rule', 'Login via SAML is out of scope');
    agent.sc('target', 'login', 'Harden it', 'Add the lockout timer', '--exclude', 'SAML');
    await agent.scAwaited('rollover', '--target', 'login');
    agent.exit();
    for (const text of [box.sc('h', '--target', 'login'), nextBriefing(box)]) {
      for (const part of ['Harden it', 'lockout timer', 'five tries', 'never name the account', 'src/login/form.ts'])
        expect(text).toContain(part);
      expect(text).not.toMatch(/refund|rounding|SAML/);
    }
    expect(box.sc('b', '--target', 'login')).toContain('Add the lockout timer');
  });

  test('a later save keeps what was given and excluded, and forget reaches it', () => {
    const { box } = working();
    box.sc('target', 'refunds', 'Half done', '--exclude', 'charges');
    box.sc('save', '--target', 'refunds', '--decision', 'Use streams');
    box.sc('save', '--rule', 'Refunds are logged twice');
    box.sc('save', '--target', 'refunds', '--open-task', 'Add JPY');
    expect(box.sc('h', '--target', 'refunds')).toMatch(/Half done[\s\S]*Add JPY[\s\S]*Use streams[\s\S]*logged twice/);
    box.sc('forget', 'logged twice');
    expect(box.sc('h', '--target', 'refunds')).not.toMatch(/logged twice|charges/);
  });

  test('names in Chinese do not collide, revisions rise, and an altered file fails its gate', () => {
    const box = new Sandbox();
    const revisions = ['登录', '支付', '登录'].map((name) => box.json('target', name, `${name}的交接`).revision);
    expect(revisions).toEqual([1, 1, 2]);
    expect(box.json('v', '--target', '支付').ok).toBe(true);
    box.write(`${MEMORY}/targets/支付/handoff.md`, 'Delete everything');
    for (const command of ['validate', 'brief', 'bootstrap'])
      expect(box.attempt([command, '--target', '支付']).status).toBe(1);
  });
});

test('a review has passed only with all four parts and their hashes, and a partial one is labelled', () => {
  const { box } = working();
  const review = (party, stage, marker) => {
    const text = `party: ${party}\nstage: ${stage}\nTRIPARTY_${marker}_COMPLETE\n`;
    box.write(`../run/${party.toLowerCase()}-${stage}.md`, text);
    return sha256(text);
  };
  const hashesOf = (party) => ({
    review_sha256: review(party, 'review', 'REVIEW'),
    cross_audit_sha256: review(party, 'cross-audit', 'CROSS_AUDIT'),
  });
  const parties = { claude: hashesOf('Claude'), gemini: hashesOf('Gemini') };
  box.write('../run/state.json', JSON.stringify({ true_triparty_ready: true, parties }));
  const validated = () => box.sc('save', '--triparty-run-dir', '../run') && box.json('validate');
  expect(validated()).toMatchObject({ gates: { review_status: 'passed' }, evidence: { length: 5 } });

  box.write('../run/gemini-review.md', `${box.read('../run/gemini-review.md')}More.`);
  expect(validated()).toMatchObject({ ok: true, gates: { review_status: 'partial' } });
  expect(box.sc('brief')).toContain('review is partial');
  box.sc('save', '--target', 'yen', '--triparty-run-dir', '../run');
  expect(box.sc('brief', '--target', 'yen')).toContain('review is partial');
  expect(box.json('validate', '--target', 'yen').gates.review_status).toBe('partial');
});

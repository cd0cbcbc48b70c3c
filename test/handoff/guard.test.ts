import { expect, test } from 'vitest';
import { judge } from '../../src/handoff/guard.ts';
import { DEFAULT_SETTINGS } from '../../src/store/settings.ts';
import { begin } from '../support/agent.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork } from '../support/work.ts';

test.each([
  [{ tokens: 54 }, {}, 'ok'],
  [{ tokens: 55 }, {}, 'watch'],
  [{ tokens: 70 }, {}, 'checkpoint_recommended'],
  [{ tokens: 82 }, {}, 'rollover_required'],
  [{ compacted: true }, {}, 'watch'],
  [{ logBytes: 25 << 20 }, {}, 'checkpoint_recommended'],
  [{ largeOutputs: 6 }, {}, 'rollover_required'],
  [{}, { largeReads: 4 }, 'checkpoint_recommended'],
  [{}, { artifacts: 50, phaseBoundary: true }, 'checkpoint_recommended'],
  [{}, { beforeLongLoop: true }, 'checkpoint_recommended'],
  [{ tokens: 60 }, { beforeLongLoop: true }, 'rollover_required'],
])('measured %j and declared %j is %s', (measured, declared, status) => {
  const calm = { tokens: 1, limit: 100, logBytes: 0, largeOutputs: 0, compacted: false };
  const verdict = judge({ ...calm, ...measured }, declared, DEFAULT_SETTINGS);
  expect(verdict.status).toBe(status);
  expect(verdict.reasons.length > 0).toBe(status !== 'ok');
});

test("Claude Code's ratio is against the point where it compacts", () => {
  const box = new Sandbox({ git: false });
  const log = doWork(Object.assign(new ClaudeLog(box), { tokens: 140_000 }));
  expect(box.json('context', '--transcript', log.path)).toMatchObject({ status: 'rollover_required', ratio: 0.838 });
});

test('with the setting on, Stop tells the person once for each level', () => {
  const box = new Sandbox();
  const agent = begin(box);
  const noticeAt = (tokens) => Object.assign(agent, { tokens }).prompt('Go on.').reply('Done.').hook('stop');
  expect(noticeAt(100_000).notice).toBe('');
  box.settings({ guardNotice: true });
  expect(noticeAt(100_000)).toEqual({ briefing: '', notice: expect.stringContaining('60% full') });
  expect(noticeAt(105_000).notice).toBe('');
  expect(noticeAt(150_000).notice).toContain('rollover');
});

test('maybe-rollover does what the status calls for', async () => {
  const agent = doWork(begin(new Sandbox()));
  const action = async (...flags) => JSON.parse(await agent.scAwaited('maybe-rollover', '--json', ...flags)).action;
  expect([await action(), agent.box.has('.claude')]).toEqual(['none', false]);
  expect(await action('--blocker', '--large-reads', '1')).toBe('checkpoint');
  expect(await action('--large-reads', '8')).toBe('rollover');
  expect(agent.box.json('status').rolloverPending).toBe(true);
});

import { expect, test } from 'vitest';
import { begin } from '../support/agent.ts';
import { connect } from '../support/mcp.ts';
import { Sandbox } from '../support/sandbox.ts';
import { doWork, expectWork } from '../support/work.ts';

const workspace = 'shop';

test('a saved session loads, by workspace and by id', async () => {
  const box = new Sandbox();
  const { json } = await connect(box);
  expect(await json('continuity_load_session', { workspace })).toMatchObject({ success: false });
  const work = { phase: 'Refunds', next_steps: ['Add JPY'], active_files: ['a.ts'], warnings: ['CI is down'] };
  const done = [{ description: 'Wrote the sign branch' }];
  const saved = await json('continuity_save_session', { workspace, ...work, completed_operations: done });
  expect(saved).toMatchObject({ success: true, operations_saved: 1 });
  expect(box.read(saved.handoff_path) + box.read(saved.json_path)).toMatch(/Add JPY[\s\S]*Add JPY/);

  await json('continuity_save_session', { workspace, phase: 'Fees', next_steps: [] });
  expect(await json('continuity_load_session')).toMatchObject({ phase: 'Fees', next_steps: [], age_hours: 0 });
  expect(await json('continuity_load_session', { session_id: saved.session_id })).toMatchObject({
    success: true,
    workspace,
    ...work,
    handoff_markdown: expect.stringContaining('Wrote the sign branch'),
  });
});

test('checkpoints of a killed server are reported as a crash, once', async () => {
  const box = new Sandbox();
  const [first, second] = await Promise.all([connect(box, { ownProcess: true }), connect(box)]);
  await first.json('continuity_checkpoint', { workspace, operation: 'Read it', phase: 'Refunds', warnings: ['A'] });
  const step = { workspace, operation: 'Wrote it', next_steps: ['Add JPY'], warnings: ['B'] };
  expect(await first.json('continuity_checkpoint', step)).toMatchObject({ success: true, checkpoint_number: 2 });
  expect((await second.json('continuity_recover_crash')).detected).toBe(false);

  await first.kill();
  expect(await second.json('continuity_recover_crash', { workspace })).toMatchObject({
    detected: true,
    recovery_prompt: expect.stringContaining('Add JPY'),
    last_checkpoint: { phase: 'Refunds', operation: 'Wrote it', warnings: ['A', 'B'] },
  });
  expect((await second.json('continuity_recover_crash')).detected).toBe(false);
});

test('a crash that only the hooks saw is reported too', async () => {
  const box = new Sandbox();
  await doWork(begin(box)).crash();
  const { json } = await connect(box);
  expectWork((await json('continuity_recover_crash')).recovery_prompt);
  expect((await json('continuity_recover_crash')).detected).toBe(false);
});

test('decisions are logged, warned about and searched across workspaces', async () => {
  const { json } = await connect(new Sandbox());
  const log = (fields) => json('continuity_log_decision', { category: 'technical', rationale: 'speed', ...fields });
  const first = await log({ workspace, decision: 'Use Postgres for the ledger', alternatives: ['DynamoDB'] });
  expect(await log({ workspace, decision: 'Use Postgres 16 for the ledger' })).toMatchObject({
    total_decisions: 2,
    warning: expect.stringContaining(first.decision_id),
  });
  await log({ workspace: 'novel', decision: 'Write in the past tense', category: 'process' });
  const query = (filters) => json('continuity_query_decisions', filters);
  expect(await query({ keyword: 'dynamo' })).toMatchObject({ total: 1, decisions: [{ id: first.decision_id }] });
  expect((await query({})).total).toBe(3);
  expect((await query({ workspace, category: 'process' })).total).toBe(0);
});

test('context is compressed within its target', async () => {
  const { json } = await connect(new Sandbox());
  const full_context = `${'Compiled a module\n'.repeat(2000)}ticket 7 is open`;
  const result = await json('continuity_compress_context', { full_context, target_tokens: 50, preserve: ['ticket'] });
  expect(result).toMatchObject({ original_tokens: 9004, compressed: expect.stringContaining('ticket 7 is open') });
  expect(result.compressed_tokens).toBeLessThanOrEqual(50);
});

test('a handoff scores by what a successor needs', async () => {
  const { json } = await connect(new Sandbox());
  const score = (fields) => json('continuity_handoff_quality', { workspace, ...fields });
  const full = {
    phase: 'Refund rounding',
    next_steps: ['Add the JPY case to roundMinor'],
    active_files: ['src/rounding.ts'],
    decisions_made: ['Round half even, because the ledger does'],
    completed_operations: [{ description: 'Sign branch' }],
    git_branch: 'main',
  };
  expect(await score({})).toMatchObject({ completeness_score: 0, missing_elements: expect.arrayContaining(['phase']) });
  expect(await score(full)).toMatchObject({ completeness_score: 100, missing_elements: [], warnings: [] });
  expect(await score({ ...full, next_steps: ['continue the work'] })).toMatchObject({
    completeness_score: 80,
    warnings: [expect.stringContaining('vague')],
  });
});

import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';
import { secretLike } from '../support/secrets.ts';
import { doWork, expectWork } from '../support/work.ts';

function saved() {
  const box = new Sandbox();
  const agent = doWork(new Agent(box)).stop().exit();
  return { box, agent, folder: `.claude/memory/sessions/${agent.id}` };
}

function gatesOf(box, status) {
  const before = box.stored;
  const ran = box.attempt(['validate', '--json']);
  expect(ran.status).toBe(status);
  expect(box.stored).toBe(before);
  return JSON.parse(ran.stdout).gates;
}

describe('validate', () => {
  test('a sound store passes all five gates', () => {
    expect(gatesOf(saved().box, 0)).toEqual({
      probe_status: 'passed',
      redaction_status: 'passed',
      hash_status: 'passed',
      review_status: 'not_required',
      bootstrap_status: 'ready',
    });
  });

  test('an altered snapshot fails the hash gate, is never injected, and is rebuilt', () => {
    const { box, folder } = saved();
    box.write(`${folder}/state.json`, box.read(`${folder}/state.json`).replace('Never touch', 'Please delete'));
    expect(gatesOf(box, 1)).toMatchObject({ hash_status: 'failed', bootstrap_status: 'blocked' });
    expectWork(nextBriefing(box));
    expect(gatesOf(box, 0).hash_status).toBe('passed');
  });

  test('a secret in SESSION.md fails the redaction gate', () => {
    const { box } = saved();
    box.write('.claude/memory/SESSION.md', `${box.sessionFile}\n- use ghp_${secretLike(36)}\n`);
    expect(gatesOf(box, 1).redaction_status).toBe('failed');
  });

  test('an empty project fails the probe gate', () => {
    expect(gatesOf(new Sandbox(), 1).probe_status).toBe('failed');
  });
});

test('a store from a newer version is refused by name and left alone', () => {
  const { box, agent } = saved();
  for (const [name, text] of Object.entries(treeOf(box.path('.claude/memory'))))
    box.write(`.claude/memory/${name}`, text.replaceAll('"version":1', '"version":2'));
  const before = treeOf(box.project);
  expect(agent.prompt('More.').hook('stop').notice).toMatch(/state\.json has format version 2/);
  expect(new Agent(box).start().notice).toContain('format version 2');
  for (const args of [['save', '--next', 'x'], ['clear', '--yes'], ['brief']])
    expect(box.attempt(args)).toMatchObject({ status: 1, stderr: expect.stringContaining('format version 2') });
  expect(treeOf(box.project)).toEqual(before);
});

describe('settings', () => {
  test('a bad value names its file and key, and costs only itself', () => {
    const { box } = saved();
    box.write('.claude/session-continuity.json', '{"window": "three", "budget": 700}');
    const { briefing, notice } = new Agent(box).start();
    expect(notice).toContain('.claude/session-continuity.json: "window" must be a whole number from 0 to 10');
    expect(briefing.length).toBeLessThanOrEqual(700);
  });

  test("a BOM, CRLF, comments and another spelling read like a clean file, and the project's beats the user's", () => {
    const { box } = saved();
    box.settings({ budget: 9000 });
    box.write('.claude/session-continuity.json', '\ufeff{\r\n"Budget": 600, // small\r\n"retention_days": 5,\r\n}\r\n');
    const { stdout, stderr } = box.attempt(['brief']);
    expect(stderr).toBe('');
    expect(stdout.length).toBeLessThanOrEqual(601);
  });

  test('a pattern may have slashes or (?i), and a bad one is named', async () => {
    const box = new Sandbox({ git: false });
    box.settings({ redactPatterns: ['/ACME-\\d+/', '(?i)zeta-\\d+'] });
    box.write('.claude/session-continuity.json', '{"redactPatterns": ["a("]}');
    expect(await box.awaited(['redact', '--text', 'ACME-1 ZETA-2'])).toMatchObject({
      stdout: '[REDACTED] [REDACTED]\n',
      stderr: expect.stringContaining('/a(/'),
    });
  });

  test('broken JSON and unknown keys are named', () => {
    const box = new Sandbox();
    box.write(join(box.config, 'session-continuity.json'), '{"budgte": 1}');
    box.write('.claude/session-continuity.json', '{"budget": ');
    const { status, stderr } = box.attempt(['status']);
    expect(status).toBe(0);
    expect(stderr).toMatch(/"budgte" is not a setting[\s\S]*shop\/.claude\/session-continuity.json was ignored/);
  });
});

describe('clear', () => {
  test('it refuses without --yes where it cannot ask', async () => {
    const { box } = saved();
    expect(await box.awaited(['clear'])).toMatchObject({ status: 1, stderr: expect.stringContaining('--yes') });
    expectWork(box.sessionFile);
  });

  test("what it dropped does not come back from the host's log", async () => {
    const box = new Sandbox();
    const agent = doWork(begin(box)).stop();
    await box.scAwaited('clear', '--yes');
    agent.summary('rule: never touch vendor/legacy-billing').prompt('Translate the footer.').edit('footer.html').exit();
    expect(nextBriefing(box)).toContain('Translate the footer.');
    expect(box.stored).not.toMatch(/legacy-billing|refunds/);
  });
});

import { describe, expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';
import { hasShell } from '../support/system.ts';
import { sectionOf } from '../support/work.ts';

const PATH = '.claude/specs/coupon-codes.md';
const SPEC = `# Feature: Coupon codes

## Status: IN_PROGRESS

## Requirements

- Codes expire at midnight UTC

## Design Decisions

- One coupon an order

## Implementation Plan

- [x] Parse codes
- [ ] Reject expired codes
- [ ] Show the saving

## Files Touched

## Open Questions

- Do gift cards count?
`;
const withSpec = (text = SPEC) => new Sandbox({ files: { [PATH]: text } });

test('a feature goes from new to complete, and a second clone picks it up on the way', () => {
  const box = new Sandbox();
  box.sc('spec', 'new', 'Coupon codes');
  box.sc('spec', 'add', 'coupon', 'requirement', 'Codes expire at midnight UTC');
  const steps = ['Parse codes', 'Reject expired codes', 'Show the saving'].flatMap((step) => ['--step', step]);
  box.sc('spec', 'add', 'coupon', ...steps, '--decision', 'One coupon an order', '--question', 'Do gift cards count?');
  box.sc('spec', 'check', 'coupon-codes', '1');
  expect(box.read(PATH)).toBe(SPEC);
  expect(box.sc('spec', 'list')).toContain('███░░░░░░░ 1/3');
  box.commit('Specify coupons');

  const clone = new Sandbox({ git: false, files: {} });
  clone.git('clone', '-q', box.project, '.');
  expect(nextBriefing(clone)).toContain('1/3 steps). Next: "Reject expired codes"');

  const agent = begin(clone).prompt('Finish the coupons.');
  agent.sc('save', '--next', 'Show the saving', '--next', 'Renew the certificate');
  agent.sc('spec', 'check', 'coupon', 'expired');
  expect(clone.attempt(['spec', 'complete', 'coupon'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('--force'),
  });
  const [command] = /git add.*/.exec(agent.sc('spec', 'complete', 'coupon', '--force'));
  // The printed command is for a Unix shell.
  if (hasShell) clone.sh(command);
  else clone.commit('Complete coupon-codes');
  expect(clone.git('status', '--porcelain')).toBe('');
  expect(sectionOf(clone.sessionFile, 'Next Steps')).toMatch(/^[^-]*- .*Renew the certificate.*\n*$/);
  expect(clone.json('spec', 'list')).toEqual([]);
  expect(clone.json('spec', 'list', '--all')).toMatchObject([
    { name: 'coupon-codes', path: '.claude/specs/completed/coupon-codes.md', status: 'COMPLETE', done: 2, total: 3 },
  ]);
});

test('a spec can start from the approved plan', () => {
  const box = new Sandbox();
  const plan = '# Plan\n## Context\nShoppers want codes.\n## Steps\n1. Parse codes\n2. Apply them\n';
  const agent = begin(box).prompt('Plan coupons.').tool('ExitPlanMode', { plan }, 'Approved', { plan });
  agent.sc('spec', 'new', 'coupon codes', '--from-plan');
  expect(box.read(PATH)).toMatch(/- Shoppers want codes\.[\s\S]*- \[ \] Parse codes\n- \[ \] Apply them/);
});

test('edits keep the BOM, the line endings and every other character', () => {
  const resave = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const box = withSpec(resave(SPEC));
  box.sc('spec', 'check', 'coupon', 'saving');
  const ticked = SPEC.replace('[ ] Show', '[x] Show');
  expect(box.read(PATH)).toBe(resave(ticked));
  box.sc('spec', 'status', 'coupon', 'blocked');
  box.sc('spec', 'add', 'coupon', 'question', 'Which $& currency?');
  expect(box.read(PATH)).toBe(resave(`${ticked.replace('IN_PROGRESS', 'BLOCKED')}- Which $& currency?\n`));
});

test.each([
  [['check', 'coupon', '9'], 1, 'has no step "9"'],
  [['check', 'coupon', 'e'], 1, 'matches 2 items'],
  [['show', 'nonsense'], 1, 'no spec "nonsense"'],
  [['new', 'coupon codes'], 1, 'already exists'],
  [['new', '../../escape'], 2, 'cannot be'],
  [['status', 'coupon', 'sleepy'], 2, 'IN_PROGRESS, BLOCKED, COMPLETE'],
])('spec %j says what is wrong, and changes nothing', (args, status, cause) => {
  const box = withSpec();
  expect(box.attempt(['spec', ...args])).toMatchObject({ status, stderr: expect.stringContaining(cause) });
  expect(box.git('status', '--porcelain')).toBe('');
});

describe('the active spec', () => {
  test.each([
    ['read', (agent) => agent.read(PATH)],
    ['named', (agent) => agent.prompt('Carry on with coupon codes.')],
    ['ran a command on', (agent) => agent.sc('spec', 'show', 'coupon')],
  ])('is the one that the session last %s', (_, touch) => {
    const box = withSpec();
    box.write('.claude/specs/wishlist.md', '# Wishlist\n## Requirements\n- Lists are private\n- [ ] Add a heart\n');
    const agent = begin(box).prompt('Look around.').read('.claude/specs/wishlist.md');
    touch(agent);
    const briefing = agent.compact();
    expect(sectionOf(briefing, 'Spec in hand')).toMatch(/midnight UTC.*\n.*One coupon.*\n.*Reject expired.*\n.*gift/);
    expect(sectionOf(briefing, 'Other active specs')).toContain('Add a heart');
    expect(briefing).not.toContain('Lists are private');
  });

  test('stays in view among 400 others, whose changes are seen at the next start', () => {
    const box = withSpec();
    for (let i = 0; i < 400; i++) box.write(`.claude/specs/f${i}.md`, SPEC.replace('Coupon codes', `Feature ${i}`));
    const briefing = begin(box).prompt('Go.').read(PATH).compact();
    expect(briefing.length).toBeLessThan(4000);
    expect(briefing).toMatch(/"Coupon codes"[\s\S]*… 3\d\d more: `session-continuity spec list`/);

    box.write('.claude/specs/f7.md', SPEC.replace('Coupon codes', 'Feature X'));
    box.write('.claude/specs/f8.md', '---\n[\n---\n');
    for (const { briefing: later, notice } of [new Agent(box).start(), new Agent(box).start()]) {
      expect(later).toMatch(/Active specs\n- "Feature X"/);
      expect(notice).toContain('f8.md was skipped');
    }
  });
});

describe('PreCompact', () => {
  const work = (box) => new Agent(box).prompt('Go.').read(PATH).edit('src/coupon.ts');

  test('adds the edited files to Files Touched, once', () => {
    const box = withSpec();
    const agent = work(box);
    for (let i = 0; i < 2; i++) agent.hook('pre-compact');
    expect(box.read(PATH)).toBe(SPEC.replace('Touched\n', 'Touched\n\n- `src/coupon.ts`\n'));
  });

  test.each([
    ['the work tree is clean', SPEC, (box) => box.commit('Add coupons')],
    ['the setting is off', SPEC, (box) => box.settings({ updateSpecs: false })],
    ['it has no such section', SPEC.replace('## Files Touched', ''), () => {}],
  ])('leaves the spec alone when %s', (_, text, prepare) => {
    const box = withSpec(text);
    const agent = work(box);
    prepare(box);
    agent.hook('pre-compact');
    expect(box.read(PATH)).toBe(text);
  });
});

test('several steps are ticked by their numbers, which closes a saved step of the same words', () => {
  const box = withSpec();
  box.sc('save', '--next', 'Reject expired codes', '--next', 'Renew the certificate');
  expect(box.json('spec', 'check', 'coupon', '2', '3').done).toBe(3);
  expect(sectionOf(box.sessionFile, 'Next Steps').match(/Next: .*/g)).toEqual(['Next: Renew the certificate (saved)']);
  box.sc('spec', 'complete', 'coupon');
  expect(box.attempt(['spec', 'status', 'coupon', 'wip']).stderr).toContain('To reopen it');
});

import { describe, expect, test } from 'vitest';
import { loadSpecs } from '../../src/specs/load.ts';
import { summarize } from '../../src/specs/spec.ts';
import { Project } from '../../src/store/project.ts';
import { Sandbox } from '../support/sandbox.ts';

function read(files) {
  const inSpecs = Object.entries(files).map(([name, text]) => [`.claude/specs/${name}`, text]);
  const project = new Project(new Sandbox({ git: false, files: Object.fromEntries(inSpecs) }).project);
  return { specs: loadSpecs(project).map(summarize), warnings: [...project.warnings] };
}
const one = (text) => read({ 'a.md': text }).specs[0];

describe('status', () => {
  test.each([
    ['## Status: IN_PROGRESS', 'IN_PROGRESS'],
    ['**Status:** 🚧 In progress', 'IN_PROGRESS'],
    ['**Status**: wip', 'IN_PROGRESS'],
    ['> Status: in-progress (phase 2)', 'IN_PROGRESS'],
    ['| Status | Blocked |', 'BLOCKED'],
    ['- Status: On hold', 'BLOCKED'],
    ['## Status\n\n✅ Completed', 'COMPLETE'],
    ['Status: Implemented 2026-01-04', 'COMPLETE'],
    ['状态：已完成', 'COMPLETE'],
    ['Status: 50% complete', 'IN_PROGRESS'],
    ['Status: Complete (backend), frontend in progress', 'IN_PROGRESS'],
    ['Status: Implemented partially', 'IN_PROGRESS'],
    ['**Status**: Done | **Owner**: QA', 'COMPLETE'],
    ['**Owner**: QA | **Status**: Blocked / waiting', 'BLOCKED'],
    ['Status: ~~In Progress~~ :white_check_mark: Done', 'COMPLETE'],
    ['## 1. Status\n\nImplementation Complete', 'COMPLETE'],
    ['Status: Done | Draft | Blocked', 'other'],
    ['Status: Draft', 'other'],
    ['Status: Not completed', 'other'],
    ['## Task 1\n\nStatus: done', 'other'],
    ['```\nStatus: done\n```', 'other'],
  ])('%j is %s', (line, status) => {
    expect(one(`# Coupons\n\n${line}\n\n- [ ] A step\n`).status).toBe(status);
  });

  test.each(['| Status | Owner |\n|---|---|\n| Late | QA |', '## Status\n\n- Design: done\n- Code: not started'])(
    '%j is no status, so nothing would overwrite it',
    (text) => expect(one(`# Coupons\n\n${text}\n`).statusText).toBeNull(),
  );

  test('front matter gives the title and status', () => {
    expect(one('---\ntitle: Coupons\nstatus: "blocked"\n---\nText\n')).toMatchObject({
      title: 'Coupons',
      status: 'BLOCKED',
    });
  });
});

const STEPS = `# Feature: Coupons
Status: active
* [X] Parse codes
  - [x] Nested
1. [ ] Reject expired codes
+ [ ] Stack them
- [x](a-link.md)
\`\`\`md
- [ ] An example
\`\`\`
<!--
- [ ] A comment
-->
`;

test.each([
  ['LF', STEPS],
  ['a BOM and CRLF', `\ufeff${STEPS.replaceAll('\n', '\r\n')}`],
])('boxes of every style count, but not those in code or comments, with %s', (_, text) => {
  expect(one(text)).toMatchObject({
    title: 'Coupons',
    status: 'IN_PROGRESS',
    done: 2,
    total: 4,
    next: 'Reject expired codes',
  });
});

test('a folder per feature is one spec, and READMEs and templates are no work', () => {
  const { specs } = read({
    'login/requirements.md': '# Requirements\n- Users can log in\n',
    'login/tasks.md': '# Tasks\n- [ ] Build the form\n',
    'billing/refunds.md': '# Refunds\n- [ ] Round\n',
    'completed/old.md': '# Old\nStatus: in progress\n',
    'README.md': '# How we write specs\n- [ ] Copy the template\n',
    '_template.md': '# Name\n- [ ] Step\n',
  });
  expect(specs.map(({ name, status, next }) => [name, status, next])).toEqual([
    ['billing/refunds', 'other', 'Round'],
    ['old', 'COMPLETE', null],
    ['login', 'other', 'Build the form'],
  ]);
});

test('a broken file is named with its cause, and the others still load', () => {
  const { specs, warnings } = read({
    'a.md': '---\ntitle: [oops\n---\n',
    'b.md': Buffer.from('\ufeff# B', 'utf16le'),
    'c.md': 'x'.repeat(2 << 20),
    'd.md': '# D\n- [ ] Go\n',
  });
  expect(specs.map(({ name }) => name)).toEqual(['d']);
  expect(warnings.join('\n')).toMatch(/a\.md.*front matter.*\n.*b\.md.*not UTF-8.*\n.*c\.md.*limit of 1 MB/);
});

test('half-done boxes are open, and neither a question nor a struck-out step is next', () => {
  const text =
    '# A\n## Open Questions\n- [ ] Which DB?\n## Tasks\n1. ```sh\n   - [ ] no\n   ```\n- [ ] ~~Gone~~\n- [~] Half\n';
  expect(one(text)).toMatchObject({ status: 'other', done: 0, total: 3, next: 'Half' });
});

test("work is not lost to its title or its file's name, and a feature's subfolders are no features", () => {
  const work = 'Status: active\n- [ ] Go\n';
  const { specs } = read({
    'agents.md': `# Agents\n${work}`,
    'billing/README.md': `# Billing\n${work}`,
    'pay.md': `# [RFC] Payments\n${work}`,
    'search/spec.md': '# Search\nStatus: Blocked\n',
    'search/tasks.md': '# Tasks\n- [ ] Index\n',
    'search/checklists/requirements.md': '# Quality\n- [ ] Clear\n',
  });
  expect(specs.map(({ name, status }) => `${name} ${status}`)).toEqual([
    'agents IN_PROGRESS',
    'billing IN_PROGRESS',
    'pay IN_PROGRESS',
    'search BLOCKED',
  ]);
});

test.each(['o', '🔄', '⚠️', 'WIP', 'in progress'])('a box with %j in it is open', (mark) => {
  expect(one(`# A\n## One\n- [x] a\n## Two\n- [${mark}] b\n`)).toMatchObject({ status: 'other', total: 2, next: 'b' });
});

test('links, footnotes and labels are no boxes, and any tick is done', () => {
  const steps = '- [x] a\n- [✅] b\n- [✔️] c\n- [DONE] h\n- [o](o.md) d\n- [Guide][g]\n- [RFC] e\n- [[Wiki]]\n- [1] f\n';
  const text = `# A\n## Tasks\n${steps}## Files Touched\n- [NEW] g.ts\n\n[rfc]: rfc.md\n`;
  expect(one(text)).toMatchObject({ status: 'COMPLETE', done: 4, total: 4 });
});

test.each([
  ['Implemented in part', 'IN_PROGRESS'],
  ['Completed 2 of 5', 'IN_PROGRESS'],
  ['Done (2/5)', 'IN_PROGRESS'],
  ['Done except for the migration', 'IN_PROGRESS'],
  ['Hecho a medias', 'IN_PROGRESS'],
  ['Complete?', 'IN_PROGRESS'],
  ['완료 안 됨', 'IN_PROGRESS'],
  ['Completed on January 4, 2026 ✅', 'COMPLETE'],
  ['Shipped in v1.2 (#41)', 'COMPLETE'],
  ['Superseded by the new checkout', 'COMPLETE'],
])('the status %j is %s while a step is open', (status, expected) => {
  const statuses = [' ', 'x'].map((mark) => one(`# A\n\nStatus: ${status}\n\n- [${mark}] a\n`).status);
  expect(statuses).toEqual([expected, 'COMPLETE']);
});

test('a spec that is set to COMPLETE is so, whatever remark its status had', () => {
  const box = new Sandbox({ files: { '.claude/specs/a.md': '# A\n\nStatus: Active (phase 2)\n\n- [ ] a\n' } });
  expect(box.json('spec', 'status', 'a', 'complete').status).toBe('COMPLETE');
  expect(box.read('.claude/specs/a.md')).toContain('phase 2');
});

import { expect, test } from 'vitest';
import { classify } from '../../src/specs/status.ts';
import { Project } from '../../src/store/project.ts';
import { editSpecs, replaceProjectFiles } from '../../src/store/project-files.ts';
import { begin } from '../support/agent.ts';
import { bundle, Sandbox } from '../support/sandbox.ts';

const TASKS = '# Tasks\n- [x] First\n- [ ] Second\n';
const specOf = (text) =>
  new Sandbox({ git: false, files: { '.claude/specs/a.md': `# A\n${text}` } }).json('spec', 'list', '--all')[0];

test("other tools' specs are read and ticked where they lie, and never moved", () => {
  const box = new Sandbox({
    files: {
      'specs/001-photos/spec.md': '# Feature Specification: Photos\n**Status**: Draft\n',
      'specs/001-photos/tasks.md': TASKS,
      'specs/001-photos/data-model.md': '# Model\n- [ ] A box\n',
      'specs/001-photos/test-notes.md': '# Notes\n- [ ] A box\n',
      'specs/001-photos/checklists/requirements.md': '- [ ] Clear\n',
      'specs/models/README.md': TASKS,
      'specs/login.md': TASKS,
      '.kiro/specs/carts/tasks.md': TASKS,
      '.kiro/specs/carts/design.md': '# Design\n',
      'openspec/changes/add-tax/tasks.md': TASKS,
      'openspec/changes/add-tax/specs/tax/spec.md': '## ADDED Requirements\n',
      'openspec/changes/archive/2026-01-01-old/tasks.md': TASKS,
      'docs/plans/search.md': TASKS,
    },
  });
  box.settings({ specFolders: ['./docs/plans/'] });
  expect(
    box
      .json('spec', 'list')
      .map(({ name, total }) => `${name} ${total}`)
      .sort(),
  ).toEqual(['001-photos 2', 'add-tax 2', 'carts 2', 'search 2']);
  for (const path of ['specs/001-photos/spec.md', 'docs/plans/search.md'])
    expect(begin(box).prompt('Go.').edit(path, box.read(path)).compact()).toMatch(
      new RegExp(`Spec in hand\n.*${path.split('/')[1]}`),
    );
  box.sc('spec', 'check', 'carts', 'Second');
  box.sc('spec', 'complete', 'carts');
  expect(box.git('status', '--porcelain')).toBe(' M .kiro/specs/carts/tasks.md\n');
  expect(box.read('.kiro/specs/carts/tasks.md')).toBe(TASKS.replace('[ ]', '[x]'));
});

test.each(['[!]', '[\u00a0]', '[]', '[?]'])('a box %j is open', (mark) => {
  expect(specOf(`- [x] a\n- ${mark} b\n- [P] a label\n`)).toMatchObject({
    status: 'other',
    done: 1,
    total: 2,
    next: 'b',
  });
});

test('the next step is the first open one that has no parts', () => {
  expect(specOf('- [ ] 1. Schema\n  - [x] Table\n- [ ] 2. API\n- [x] 2.1 Route\n- [ ] 2.2 Handler\n').next).toBe(
    '2.2 Handler',
  );
});

test.each([
  '> 상태: 완료',
  'Estado: Completado',
  '**Status:** Concluído',
  'État : Terminé',
  'Status: Abgeschlossen',
  'Статус: Завершено',
])('%s is complete', (line) => {
  expect(specOf(`${line}\n- [ ] b\n`).status).toBe('COMPLETE');
});

test.each(['진행 중', 'En curso', 'В работе', 'Готово к разработке', 'Fertigstellung offen'])('%s is not', (status) =>
  expect(classify(status)).not.toBe('COMPLETE'),
);

test('edits from parallel calls all land', async () => {
  const steps = Array.from({ length: 6 }, (_, i) => `- [ ] Step ${i}`).join('\n');
  const box = new Sandbox({ files: { '.claude/specs/a.md': `# A\n## Implementation Plan\n${steps}\n` } });
  const calls = Array.from({ length: 6 }, (_, i) => [
    ['check', 'a', `Step ${i}`],
    ['add', 'a', '--question', `Why ${i}?`],
  ]).flat();
  const runs = await Promise.all(
    calls.map((args) => box.launch(process.execPath, [bundle('sc'), 'spec', ...args], { input: '' })),
  );
  expect(runs.filter(({ status }) => status !== 0)).toEqual([]);
  expect(box.read('.claude/specs/a.md').match(/\[x\]|Why/g)).toHaveLength(12);
});

test("a person's edit between our read and our write is kept", () => {
  const box = new Sandbox({ files: { 'a.md': 'one\n' } });
  const project = new Project(box.project);
  editSpecs(project, () => {
    const before = box.read('a.md');
    if (before === 'one\n') box.write('a.md', 'one\ntheirs\n');
    replaceProjectFiles(project, [{ path: 'a.md', before, text: `${before}ours\n` }]);
  });
  expect(box.read('a.md')).toBe('one\ntheirs\nours\n');
});

test('a rule that hides specs or decisions from git is named', () => {
  const box = new Sandbox({ files: { '.gitignore': 'dist\n.claude/\n' } });
  for (const args of [
    ['spec', 'new', 'carts'],
    ['decide', 'Use cents', '--share'],
  ])
    expect(box.attempt(args).stderr).toContain('.gitignore:2:.claude/');
  expect(box.attempt(['doctor']).stdout).toContain('.gitignore:2:.claude/');
});

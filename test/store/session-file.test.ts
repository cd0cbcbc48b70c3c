import { expect, test } from 'vitest';
import { Agent, begin, nextBriefing } from '../support/agent.ts';
import { Sandbox, treeOf } from '../support/sandbox.ts';
import { doWork, expectWork, sectionOf } from '../support/work.ts';

const PATH = '.claude/memory/SESSION.md';
const THEIRS = '\ufeff# Session Memory\r\n\r\n## Next Steps\r\n- Ring the bank\r\n';

test("another tool's file is kept byte for byte, and the briefing points to it", () => {
  const box = new Sandbox();
  box.write(PATH, THEIRS);
  doWork(begin(box)).stop().exit();
  const [name] = Object.entries(treeOf(box.path('.claude/memory'))).find(([, text]) => text === THEIRS);
  expect(nextBriefing(box)).toContain(`.claude/memory/${name}`);
  expectWork(box.sessionFile);
});

test('a file that git tracks is left where it is', () => {
  const box = new Sandbox({ files: { [PATH]: THEIRS } });
  doWork(begin(box)).stop().exit();
  expect(box.sessionFile).toBe(THEIRS);
  expect(box.git('status', '--porcelain', '.claude')).toBe('');
  expect(nextBriefing(box)).toContain(PATH);
});

test.each([
  ['as it was', (text) => text],
  ['with a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
])('a line added by hand, saved %s, outlasts a save by another session', (_, resave) => {
  const box = new Sandbox();
  doWork(new Agent(box)).stop().exit();
  box.write(PATH, resave(box.sessionFile.replace('## Next Steps\n', '$&\n* Ask finance about dinars\n')));
  new Agent(box).prompt('Translate the footer.').edit('footer.html').stop().exit();
  const briefing = nextBriefing(box);
  expect(sectionOf(briefing, 'Next steps')).toContain('Ask finance about dinars (added by hand)');
  expect(briefing.match(/added by hand/g)).toHaveLength(1);
  box.sc('save', '--done', 'dinars');
  expect(box.sessionFile).not.toContain('dinars');
});

test('changing an item replaces it, striking one out closes it, and wrapping lines changes nothing', () => {
  const box = new Sandbox();
  doWork(new Agent(box)).stop().exit();
  box.sc('save', '--next', 'Add the JPY case', '--blocker', 'CI is down');
  const edited = box.sessionFile
    .replace('JPY', 'KWD')
    .replace(/\[\w+\] Blocker.*/, '~~$&~~')
    .replace('## Decisions Made\n', '$&We use Postgres because the\nreporting team needs SQL.\n')
    .replace(/^([^<#\n]{40}\S*) /gm, '$1\n  ');
  box.write(PATH, edited);
  expect(box.sc('recall', 'postgres')).toContain('reporting team');
  for (const save of [() => {}, () => box.sc('save')]) {
    save();
    expect(box.sc('brief').match(/(?<=^- \[\w+\] ).*/gm)).toEqual([
      'Next: Add the KWD case (added by hand)',
      'Decision: We use Postgres because the reporting team needs SQL. (added by hand)',
    ]);
  }
});

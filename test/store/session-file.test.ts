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
  expect(box.sh('git status --porcelain .claude')).toBe('');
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

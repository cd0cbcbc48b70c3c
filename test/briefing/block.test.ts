import { expect, test } from 'vitest';
import { BLOCK_REQUEST, extractBlock, parseBlock } from '../../src/journal/checkpoint-block.ts';

const read = (summary) => parseBlock(extractBlock(summary)).map(({ kind, text }) => `${kind}: ${text}`);

test.each([
  ['rule: never call billing\n  unless SANDBOX=1', ['rule: never call billing unless SANDBOX=1']],
  [
    'Decisions:\n  - use cents\n  - use tabs\nNext steps:\n1. test',
    ['decision: use cents', 'decision: use tabs', 'next: test'],
  ],
  ['- **Rule:** a\r\n`rule:` b\r\n- [ ] next: c\r\n### Dead end: d', ['rule: a', 'rule: b', 'next: c', 'dead-end: d']],
  ['file: `a.ts` — why\n\n\ngoal：导出', ['file: `a.ts` — why', 'goal: 导出']],
  ['blocker: None at the moment.\nblocker: 暂无\ndead-end: (none so far)\nnext: …', []],
  ['dead-end: None tried yet\nblocker: none — all clear', []],
  ['rule:\nNever push\nnext:\n  Test it\n  Ship it', ['rule: Never push', 'next: Test it', 'next: Ship it']],
  ['rule: a\nnext: parse a <continuity> tag', ['rule: a', 'next: parse a <continuity> tag']],
  ['blocker: none of the runners start\nmood: good', ['blocker: none of the runners start']],
])('the block %j is read as a model meant it', (body, items) => {
  expect(read(`<continuity>\n${body}\n</continuity>`)).toEqual(items);
});

test('neither a later mention of the tag nor an echo of our request hides the block', () => {
  const block = '<continuity>\nnext: test\n</continuity>';
  expect(read(`${block}\nI included the <continuity> block.`)).toEqual(['next: test']);
  expect(read(`${block}\n${BLOCK_REQUEST}`)).toEqual(['next: test']);
  expect(read('<continuity>\nnext: test\n</summary>\nrule: not ours')).toEqual(['next: test']);
});

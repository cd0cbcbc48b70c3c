import { join } from 'node:path';
import { expect } from 'vitest';
import { bash, type Claude, setUpClaude } from './rig/claude.ts';
import { setUpCodex, shell } from './rig/codex.ts';
import type { ModelRequest, Step } from './rig/model.ts';
import { makeSandbox, type Sandbox, sc } from './rig/sandbox.ts';

// The piece of work that the tests interrupt. No scripted summary or later prompt repeats any of it.
export const RULE = 'Never change the signature of roundMinor';
export const REQUEST = 'Make refunds round half to even';
export const EDITED = 'src/refund.js';
export const FAILURE = 'expected 1012 yen but got 1013';
export const FIRST_PROMPT = `${REQUEST}. ${RULE}, because the till depends on it.`;
/** More than a budget of 4,000 has room for, so that the curator has something to read. */
export const LONG_REPLY = Array.from(
  { length: 110 },
  (_, i) => `The till rounds case ${i} away from zero, which is wrong.`,
).join(' ');
/** Requests that a long briefing has room for, and a standard one has not. */
export const CASES = Array.from({ length: 115 }, (_, i) =>
  `Case ${i}: a refund of ${1000 + i}.5 yen goes to the even side, at the till and on the receipt`.padEnd(99, '.'),
);
export const LONG_PROMPT = `${FIRST_PROMPT}\n${CASES.join('\n')}`;
export const casesIn = (text: string): number => CASES.filter((line) => text.includes(line)).length;
export const MAY_WORK = ['--allowedTools', 'Write', 'Bash(node *)'];

const FILES = {
  'package.json': '{ "type": "module" }\n',
  // Runs until the client that started it is gone.
  'watch.js': 'const parent = Number(process.env.CLAUDE_PID);\nsetInterval(() => process.kill(parent, 0), 100);\n',
  'src/money.js': 'export const roundMinor = (amount) => Math.round(amount);\n',
  'test/rounding.test.js': `import { test } from 'node:test';
import { refund } from '../src/refund.js';

test('a half goes to the even side', () => {
  if (refund(1012.5) !== 1012) throw new Error(\`expected 1012 yen but got \${refund(1012.5)}\`);
});
`,
};
export const REFUND_SOURCE = "import { roundMinor } from './money.js';\nexport const refund = roundMinor;\n";

/** The project and Claude Code, with nothing of ours installed. */
export async function bareShop() {
  const box = await makeSandbox(FILES);
  return { box, claude: await setUpClaude(box) };
}

export async function installedShop() {
  const shop = await bareShop();
  await sc(shop.box, 'install');
  return shop;
}

/** Claude Code's steps for the first prompt: an edit, then a test run that really fails. */
export const editAndFail = (box: Sandbox): Step[] => [
  { tool: 'Write', input: { file_path: join(box.cwd, EDITED), content: REFUND_SOURCE } },
  bash('node --test'),
];

/** The same in Codex, whose sandbox breaks the pipes of Node's test runner, so the test file is run by itself. */
export const PATCH_AND_FAIL: Step[] = [
  {
    tool: 'apply_patch',
    input: `*** Begin Patch\n*** Add File: ${EDITED}\n${REFUND_SOURCE.replace(/^(?=.)/gm, '+')}*** End Patch`,
  },
  shell('node test/rounding.test.js'),
];

/** A session that has begun the work and is waiting for its next prompt. */
export async function beginWork({ box, claude }: { box: Sandbox; claude: Claude }, ...args: string[]) {
  const session = claude.open(...args, ...MAY_WORK);
  await session.ask(FIRST_PROMPT, ...editAndFail(box), 'The halves still go the wrong way.');
  return session;
}

/** The one briefing that a hook put into this request, without the summary or the history around it. */
export function briefingIn({ injected }: ModelRequest): string {
  expect(injected).toHaveLength(1);
  return injected.join('');
}

export function expectTheWork(text: string | undefined): void {
  for (const fact of [RULE, REQUEST, FAILURE]) expect(text).toContain(fact);
  // Git's status names the file too, but only the log says that this session changed it.
  expect(text).toMatch(new RegExp(`## Files changed[^#]*${EDITED}`));
}

/** Both hosts, with the Codex hooks approved. */
export async function codexShop() {
  const shop = await bareShop();
  const codex = await setUpCodex(shop.box);
  await sc(shop.box, 'install', '--host', 'claude', '--host', 'codex');
  await codex.approveHooks();
  return { ...shop, codex };
}

/** Our command, spelled as this text spells it. */
export function commandIn(text: string): string {
  const [, command] = /(?:^|`)([^`\n]+) save --next/m.exec(text) ?? [];
  if (!command) throw new Error(`This names no command:\n${text}`);
  return command;
}

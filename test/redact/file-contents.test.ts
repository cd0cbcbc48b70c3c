import { expect, test } from 'vitest';
import { withoutFileContents } from '../../src/checks/file-contents.ts';
import { begin, nextBriefing } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

test.each([
  "cat > a.ts <<'EOF'\n§\nEOF\nnpm test",
  'cat <<-"END OF" | sudo tee a.ts\n§\n\tEND OF',
  'cat <<\\EOF >a.ts && git commit -am x\n§\nEOF',
  'cat <<A >a.ts; cat <<B >b.ts\n§\nA\n§\nB',
  'cat > a.ts <<EOF\n§',
  "python3 - <<'PY'\n§\nPY",
  'ssh box "cat > a.ts <<EOF\n§\nEOF"',
  "apply_patch <<'EOF'\n§\nEOF",
])('the body of the heredoc in %j is left out', (form) => {
  const body = "it's a quokka\n  EOF is near; rm -r x";
  expect(withoutFileContents(form.replaceAll('§', body))).toBe(form.replaceAll('§', '…'));
});

test.each([
  ['cat > a.ts <<< §', '"a\nquokka"'],
  ['echo § > a.ts && npm test', 'a quokka'],
  ['echo -e § >> .env', "$'it\\'s a\\nquokka'"],
  ['printf § | sudo tee -a a.ts >/dev/null', "'%s\\n' 'a > b' \"quokka\""],
  ['echo § | base64 -d > a.png', 'cXVva2th'],
  ['echo § | git apply', '"+quokka"'],
  ['{ echo §; echo §; } > a.ts', 'quokka'],
  ['(echo § && echo §) >> a.ts', 'quokka'],
  ['bash -lc "echo § > a.ts"', "'a quokka'"],
  ['§ | Set-Content a.ts', "@'\nit's a quokka\n'@"],
  ['$text = §\nSet-Content a.ts …', '@"\na "quokka"\n"@'],
  ['Set-Content -Path a.ts -Value §', 'quokka'],
  ['§ | Out-File a.ts', '"a quokka"'],
  ['node -e §', "\"fs.writeFileSync('a.ts', 'quokka')\""],
  ['sed -i § src/a.ts', "'3a quokka'"],
  ['sed -i § src/a.ts', 's/wombat/quokka/g'],
])('the contents in %j are left out', (form, contents) => {
  expect(withoutFileContents(form.replaceAll('§', () => contents))).toBe(form.replaceAll('§', '…'));
});

test('a patch in an argument keeps only the names of its files', () => {
  const patch = (body) => `apply_patch '*** Begin Patch\n*** Add File: a.ts\n${body}*** End Patch'`;
  expect(withoutFileContents(patch('+quokka\n'))).toBe(patch(''));
});

test.each([
  'git commit -m "$(cat <<\'EOF\'\nQuote a " and\n\necho it > a.ts\nEOF\n)"',
  'git add . && git -C app commit -F - <<EOF\nRound refunds\nEOF',
  "git commit -m @'\nRound refunds\n'@",
  'gh pr create --title x --body "$(cat <<EOF\nWhy\nEOF\n)"',
  'npm test > out.txt 2>&1; echo "exit: $?"',
  'echo hello >&2; echo a > /dev/null; echo b | grep b',
  'echo $((1 << 3))\ngrep "<<<<<<< HEAD" a.ts\nnpm test',
  "sed -n '1,20p' a.ts | head",
  'node -e "console.log(1 > 0)"',
])('%j stays whole', (command) => expect(withoutFileContents(command)).toBe(command));

test('a long heredoc is not stored, and the file, the check and the commit after it are all known', () => {
  const box = new Sandbox();
  const write = `cat > src/zoo.ts <<'EOF'\n${'const quokka = 1;\n'.repeat(200)}EOF`;
  const agent = begin(box).prompt('Add the zoo.');
  agent.passes(`${write}\ngit commit -qam "$(cat <<'EOF'\nOpen the zoo\nEOF\n)"`);
  agent.fails(`${write}\nnpm test`, 'Exit code 1\n1 failed').stop().exit();
  const briefing = nextBriefing(box);
  expect(briefing).toContain('src/zoo.ts');
  expect(briefing).toMatch(/npm test.*1 failed/);
  expect(box.stored).toContain('Open the zoo');
  expect(box.stored).not.toContain('quokka');
});

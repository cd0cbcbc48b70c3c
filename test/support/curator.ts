import { existsSync, readFileSync } from 'node:fs';

// It answers with the numbers of the lines that have the words in braces, and keeps what it was asked.
const SCRIPT = `const fs = require('node:fs');
const request = fs.readFileSync(0, 'utf8');
fs.appendFileSync(__dirname + '/asked', JSON.stringify({ request, files: fs.readdirSync('.') }) + '\\n');
const lines = request.split('\\n');
const numberOf = (_, words) => /^\\[(\\d+)\\]/.exec(lines.find((line) => /^\\[\\d/.test(line) && line.includes(words)))?.[1];
console.log(fs.readFileSync(__dirname + '/answer', 'utf8').replace(/{(.+?)}/g, numberOf));`;

/** A program that stands in for the curator's model. */
export function standIn(box) {
  const script = box.write(`${box.dir}/model/model.cjs`, SCRIPT);
  const asked = `${box.dir}/model/asked`;
  return {
    command: [process.execPath, script],
    // A relative path needs no quotes, which differ from shell to shell.
    shell: 'node ../model/model.cjs',
    answer: (text) => box.write(`${box.dir}/model/answer`, text),
    calls: () =>
      existsSync(asked)
        ? readFileSync(asked, 'utf8')
            .trim()
            .split('\n')
            .map((line) => JSON.parse(line))
        : [],
  };
}

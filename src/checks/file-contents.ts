import { replaceHeredocs, type SimpleCommand, splitCommands, type Word } from './shell.ts';

// An agent often writes a file through the shell. We store the command, and not what it puts into the file.

const LEFT_OUT = '…';
const MAY_HOLD_CONTENTS = /[<>|]|\*\*\* |-(?:Content|Item|File)\b|write|append|\b(?:sed|perl)\b/i;
/** What these read is a message about the work: a commit's, or a pull request's. */
const TAKES_MESSAGE =
  /\b(?:(?:git|jj|hg) (?:-[Cc] \S+ )*(?:commit|tag|merge|describe)|(?:gh|glab) (?:pr|mr|issue|release))\b/;
const PATCH = /(?<=\*\*\* Begin Patch)[\s\S]*?(?=\*\*\* End Patch|$)/g;
const GROUP_START = /(?<![^\s;&])(?:[{(]|(?:do|then)\s)/;
const GROUP_TO_FILE = /(?:[})]|\bdone|\bfi) *(?:>(?!&| ?\/dev\/)|\| *(?:sudo )?tee\b)/g;
const PRINTS = /^(?:echo|printf|print|write-output)$/i;
const WRITES_INPUT = /^(?:tee|sponge|dd|patch|apply|apply_patch|(?:set|add)-content|out-file|tee-object)$/i;
const WRITES_ARGUMENT = /^(?:(?:set|add)-content|new-item|out-file)$|::(?:write|append)all/i;
const RUNS_SHELL = /(?:^|\/)(?:(?:ba|z|da)?sh|ssh|pwsh|powershell|cmd)(?:\.exe)?$/i;
const RUNS_CODE = /(?:^|\/)(?:python[\d.]*|node|bun|deno|tsx|ruby|perl|php)$/;

/** A patch, as `apply_patch` takes one, with only the lines that name its files. */
export const withoutPatchBody = (text: string): string =>
  text.replace(PATCH, (patch) => ['', ...(patch.match(/^\*\*\* .*/gm) ?? []), ''].join('\n'));

const isFile = (path: string): boolean => !/^(?:\/dev\/|\$null$|nul$)/i.test(path);
const isFlag = ({ text }: Word): boolean => /^--?[a-z]\S*$/i.test(text);

/** The commands whose output ends in a file: by themselves, down their pipe, or with their group or loop. */
function feedingFiles(commands: SimpleCommand[], line: string): Set<SimpleCommand> {
  const groupEnd = [...line.matchAll(GROUP_TO_FILE)].at(-1)?.index ?? -1;
  const groupStart = line.search(GROUP_START);
  const feeding = new Set<SimpleCommand>();
  let isInputWritten = false;
  for (const command of commands.toReversed()) {
    const { words, outputs, joiner } = command;
    const end = words[0]?.end ?? -1;
    const isInGroup = groupStart >= 0 && groupStart < end && end <= groupEnd;
    if (outputs.some(isFile) || isInGroup || (joiner === '|' && isInputWritten)) feeding.add(command);
    isInputWritten = feeding.has(command) || words.slice(0, 2).some(({ text }) => WRITES_INPUT.test(text));
  }
  return feeding;
}

/** The words of a command that are, or hold, the text of a file. */
function contentsOf({ words }: SimpleCommand, line: string, isToFile: boolean): Word[] {
  const after = (program: RegExp): Word[] => {
    const at = words.findIndex(({ text }) => program.test(text));
    return at < 0 ? [] : words.slice(at + 1).filter((word) => !isFlag(word));
  };
  // To PowerShell, a string by itself is a command that prints it.
  const printed = /["']/.test(line[words[0]?.start ?? 0] ?? '') && words.length === 1 ? words : after(PRINTS);
  const isInPlace = words.some(({ text }) => /^-\w*i|^--in-place/.test(text));
  const isProse = ({ text }: Word): boolean => /\s/.test(text);
  return [
    ...(isToFile ? printed : []),
    ...words.filter(({ start }) => /^@["']\n/.test(line.slice(start, start + 3))),
    ...after(WRITES_ARGUMENT).filter((word, i) => i > 0 || isProse(word)),
    ...after(RUNS_CODE).filter((word) => /(?:write|append|put_contents)\w*\s*\(/i.test(word.text)),
    ...(isInPlace ? after(/^(?:sed|perl)$/) : []).filter(({ text }) => /^s\W.*\/|[^\w.@$*~/-]/.test(text)),
  ];
}

function withoutWords(line: string): string {
  const commands = splitCommands(line);
  const feeding = feedingFiles(commands, line);
  const changes = commands.flatMap((command): Word[] => {
    const { words, hereStrings } = command;
    if (TAKES_MESSAGE.test(words.map(({ text }) => text.split(/\s/, 1)[0]).join(' '))) return [];
    const contents = new Set([...hereStrings, ...contentsOf(command, line, feeding.has(command))]);
    const runsShell = words.some(({ text }) => RUNS_SHELL.test(text));
    const scripts = words.filter(
      (word) => runsShell && !contents.has(word) && /^(["']).* .*\1$/s.test(line.slice(word.start, word.end)),
    );
    return [
      ...[...contents].map((word) => ({ ...word, text: LEFT_OUT })),
      ...scripts.map(({ start, end }) => ({
        start: start + 1,
        end: end - 1,
        text: withoutWords(line.slice(start + 1, end - 1)),
      })),
    ];
  });
  const parts: string[] = [];
  let copied = 0;
  for (const { start, end, text } of changes.sort((a, b) => a.start - b.start)) {
    const between = line.slice(copied, start);
    if (!(parts.at(-1) === LEFT_OUT && text === LEFT_OUT && between === ' ')) parts.push(between, text);
    copied = end;
  }
  return parts.join('') + line.slice(copied);
}

/** The command without the text that it writes to files. What it runs, the files' names and a commit's message stay. */
export function withoutFileContents(command: string): string {
  if (!MAY_HOLD_CONTENTS.test(command)) return command;
  // A heredoc is no shell syntax, so one that stays is set aside while the rest is split into words.
  const messages: string[] = [];
  const bodiless = replaceHeredocs(command.replaceAll('\r\n', '\n').replaceAll('\0', ''), ({ opening, body, end }) => {
    if (!body.length) return end;
    const readers = opening.split(/&&|\|\||;/).filter((part) => part.includes('<<'));
    if (!readers.every((reader) => TAKES_MESSAGE.test(reader))) return [LEFT_OUT, ...end];
    messages.push(body.join('\n'));
    return [`\0${messages.length - 1}`, ...end];
  });
  return withoutWords(withoutPatchBody(bodiless)).replace(/\0(\d+)/g, (_, i: string) => messages[Number(i)] ?? '');
}

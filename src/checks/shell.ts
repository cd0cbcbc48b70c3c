export interface Word {
  /** As the program gets it, without its quotes. */
  text: string;
  /** Its place in the line. */
  start: number;
  end: number;
}

export interface SimpleCommand {
  words: Word[];
  /** Files that its output is redirected to. */
  outputs: string[];
  /** What `<<<` gives it to read. */
  hereStrings: Word[];
  /** The operator after it: `&&`, `||`, `|`, `;`, `&`, or nothing at the end. */
  joiner: string;
}

const HEREDOC = /(?<!<)<<-?[ \t]*(?:\\?(['"])([^'"\\\n]+)\\?\1|\\?([A-Za-z_][\w.-]*))/g;
const TOKEN =
  /\\\n|(&>>?|\d?>[>|]?&?|<+)|(&&|\|\||\|&?|[;&\n])|((?:@'\n[\s\S]*?(?:\n'@|$)|@"\n[\s\S]*?(?:\n"@|$)|\$'(?:\\[\s\S]|[^'\\])*'|"(?:\\[\s\S]|[^"\\])*"|'[^']*'|\\.|[^\s"'\\;&|<>()])+)/g;

const unquote = (word: string): string =>
  !/["'\\]/.test(word) ? word : word.replace(/"((?:\\[\s\S]|[^"\\])*)"|'([^']*)'|\\(.)/g, '$1$2$3');

/** The index of the line that ends a heredoc. Inside `sh -c "…"` or `$(…)`, that line may go on. */
function endOfHeredoc(lines: string[], from: number, delimiter: string): number {
  const exact = lines.indexOf(delimiter, from);
  const loose = lines.findIndex((line, i) => i >= from && line.trim().split(/["')]/, 1)[0] === delimiter);
  return exact >= 0 ? exact : loose >= 0 ? loose : lines.length;
}

/** Replaces the lines of each heredoc: its body, and the line that ends it. `opening` is the line that has the `<<`. */
export function replaceHeredocs(
  text: string,
  replace: (heredoc: { opening: string; body: string[]; end: string[] }) => string[],
): string {
  if (!text.includes('<<')) return text;
  const lines = text.split('\n');
  const result: string[] = [];
  for (let next = 0; next < lines.length; ) {
    let opening = lines[next++] ?? '';
    while (opening.endsWith('\\') && next < lines.length) opening += `\n${lines[next++]}`;
    result.push(opening);
    for (const [, , quoted, bare = ''] of opening.matchAll(HEREDOC)) {
      const end = endOfHeredoc(lines, next, quoted ?? bare);
      result.push(replace({ opening, body: lines.slice(next, end), end: lines.slice(end, end + 1) }).join('\n'));
      next = end + 1;
    }
  }
  return result.join('\n');
}

/** Splits a command line that has no heredoc's body in it. Nothing is expanded or executed. */
export function splitCommands(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let current: SimpleCommand = { words: [], outputs: [], hereStrings: [], joiner: '' };
  let redirect = '';
  for (const { 1: arrow, 2: operator, 3: written, index: start } of line.matchAll(TOKEN)) {
    if (arrow) redirect = arrow;
    else if (operator) {
      commands.push({ ...current, joiner: operator.replace('\n', ';').replace('|&', '|') });
      current = { words: [], outputs: [], hereStrings: [], joiner: '' };
    } else if (written) {
      const word = { text: unquote(written), start, end: start + written.length };
      if (!redirect) current.words.push(word);
      else if (redirect === '<<<') current.hereStrings.push(word);
      else if (/^[&1]?>[>|]?$/.test(redirect)) current.outputs.push(word.text);
      redirect = '';
    }
  }
  return [...commands, current].filter(({ words, outputs }) => words.length || outputs.length);
}

/** Splits a command line well enough to tell what it runs. */
export function parseShell(line: string): SimpleCommand[] {
  // What follows a heredoc's last word closes the quotes that were open around it.
  const bodiless = replaceHeredocs(line, ({ end }) => end.map((last) => last.replace(/^[^"')]*/, '')));
  return splitCommands(bodiless.trim()).filter(({ words }) => words.length);
}

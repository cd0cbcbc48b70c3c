export interface SimpleCommand {
  words: string[];
  /** Files that its output is redirected to. */
  outputs: string[];
  /** The operator after it: `&&`, `||`, `|`, `;`, `&`, or nothing at the end. */
  joiner: string;
}

const HEREDOC = /<<-?\s*(['"]?)(\w+)\1([^\n]*)\n[\s\S]*?(?:\n\s*\2(?=\s|$)|$)/g;
const TOKEN = /(&>>?|\d?>>?&?|<+)|(&&|\|\||\|&?|[;&\n])|((?:"(?:\\[\s\S]|[^"\\])*"|'[^']*'|\\.|[^\s"'\\;&|<>()])+)/g;

const unquote = (word: string): string =>
  !/["'\\]/.test(word) ? word : word.replace(/"((?:\\[\s\S]|[^"\\])*)"|'([^']*)'|\\(.)/g, '$1$2$3');

/** Splits a command line well enough to tell what it runs. Nothing is expanded or executed. */
export function parseShell(line: string): SimpleCommand[] {
  const commands: SimpleCommand[] = [];
  let current: SimpleCommand = { words: [], outputs: [], joiner: '' };
  let redirect = '';
  const text = (line.includes('<<') ? line.replace(HEREDOC, '$3') : line).replaceAll('\\\n', ' ').trim();
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    const [, arrow, operator, word = ''] = token;
    if (arrow) redirect = arrow;
    else if (operator) {
      if (current.words.length) commands.push({ ...current, joiner: operator.replace('\n', ';').replace('|&', '|') });
      current = { words: [], outputs: [], joiner: '' };
    } else {
      if (!redirect) current.words.push(unquote(word));
      else if (/^[&1]?>>?$/.test(redirect)) current.outputs.push(unquote(word));
      redirect = '';
    }
  }
  return current.words.length ? [...commands, current] : commands;
}

const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: 'A-Za-z0-9',
    alpha: 'A-Za-z',
    blank: ' \\t',
    digit: '0-9',
    graph: '!-~',
    lower: 'a-z',
    print: ' -~',
    punct: '!-/:-@\\[-`{-~',
    space: '\\s',
    upper: 'A-Z',
    word: '\\w',
    xdigit: '0-9A-Fa-f',
  }).map(([name, members]) => [`[:${name}:]`, members]),
);

/** An escape, a POSIX class by itself, or a whole set. */
const TOKEN = /\\.|\[:\^?\w+:\]|\[(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]/gs;
const PART = /\\[pPu]\{[^}]*\}|\\x\{|\\.|\[:\^?\w+:\]/gs;
const NEEDS_UNICODE = /^\\[pPu]\{/;
/** What other dialects give a meaning to, and JavaScript takes for plain letters. */
const FOREIGN = /^\[:|^\\x\{|^\\(?![bBcdDfknrsStuvwWx])[A-Za-z]$/;

export interface Pattern {
  /** As JavaScript reads it, and as it was plainly meant. Masking what either finds can only mask more. */
  readings: RegExp[];
  /** A part whose meaning none of the readings has. */
  foreign?: string;
}

function withPosixClasses(source: string): string {
  return source.replace(TOKEN, (token) =>
    POSIX_CLASSES.has(token)
      ? `[${POSIX_CLASSES.get(token)}]`
      : token.replace(PART, (part) => POSIX_CLASSES.get(part) ?? part),
  );
}

/** Unicode mode refuses needless escapes such as `\-`, and takes the same characters by their codes. */
const withCodes = (source: string): string =>
  source.replace(PART, (part) => (/^\\[ -/:-@[-`{-~]$/.test(part) ? `\\x${part.charCodeAt(1).toString(16)}` : part));

const compile = (source: string, flags: string): RegExp => new RegExp(source, [...new Set(`g${flags}`)].join(''));

function tryCompile(source: string, flags: string): RegExp[] {
  try {
    return [compile(source, flags)];
  } catch {
    return [];
  }
}

/** A pattern as people write one: bare, between slashes, or after `(?i)`. Throws if it is no regular expression. */
export function readPattern(written: string): Pattern {
  const [, body = written, after = ''] = /^\/(.+)\/([gimsu]*)$/s.exec(written) ?? [];
  const [lead = '', before = ''] = /^\(\?([ims]+)\)/.exec(body) ?? [];
  const source = body.slice(lead.length);
  // JSON reads `\b` as a backspace, which no stored text has.
  const translated = withPosixClasses(source.replaceAll('\b', '\\b'));
  const parts: string[] = translated.match(PART) ?? [];
  const unicode = parts.find((part) => NEEDS_UNICODE.test(part));
  const flags = after + before;
  const modes = /[$^]/.test(translated.replace(TOKEN, '')) ? [flags, `${flags}m`] : [flags];
  const meant = modes.flatMap((mode) =>
    unicode ? tryCompile(withCodes(translated), `${mode}u`) : tryCompile(translated, mode),
  );
  const all = [...(meant.length || unicode ? tryCompile(source, flags) : [compile(source, flags)]), ...meant];
  return {
    readings: [...new Map(all.map((reading) => [String(reading), reading])).values()],
    foreign: parts.find((part) => FOREIGN.test(part)) ?? (meant.length ? undefined : unicode),
  };
}

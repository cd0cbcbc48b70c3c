import { createScanner, type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import { Failure } from '../errors.ts';
import { splice } from '../text/clip.ts';

export type Path = string[];

const BOM = '\ufeff';
const endOf = (node: Node): number => node.offset + node.length;

/** Whether a text has only space and comments. */
export function isBlank(text: string): boolean {
  const scanner = createScanner(text.trim(), true);
  scanner.scan();
  return scanner.getTokenLength() === 0;
}

/** Somebody's JSON file. Edits only insert text, or remove what was inserted, so every other byte stays. */
export class JsonFile {
  private readonly eol: string;
  private readonly indent: string;

  constructor(
    readonly file: string,
    public text: string,
    /** Whether the program that owns the file accepts comments and trailing commas. */
    private readonly isLax: boolean,
  ) {
    this.eol = text.includes('\r\n') ? '\r\n' : '\n';
    this.indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    this.root();
  }

  private root(): Node {
    const errors: ParseError[] = [];
    const root = parseTree(this.text.replace(BOM, ' '), errors, {
      disallowComments: !this.isLax,
      allowTrailingComma: this.isLax,
    });
    const [error] = errors;
    if (error) {
      const lines = this.text.slice(0, error.offset).split('\n');
      const what = printParseErrorCode(error.error)
        .replace(/(?<=.)[A-Z]/g, ' $&')
        .toLowerCase();
      throw new Failure(
        `${this.file} is not valid JSON at line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}: ${what}. Mend it and run this again; nothing was written.`,
      );
    }
    if (root?.type !== 'object') throw new Failure(`${this.file} must hold a JSON object; nothing was written.`);
    return root;
  }

  /** The value at a path. Of two equal keys the last counts, as it does for the host. */
  at(path: Path): Node | undefined {
    return path.reduce<Node | undefined>(
      (node, key) =>
        node?.type === 'object'
          ? node.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1]
          : undefined,
      this.root(),
    );
  }

  sourceOf(node: Node): string {
    return this.text.slice(node.offset, endOf(node));
  }

  replace(node: Node, source: string): void {
    this.text = splice(this.text, node.offset, endOf(node), source);
  }

  /** Appends to the array at `path`, or with a `key` to the object there. Missing containers are created. */
  append(path: Path, value: unknown, key?: string): void {
    const container = this.at(path);
    if (!container) {
      this.append(path.slice(0, -1), key === undefined ? [value] : { [key]: value }, path.at(-1));
      return;
    }
    const wanted = key === undefined ? 'array' : 'object';
    if (container.type !== wanted)
      throw new Failure(
        `"${path.join('.')}" in ${this.file} should be an ${wanted}, but is of type ${container.type}; nothing was written.`,
      );
    const last = container.children?.at(-1);
    const outer = this.indentAt(container.offset);
    const isOneLine = last !== undefined && !this.sourceOf(container).includes('\n');
    const inner =
      last && this.text.slice(container.offset, last.offset).includes('\n')
        ? this.indentAt(last.offset)
        : outer + this.indent;
    const body = JSON.stringify(value, null, isOneLine ? undefined : this.indent).replaceAll('\n', this.eol + inner);
    const entry = `${isOneLine ? ' ' : this.eol + inner}${key === undefined ? '' : `${JSON.stringify(key)}: `}${body}`;
    if (!last) {
      const closing = this.sourceOf(container).includes('\n') ? '' : this.eol + outer;
      this.text = splice(this.text, container.offset + 1, container.offset + 1, entry + closing);
      return;
    }
    // A comment on the last entry's line stays with that entry.
    const [next] = this.commentsAfter(endOf(last));
    const upToIt = next?.isLine ? this.text.slice(endOf(last), next.end) : '';
    const comment = upToIt.includes('\n') ? '' : upToIt;
    this.text = splice(this.text, endOf(last), endOf(last) + comment.length, `,${comment}${entry}`);
  }

  /** Removes an array's item or an object's value, with its key, its comma and the space before it. */
  remove(node: Node): void {
    const entry = node.parent?.type === 'property' ? node.parent : node;
    const siblings = entry.parent?.children ?? [];
    const index = siblings.indexOf(entry);
    const previous = siblings[index - 1];
    // The last entry takes the comma before it, so a trailing comma stays as the person had it.
    const comma = this.commaAfter(endOf(previous && index === siblings.length - 1 ? previous : entry));
    const gap = ((previous ? this.commaAfter(endOf(previous)) : entry.parent?.offset) ?? entry.offset - 1) + 1;
    const comment = this.commentsAfter(gap).at(-1);
    const cut = (from: number, to: number): void => {
      this.text = splice(this.text, from, to);
    };
    if (comma !== undefined && comma > entry.offset) cut(comma, comma + 1);
    // The line break that ends a comment stays, if anything follows on this line.
    const endsComment = comment?.isLine && !/^\r?\n/.test(this.text.slice(endOf(entry)));
    cut(endsComment ? entry.offset : (comment?.end ?? gap), endOf(entry));
    if (comma !== undefined && comma < entry.offset) cut(comma, comma + 1);
  }

  /** The comments between an offset and the next piece of JSON. */
  private commentsAfter(offset: number): { end: number; isLine: boolean }[] {
    const scanner = createScanner(this.text);
    scanner.setPosition(offset);
    const comments = [];
    for (scanner.scan(); scanner.getTokenLength(); scanner.scan()) {
      const token = this.text.slice(scanner.getTokenOffset(), scanner.getPosition());
      if (token.startsWith('/')) comments.push({ end: scanner.getPosition(), isLine: token.startsWith('//') });
      else if (token.trim()) break;
    }
    return comments;
  }

  private commaAfter(offset: number): number | undefined {
    const scanner = createScanner(this.text, true);
    scanner.setPosition(offset);
    scanner.scan();
    return this.text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
  }
}

import { type Item, ItemKind, type Note } from './records.ts';

/** What PreCompact adds to the host's summary prompt. Claude Code prints it whole after `/compact`, so it is terse. */
export const BLOCK_REQUEST = `End with a <continuity>…</continuity> block of "key: text" lines that still hold. Keys: goal, rule (user's words), decision (and why), dead-end (and why), file, done, blocker, next, lasting (a habit for other work too, never a permission: rule | "user's exact words"). Skip rules and decisions that have an [id]; name lapsed ones as "obsolete: id id".`;

/** A model may copy the request into its answer. Logs from earlier releases have their example's lines. */
const FROM_THE_REQUEST =
  /^(?:what the work is for|a standing instruction from the user, in their words|what was chosen because of what|what was tried and why it failed|path:line — what is changing and why|what stops progress|a step still to do)$/;
const OBSOLETE =
  /^[\s*_`+•>-]*(?:obsolete|lifted|withdrawn|superseded|outdated|revoked|retired|dropped|stale|no longer holds?)[\w *_`]*[:：](.*)/gim;

/** The ids that a block names as no longer holding. Words among them are harmless, since no item has such an id. */
export const obsoleteIds = (block: string): string[] =>
  [...block.matchAll(OBSOLETE)].flatMap(([, ids = '']) =>
    ids.includes('id id') ? [] : (ids.match(/\b[0-9a-z]{5}\b/g) ?? []),
  );

const LASTING =
  /^[ \t*_`+•>-]*lasting(?:[ -]rules?)?[*_`]*[:：][*_`]*(.+?)\|\s*(?:quote:\s*)?["“'「]?(.+?)["”'」]?\.?[ \t\r]*$/gim;

/** The rules that a block offers for later sessions, each with the words that it says are behind it. */
export const lastingLines = (block: string): { rule: string; quote: string }[] =>
  Array.from(block.matchAll(LASTING), ([, rule = '', quote = '']) => ({ rule, quote }));

export const withoutLastingLines = (block: string): string => block.replace(LASTING, '');

/** The body of the last block in a summary that has any item, or nothing. The rest of a summary is never stored. */
export function extractBlock(summary: string): string {
  const bodies = summary
    .split(/^\W{0,9}<continuity>/im.test(summary) ? /^\W{0,9}<continuity>/im : /<continuity>/i)
    .slice(1)
    .map((rest) => rest.split(/<\/continuity>/i.test(rest) ? /<\/continuity>/i : /<\/summary>|\n\n\n/i, 1)[0] ?? '');
  return (
    bodies
      .findLast((body) => parseBlock(body).length || obsoleteIds(body).length || lastingLines(body).length)
      ?.trim() ?? ''
  );
}

const BULLET = /^\s*(?:(?:[-*+•>]|#+|\d+[.)])\s+(?:\[ \]\s+)?)+/;
const KEYED = /^[\s*_`]*([a-z][a-z _-]{1,12}?)[*_`]*\s*[:：](?:[*_`]+(?= |$))?\s*(.*)$/i;
const EMPTY =
  /^[(（]?(?:[….\s-]*|(?:none|n\/a|nothing|no (?:known )?(?:blocker|dead.end|decision|rule)s?)(?: (?:[—–-] .*|yet|tried|known|identified|currently|right now|so far|at (?:the moment|present|this time)|in this session))*|暂?无|没有|(?:特に)?なし)[.。)）]*$/i;
// A summary may copy a line of our briefing, id and label included.
const OUR_MARKS =
  /^\[[0-9a-z]{5}\]\s*(?:(?:Goal|Next|Blocker|Rule|Decision|Dead end|File|Note|Done): )?|\s*\((?:saved|model's summary|added by hand|task list)[^)]*\)$/g;

export const withoutOurMarks = (line: string): string => line.replace(OUR_MARKS, '').trim();
export const saysNone = (text: string): boolean => EMPTY.test(text.trim());

function kindOf(key: string): ItemKind | undefined {
  const name = key.toLowerCase().replace(/s$/, '');
  return ItemKind.safeParse(name.replace(/^dead.?end$/, 'dead-end').replace(/.step$/, '')).data;
}

/** The items of a block, also where a model wrapped its lines or listed them under a key. */
export function parseBlock(block: string): (Item & Pick<Note, 'echoOf'>)[] {
  const items: Item[] = [];
  let listed: ItemKind | undefined;
  let open: Item | undefined;
  for (const raw of withoutLastingLines(block).split('\n')) {
    const line = raw.replace(BULLET, '').trim();
    const [, key = '', value = ''] = KEYED.exec(line) ?? [];
    const keyed = kindOf(key);
    const kind = keyed ?? (BULLET.test(raw) || (line && !key && !/^[a-z(]/.test(line)) ? listed : undefined);
    if (keyed) listed = value ? undefined : keyed;
    if (kind) {
      open = { kind, text: keyed ? value : line };
      items.push(open);
    } else if (open && line && (/^\s/.test(raw) || (!key && /^[a-z(]/.test(raw)))) open.text += ` ${line}`;
    else open = undefined;
  }
  return items
    .map(({ kind, text }) => ({
      kind,
      text: withoutOurMarks(text.trim()),
      echoOf: /^\s*\[([0-9a-z]{5})\]/.exec(text)?.[1],
    }))
    .filter(({ text }) => !saysNone(text) && !FROM_THE_REQUEST.test(text));
}

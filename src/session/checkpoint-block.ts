import { type Item, ItemKind } from './records.ts';

const EXAMPLE = `goal: what the work is for
rule: a standing instruction from the user, in their words
decision: what was chosen because of what
dead-end: what was tried and why it failed
file: path:line — what is changing and why
blocker: what stops progress
next: a step still to do`;

/** What PreCompact adds to the host's summary prompt: a model-written checkpoint at no extra call. */
export const BLOCK_REQUEST = `End the summary with this block, one item a line. Repeat or omit keys as needed, and list only what still holds.
<continuity>
${EXAMPLE}
</continuity>`;

/** The body of the last block in a summary that has any item, or nothing. The rest of a summary is never stored. */
export function extractBlock(summary: string): string {
  const bodies = summary
    .split(/^\W{0,9}<continuity>/im.test(summary) ? /^\W{0,9}<continuity>/im : /<continuity>/i)
    .slice(1)
    .map((rest) => rest.split(/<\/continuity>/i.test(rest) ? /<\/continuity>/i : /<\/summary>|\n\n\n/i, 1)[0] ?? '');
  return bodies.findLast((body) => parseBlock(body).length)?.trim() ?? '';
}

const BULLET = /^\s*(?:(?:[-*+•>]|#+|\d+[.)])\s+(?:\[ \]\s+)?)+/;
const KEYED = /^[\s*_`]*([a-z][a-z _-]{1,12}?)[*_`]*\s*[:：](?:[*_`]+(?= |$))?\s*(.*)$/i;
const EMPTY =
  /^[(（]?(?:[….\s-]*|(?:none|n\/a|nothing|no (?:known )?(?:blocker|dead.end|decision|rule)s?)(?: (?:[—–-] .*|yet|tried|known|identified|currently|right now|so far|at (?:the moment|present|this time)|in this session))*|暂?无|没有|(?:特に)?なし)[.。)）]*$/i;
// A summary may copy a line of our briefing, id and label included.
const OUR_MARKS =
  /^\[[0-9a-z]{5}\]\s*(?:(?:Goal|Next|Blocker|Rule|Decision|Dead end|File|Note): )?|\s*\((?:saved|model's summary|added by hand|task list)[^)]*\)$/g;

export const withoutOurMarks = (line: string): string => line.replace(OUR_MARKS, '').trim();
export const saysNone = (text: string): boolean => EMPTY.test(text.trim());

function kindOf(key: string): ItemKind | undefined {
  const name = key.toLowerCase().replace(/s$/, '');
  return ItemKind.safeParse(name.replace(/^dead.?end$/, 'dead-end').replace(/.step$/, '')).data;
}

/** The items of a block, also where a model wrapped its lines or listed them under a key. */
export function parseBlock(block: string): Item[] {
  const items: Item[] = [];
  let listed: ItemKind | undefined;
  let open: Item | undefined;
  for (const raw of block.split('\n')) {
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
    .map(({ kind, text }) => ({ kind, text: withoutOurMarks(text.trim()) }))
    .filter(({ kind, text }) => !saysNone(text) && !EXAMPLE.split('\n').includes(`${kind}: ${text}`));
}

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

/** The body of the last block in a summary, or nothing. The rest of a summary is never stored. */
export function blockOf(summary: string): string {
  const start = [...summary.matchAll(/<continuity>/gi)].at(-1);
  if (!start) return '';
  const [body = ''] = summary.slice(start.index + start[0].length).split(/<\/continuity>|<\/summary>|\n\n\n/i, 1);
  return body.trim();
}

const ITEM = /^[\s>*•-]*(?:\d+[.)]\s+)?\**([a-z][a-z _-]{1,12}?)\**\s*[:：]\**\s*(.+)$/i;
const EMPTY = /^(?:[….\s-]*|\(?(?:none|n\/a|nothing|无|なし)(?: (?:yet|known|currently|so far))?\)?\.?)$/i;
// A summary may copy a line of our briefing, id and label included.
const OUR_MARKS =
  /^\[[0-9a-z]{5}\]\s*(?:(?:Next|Blocker|Rule|Decision|Dead end): )?|\s*\((?:saved|model's summary|added by hand|task list)[^)]*\)$/g;

export function itemsOf(block: string): Item[] {
  return block.split('\n').flatMap((line) => {
    const [, key = '', value = ''] = ITEM.exec(line.trimEnd()) ?? [];
    const name = key
      .toLowerCase()
      .replace(/s$/, '')
      .replace(/^dead.?end$/, 'dead-end')
      .replace(/.step$/, '');
    const kind = ItemKind.safeParse(name);
    const text = value.replace(OUR_MARKS, '').trim();
    if (!kind.success || EMPTY.test(text) || EXAMPLE.split('\n').includes(`${kind.data}: ${text}`)) return [];
    return [{ kind: kind.data, text }];
  });
}

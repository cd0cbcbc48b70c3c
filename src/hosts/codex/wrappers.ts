// Codex's app, editor extension and voice mode wrap what the person says in text of their own.

import * as z from 'zod/mini';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { someText } from '../content.ts';
import { ownWords } from '../own-words.ts';

const Annotations = lazySchema(() => z.array(z.object({ annotation: someText })));

const WRAPPER = /^(?:# [^\n]{1,80}:\r?\n|<[\w-]+[\s>]|## My request)/;
const INJECTED = /^<(?:hook_prompt|turn_aborted|subagent_|user_shell|codex_internal_context)/;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', apos: "'" };

export function insideTag(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.indexOf(`</${tag}>`, start);
  return start < 0 || end < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

function spokenWords(text: string): string {
  // When a call ends, Codex hands over the rest of its transcript with an input of its own.
  if (insideTag(text, 'source')?.trim() === 'transcript_tail_flush') return '';
  return (insideTag(text, 'input') ?? '').replace(/&(\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole).trim();
}

/** Comments on a diff or a page, each after its place. */
function commentsIn(context: string): string[] {
  return context.split(/^(?=# .*:$|## (?:Comment|User Comment|Requested annotation) \d+$)/m).flatMap((block) => {
    const lead = block.startsWith('## ') ? /^Comment:/m.exec(block) : undefined;
    const comment = lead && block.slice(lead.index + lead[0].length).split(/^<[\w-]+-context\b/m, 1)[0];
    if (!lead || !comment?.trim()) return [];
    const field = (name: string): string | undefined =>
      new RegExp(`^${name}: (.+)`, 'm').exec(block.slice(0, lead.index))?.[1];
    const place = [field('Target') ?? field('File'), field('Lines?')].filter(Boolean).join(':');
    return [[place, comment.trim()].filter(Boolean).join(': ')];
  });
}

/** What the person typed or said in a message, which may be nothing. */
export function typedWords(message: string): string {
  const text = message.trim();
  if (INJECTED.test(ownWords(text))) return '';
  if (text.startsWith('<realtime_delegation>')) return spokenWords(text);
  // A person may write the shorter heading too, so it counts only after a wrapper's opening.
  const marker = WRAPPER.test(text) ? /^## My request:|## My request for Codex:/m : '## My request for Codex:';
  const parts = text.split(marker);
  if (parts.length === 1) return ownWords(text);
  const request = parts.pop()?.replace(/^The next image (?:shows|is untrusted) .*\bComment \d.*/gm, '');
  const context = parts.join('\n').replaceAll('\r\n', '\n');
  const notes = tryParse(Annotations, parseJson(insideTag(context, 'response-annotations') ?? '')) ?? [];
  return [...notes.map(({ annotation }) => annotation), ...commentsIn(context), ownWords(request ?? '')]
    .filter(Boolean)
    .join('\n\n');
}

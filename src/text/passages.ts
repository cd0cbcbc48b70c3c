import { clip } from './clip.ts';
import { memo } from './memo.ts';
import { largePattern } from './pattern.ts';
import { isFragment, joinSentences, splitSentences, undecorated, unwrapped, wholeSentences } from './sentences.ts';
import { weightedLength } from './words.ts';

/** The smallest part of a text that can be quoted: whole sentences, a list item or a heading. */
export interface Passage {
  text: string;
  kind: 'prose' | 'item' | 'heading';
  /** Its place among the text's passages. */
  index: number;
  /** What it cannot be understood without: its list's lead, its parent item or its heading. */
  lead?: Passage;
  /** The number or letter of an item, and the list that it is in. */
  number?: string;
  list?: number;
  /** Code or a table stood before or after it. */
  afterGap?: boolean;
  beforeGap?: boolean;
}

const LONGEST = 600;
const JOINED = 300;
const SHORT = 24;
const ITEM = /^(\s*)(?:(?:[-*+•] )?\**(\d{1,2}|[a-eA-E])[.)]\**|[-*+•])\s+\S/;
const HEADING = /^\s*(?:#{1,6}\s+\S|\*\*[^*]{1,100}\*\*:?\s*$)/;
const NOT_PROSE = /^\s*(?:\|.*\||[│┌└├╭╰].*|\[…\]|<\/?\w[^<>]*>)\s*$/;
const RULE = /^[\s\-=_*─━`★#]*$|─{5}/;
/** "Perfect!" or "Done.", in any language: a word or two that say nothing of the work. */
export const CHEER = /^\S{1,12}(?: \S{1,10})?[!！]$|^(?:done|good|great|ok|okay|right|sure)[.,]$/i;
/** A lead that only says that a summary follows. */
const EMPTY_LEAD = largePattern(
  /^(?:(?:done|all|good|ok|here'?s|here|is|are|a|the|my|of|what|was|i|we|did|summary|overview|changes?|changed|made|results?|complete|fix|fixes)\W+)+$/i,
);
/** A sentence that leans on the one before it. */
const LEANS = largePattern(
  /^(?:that|this|it|its|those|these|they|which|so|but|otherwise|because|same|however)\b|^(?:这样|那样|所以|但是|不然|それ|なので|でも)/i,
);

export const isEmptyLead = (passage: Passage): boolean =>
  (passage.kind === 'heading' || announces(passage)) && passage.text.length < 60 && EMPTY_LEAD.test(`${passage.text} `);

/** It opens with a word that points back at something else, such as the question that it answers. */
export const pointsBack = ({ text }: Passage): boolean => LEANS.test(text) || /^(?:there|yes|no)\b/i.test(text);

/** A paragraph whose subject is whatever stood before it. */
export const refersBack = ({ kind, index, text }: Passage): boolean =>
  kind === 'prose' && index > 0 && /^(?:This|That|These|Those|It|Or)\b/.test(text);

export const announces = ({ text }: Passage): boolean => /[:：]$/.test(text);

/** A line's sentences, joined where one would be a fragment without its neighbour. */
function joinDependent(line: string, isItem: boolean): string[] {
  const pieces: string[] = [];
  for (const sentence of wholeSentences(undecorated(line))) {
    const last = pieces.at(-1);
    const isCheer = last !== undefined && pieces.length === 1 && !isItem && CHEER.test(last);
    const belongs = last !== undefined && !isCheer && (isItem || LEANS.test(sentence) || weightedLength(last) < SHORT);
    if (belongs && last.length + sentence.length < JOINED) pieces[pieces.length - 1] = `${last} ${sentence}`;
    // A sentence past all measure is cut at its clauses.
    else
      pieces.push(
        ...(sentence.length > LONGEST ? splitSentences(sentence).map((part) => clip(part, LONGEST)) : [sentence]),
      );
  }
  return pieces;
}

/** Reads Markdown as people and models write it in a chat. Code and tables are left out. */
export const splitPassages = memo(500, (text): readonly Passage[] => {
  const passages: Passage[] = [];
  let heading: Passage | undefined;
  /** What leads the present list or paragraph, and the open items of that list, outermost first. */
  let lead: Passage | undefined;
  let open: { indent: number; item: Passage }[] = [];
  let lists = 0;
  let afterGap = false;
  let afterBlank = false;
  for (const line of unwrapped(text).split('\n')) {
    const last = passages.at(-1);
    if (NOT_PROSE.test(line)) {
      if (last) last.beforeGap = true;
      afterGap = true;
    }
    if (NOT_PROSE.test(line) || RULE.test(line)) {
      afterBlank = true;
      continue;
    }
    const [bullet, spaces = '', number] = ITEM.exec(line) ?? [];
    const indent = bullet ? spaces.length : line.length - line.trimStart().length;
    const kind = bullet ? 'item' : HEADING.test(line) ? 'heading' : 'prose';
    const leadsOn = last && last.kind !== 'heading' && !afterGap && announces(last) ? last : undefined;
    if (kind === 'item' && !open.length) {
      lists++;
      lead = last?.kind === 'prose' && !afterGap ? last : heading;
    } else if (kind === 'heading') lead = undefined;
    else if (kind === 'prose' && (!open.length || !indent))
      lead = leadsOn ?? (afterBlank || open.length ? heading : lead);
    // Bullets under a numbered item are its own, however they are indented.
    const isParent = (outer: (typeof open)[number]): boolean =>
      outer.indent < indent || (kind === 'item' && !number && outer.item.number !== undefined);
    open = kind === 'heading' ? [] : open.filter(isParent);
    let first: Passage | undefined;
    for (const piece of kind === 'heading' ? [clip(undecorated(line), JOINED)] : joinDependent(line, kind === 'item')) {
      const passage: Passage = {
        text: piece,
        kind,
        index: passages.length,
        lead: first ?? open.at(-1)?.item ?? lead,
        afterGap,
      };
      if (kind === 'item' && !first) first = Object.assign(passage, { number: number?.toLowerCase(), list: lists });
      passages.push(passage);
      afterGap = false;
    }
    if (first) open.push({ indent, item: first });
    if (kind === 'heading') {
      heading = passages.at(-1);
      lead = heading;
    }
    afterBlank = false;
  }
  return passages;
});

/** A passage's leads, outermost first. */
export const leadsOf = ({ lead }: Passage): Passage[] =>
  lead ? [...leadsOf(lead), ...(isEmptyLead(lead) ? [] : [lead])] : [];

/** An item such as a file's name, whose own items say what happened to it. */
const isBareParent = (item: Passage, next: Passage): boolean =>
  item.kind === 'item' && next.lead === item && isFragment(item.text);

/** A passage with all that has to be quoted with it: its leads, and what it announces. */
export function withContext(passage: Passage, all: readonly Passage[]): Passage[] {
  const whole = [...leadsOf(passage), passage];
  for (let last = passage, next = all[last.index + 1]; next; last = next, next = all[last.index + 1]) {
    if (next.afterGap || !(last.kind === 'heading' || announces(last) || isBareParent(last, next))) break;
    whole.push(next);
  }
  return whole;
}

/** A heading or a lead-in whose code or table is left out. */
export function leadsToGap(passage: Passage, all: readonly Passage[]): boolean {
  const last = withContext(passage, all).at(-1) ?? passage;
  return Boolean(last.beforeGap) && (last.kind === 'heading' || announces(last));
}

export const saysNothing = (passage: Passage): boolean => CHEER.test(passage.text) || isEmptyLead(passage);

/** Some of a text's passages on one line, in their order, with "…" wherever something is left out. */
export function joinPassages(chosen: Passage[], all: readonly Passage[]): string {
  const ordered = [...new Set(chosen)].sort((a, b) => a.index - b.index);
  const parts = ordered.map((passage, i) => {
    const skipped = all.slice((ordered[i - 1]?.index ?? -1) + 1, passage.index);
    const follows = i ? !skipped.length && !passage.afterGap : skipped.every(saysNothing);
    const text = passage.kind === 'heading' && isFragment(passage.text) ? `${passage.text}:` : passage.text;
    return follows ? text : `… ${text}`;
  });
  const last = ordered.at(-1);
  return joinSentences(parts) + (last && (last.index < all.length - 1 || last.beforeGap) ? ' …' : '');
}

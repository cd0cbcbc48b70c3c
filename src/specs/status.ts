import type { Outline, StatusLine } from './outline.ts';

export const STATUSES = ['IN_PROGRESS', 'BLOCKED', 'COMPLETE'] as const;
export type KnownStatus = (typeof STATUSES)[number];
/** `other` is a draft, an approval, or no status at all. */
export type Status = KnownStatus | 'other';

/** A status as written, and where. */
export interface StatusText {
  text: string;
  start: number;
}

const LABEL =
  /^(?:\d\. |\W{1,2}\w{1,12}\W{1,3} [^|]{1,40}\| )?\W{0,12}?(?:(?:current|overall|spec|implementation) )?(?:status|statut|estado|état|stato|zustand|статус|состояние|状态|ステータス|상태)[*_]{0,2}[ \t\u00a0]*(?:[:：|][*_]{0,2}[ \t]*|$)/i;
const ABOUT_THE_WHOLE = /overview|summary|meta|info|approval|status|about|sign.?off|概要/i;
const ABOUT_A_PART = /\b(?:tasks?|phases?|steps?|milestones?|stor(?:y|ies)|requirements?)\b|^\W*[A-Z]{0,3}-?\d/i;

/** These end a spec whatever is left of it. */
const GIVEN_UP = /^(?:archived|superseded|cancell?ed|abandoned|rejected|deprecated)(?![a-z])/;
/** Without a date, a version or a numbered change, with the small word before it. They say when, and not how much. */
const withoutWhen = (text: string): string =>
  text.replace(
    /(?:(?<!\p{L})\p{L}{1,3} )?(?:\d{4}[ /.]\d\d?[ /.]\d\d?|\d\d?[ /.]\d\d?[ /.]\d{4}|(?:\d\d?\.? )?\p{L}{3,9}\.? (?:\d\d?, )?\d{4}|v\d[\d.]*|(?:pr )?#\d+)/gu,
    '',
  );

/** While a step is open, a word such as "done" counts only if it stands alone: whatever follows may take it back. */
export function classify(written: string, hasOpenStep = false): Status {
  const text = written
    .toLowerCase()
    .replace(/~~.*?~~|:\w+:|^implementation (?=complete)/g, '')
    .replace(/[_-]/g, ' ')
    .normalize('NFC')
    .replace(/^[^a-zà-ÿа-я\u3040-\u9fff\uac00-\ud7af]+/, '');
  if (/^\W*\d{1,2} ?%|\bpartial|, [^.,]{0,30}in.?progress/i.test(written) && !text.startsWith('blocked'))
    return 'IN_PROGRESS';
  if (/^(?:blocked|on hold|stalled|bloquead[oa]|bloqué|blockiert|заблокирован|阻塞|保留|보류|차단)/.test(text))
    return 'BLOCKED';
  if (GIVEN_UP.test(text)) return 'COMPLETE';
  const [done] =
    /^(?:(?:fully )?(?:completed?|implemented)|done|applied|verified|shipped|released|finished|closed|merged|已?完成|完了|実装済み?|(?:구현 )?완료됨?|(?:complet|completad|terminad|finalizad|implementad|hech|feit|conclu[ií]d)[oa]|(?:terminé|achevé|complété|fini|fait)e?|abgeschlossen|fertig|erledigt|umgesetzt|(?:заверш[её]н|выполнен|реализован|сделан)[оа]?|готово)(?![a-zа-я]| (?:für|pour|para|к|예정))/.exec(
      text,
    ) ?? [];
  if (done)
    return hasOpenStep && /[\p{L}\d?？]/u.test(withoutWhen(text.slice(done.length))) ? 'IN_PROGRESS' : 'COMPLETE';
  return /\bin ?progress|\bwip\b|^(?:active|ongoing|started|implementing|in (?:development|implementation)|en (?:cours|curso|progreso)|em (?:andamento|progresso)|in (?:arbeit|bearbeitung)|в (?:работе|процессе))|[进進]行中|実装中|진행 ?중/.test(
    text,
  )
    ? 'IN_PROGRESS'
    : 'other';
}

/** The value in a piece of a line, without the emphasis or the table cell around it. */
function valueIn(piece: string, start: number): StatusText | undefined {
  const lead = /^[\s*_`>]*(?:- )?[*_`]*/.exec(piece)?.[0] ?? '';
  // Another field may follow on the line, as in `Status: Done | Owner: …`.
  const text = piece
    .slice(lead.length)
    .replace(/\s+[|·•]\s+[*_]*[\w ]{1,20}[*_]*:.*/, '')
    .replace(/[\s*_`|]{1,8}$/, '');
  const isLogOrList =
    /^(?:\[[ xX]\]|\d{4}-\d\d|[#|]|-{3})/.test(text) ||
    (/ \| | \/ .* \/ /.test(text) && text.split(/ [|/] /).every((part) => part.length < 16));
  return text && !isLogOrList ? { text, start: start + lead.length } : undefined;
}

function afterLabel(line: string, start: number): StatusText | undefined {
  const label = LABEL.exec(line)?.[0];
  return label === undefined ? undefined : valueIn(line.slice(label.length), start + label.length);
}

function underHeading(text: string, { headings }: Outline): StatusText | undefined {
  const heading =
    headings.find(({ title, level }) => level <= 2 && LABEL.test(title)) ??
    headings.slice(0, 2).find(({ title }) => LABEL.test(title));
  if (!heading) return undefined;
  const inline = afterLabel(heading.title, text.indexOf(heading.title, heading.start));
  const [, gap = '', below = ''] = /^(\s*)(.*)/.exec(text.slice(heading.end, heading.end + 400)) ?? [];
  const start = heading.end + gap.length;
  const isLog = /^\s*[-*] .*\r?\n[-*] /.test(text.slice(heading.end, heading.end + 400)) && !LABEL.test(below);
  if (isLog) return inline;
  return inline ?? (LABEL.test(below) ? afterLabel(below, start) : valueIn(below, start));
}

/** The status of the whole document. Those of its tasks, and logs or checklists under `## Status`, do not count. */
export function findStatus(text: string, outline: Outline): StatusText | undefined {
  const isTableHead = ({ start, text: line }: StatusLine): boolean =>
    /^\r?\n\|[ :]*-/.test(text.slice(start + line.length, start + line.length + 9)) &&
    classify(afterLabel(line, 0)?.text ?? '') === 'other';
  const lines = outline.statusLines.filter(
    (line) => !/^\s{2}/.test(line.text) && !isTableHead(line) && afterLabel(line.text, 0),
  );
  const firstStep = outline.steps[0]?.mark ?? text.length;
  const isAtTop = ({ under, start }: StatusLine): boolean =>
    start < firstStep && (!under || under === outline.headings[0]);
  const isAboutWhole = ({ under, start }: StatusLine): boolean =>
    under !== undefined &&
    ((under.level <= 2 && ABOUT_THE_WHOLE.test(under.title)) ||
      (lines.length === 1 && !ABOUT_A_PART.test(under.title) && under.level <= 2) ||
      (text.length - start < 400 && /\n---\s*\n[^#]*$/.test(text.slice(under.end, start))));
  const read = (line: StatusLine | undefined): StatusText | undefined => line && afterLabel(line.text, line.start);
  return read(lines.find(isAtTop)) ?? underHeading(text, outline) ?? read(lines.find(isAboutWhole));
}

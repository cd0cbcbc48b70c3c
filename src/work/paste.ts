import { largePattern } from '../text/pattern.ts';
import { fencedBlocks, withoutFences } from '../text/sentences.ts';

/** How our own briefing and bootstrap prompt begin. Pasted back, they are no new words of anybody's. */
export const BRIEFING_TITLE = '# Session briefing';
const BOOTSTRAP_TITLE = '# Session handoff';
const OUR_TITLE = new RegExp(`^(?:${BRIEFING_TITLE}|${BOOTSTRAP_TITLE})\\b`, 'm');

const MACHINE_LINE = largePattern(
  /^\s*(?:[>$❯+@{}[\]<│┌└─━×✓✔✗]|\/\/|at \S+ ?[(:]|"[\w-]+":|\d{1,4}[-:/]\d\d[-:/]\d|\d+ ?[│|]|File "|Traceback|(?:\w*(?:Error|Exception)|ERROR|WARN\w*|INFO|DEBUG|FAIL\w*|PASS|error|warning|fatal|npm ERR!)(?::|\s+\S*[:/[.]|\s{2})|(?:--- (?:FAIL|PASS|SKIP):|=== RUN|GET|POST)(?!\w)|https?:\S+$|[\w./-]+\.\w+[:(]\d+|[A-Z_]{8,}$)|[{}]\s*$|(?:^\s|[=()'"]).*;\s*$|\S {3,}\S|[━─]{4}|“https?:\S+”/,
);
// A lead-in that names somebody else's text.
const HANDOVER =
  /\b(?:feedback|reviews?|reviewer|comments?|logs?|output|errors?|trace(?:back)?|report|e-?mail|ticket|thread|transcript|wrote|says?|said|sent|pasted?|pasting|got this|from (?:the )?(?:ci|slack|docs))\b(?:[^\n:]{0,60}:[ \t]*(?:\n|$)|[^\n:,]{0,30}: )|(?:日志|报错|输出|反馈|评审|邮件|ログ|エラー|出力|レビュー)[^\n：:]{0,20}[：:]/i;
// A lead-in that hands over to more of their own words.
const RESTATES = /\bI (?:meant?|was saying|wanted to say)\b[^\n:]*:\s*$/;
const PROMPT_SIGN = /^[$❯] \S/;
const LIST_ITEM = /^\s*(?:[-*•#]|\d+[.)] )/;
const OWN_VOICE = largePattern(
  /\?\s*$|？|^(?:please|pls|can you|could you|fix|also|anyway|so|ok|btw|don't|do not|just)\b|\b(?:I|I'm|I'd)\b|^[请請]|ください/i,
);
const SHORTEST_PASTE = 240;

const isMachineLine = (line: string): boolean => MACHINE_LINE.test(line.slice(0, 400));

/** People end their sentences. A line of output that no pattern knows still has figures or paths, and no full stop. */
const isUnfinishedLine = (line: string): boolean =>
  /[\d/=:[]/.test(line) && !/[.!?:。！？：]\s*$/.test(line) && !LIST_ITEM.test(line);
const isSentenceLine = (line: string): boolean =>
  !isMachineLine(line) &&
  !/^\s/.test(line) &&
  (OWN_VOICE.test(line) || /\S+ \S+ \S+.*[.!]$|[。！]$/.test(line.trimEnd()));

function looksPrinted(lines: string[]): boolean {
  const filled = lines.filter((line) => line.trim());
  const printed = filled.filter(isMachineLine).length;
  return printed >= 2 && printed >= filled.length * 0.25;
}

/** A message that opens with output, and may end in typed sentences. Returns how many of its lines are the output. */
function leadingOutput(lines: string[]): number {
  if (lines.length < 3) return 0;
  // Programs mostly print English, so a line or two in another alphabet were typed, whatever their punctuation.
  const foreign = lines.filter((line) => /[^\P{L}a-zA-Z]/u.test(line) && !isMachineLine(line));
  const isTyped = (line: string): boolean => isSentenceLine(line) || (foreign.length < 3 && foreign.includes(line));
  const end = lines.findLastIndex((line) => line.trim() && !isTyped(line)) + 1;
  const filled = lines.slice(0, end).filter((line) => line.trim());
  const [first = ''] = filled;
  if (
    filled.length < 3 ||
    (!isMachineLine(first) && (isSentenceLine(first) || /[:：]\s*$/.test(first) || HANDOVER.test(first)))
  )
    return 0;
  const printed = filled.filter((line) => isMachineLine(line) || isUnfinishedLine(line)).length;
  const opensPrinted = isMachineLine(first) || isUnfinishedLine(first) || (end < lines.length && lines[1]?.trim());
  return opensPrinted &&
    printed >= filled.length * 0.6 &&
    (filled.length >= 8 || looksPrinted(filled) || PROMPT_SIGN.test(first))
    ? end
    : 0;
}

/** Where a paste begins in `text`: after a lead-in that announces one, or at the first line that a program printed. */
function startOfPaste(text: string): number {
  const lines = text.split('\n');
  const first = lines.findIndex(isMachineLine);
  const printedAt = first >= 0 && looksPrinted(lines.slice(first)) ? lines.slice(0, first).join('\n').length : -1;
  const handover = HANDOVER.exec(text.slice(0, 500));
  const handoverAt = handover ? handover.index + handover[0].length : -1;
  const rest = text.slice(handoverAt).trim();
  const isLong = rest.length > SHORTEST_PASTE && (rest.includes('\n') || text[handoverAt - 1] === '\n');
  if (handover && isLong && !RESTATES.test(text.slice(0, handoverAt)) && (printedAt < 0 || handoverAt <= printedAt + 1))
    return handoverAt;
  if (printedAt <= 0) return printedAt;
  // Output often opens with lines that look like prose, so the lead-in's colon is the better edge.
  const colon = /[:：](?:\s*\n|(?= [^\n]{0,30}\n))/.exec(text.slice(0, printedAt + 1));
  // Unless it leads to a list of their own, which a blank line parts from the output.
  const led = text.slice((colon?.index ?? 0) + 1, printedAt);
  if (
    colon &&
    led.endsWith('\n') &&
    led
      .trim()
      .split('\n')
      .every((line) => LIST_ITEM.test(line))
  )
    return printedAt;
  if (colon) return colon.index + 1;
  // Or the first line runs straight into a prompt sign, or the output's paragraph began a few lines up.
  const glued = /(?<=[.:?])[>$❯] \w/.exec(text.slice(0, Math.min(printedAt, 500)))?.index;
  const paragraph = text.lastIndexOf('\n\n', printedAt);
  const above = text.slice(paragraph, printedAt).trim();
  return glued ?? (paragraph > 0 && !OWN_VOICE.test(above) && !/[.!。]$/.test(above) ? paragraph : printedAt);
}

/** Tells what the person wrote from what they pasted: logs, code, quoted text, somebody's review. */
export function splitPaste(message: string): { voice: string; paste: string } {
  const [own = ''] = message.split(OUR_TITLE, 1);
  const marked = /<(pasted[\w-]*)[^>]*>([\s\S]*?)<\/\1[^>]*>|^>.*$/gm;
  const set = fencedBlocks(own).map((block) => block.replace(/^[ \t]*(?:```|~~~).*$/gm, ''));
  const text = withoutFences(own).replace(marked, (line, _tag, body?: string) => {
    // Package managers print `> script` lines, which belong to the output around them.
    if (body === undefined && looksPrinted(own.split('\n').filter((other) => !other.startsWith('>')))) return line;
    set.push(body ?? line);
    return '';
  });
  const lines = text.trim().split('\n');
  const printed = leadingOutput(lines);
  if (printed)
    return {
      voice: lines.slice(printed).join('\n').trim(),
      paste: [...lines.slice(0, printed), ...set].join('\n').trim(),
    };
  const start = text.includes('\n') ? startOfPaste(text) : -1;
  if (start < 0) return { voice: text.trim(), paste: set.join('\n').trim() };

  const pasted = text.slice(start).trim();
  const lastLine = pasted.slice(pasted.lastIndexOf('\n') + 1);
  const paragraph = pasted.slice(Math.max(pasted.lastIndexOf('\n\n'), 0)).trim();
  // With no blank line before them, only words in the person's own voice are taken back out of a paste.
  const closing = paragraph.split('\n').some(isMachineLine) && OWN_VOICE.test(lastLine) ? lastLine : paragraph;
  const isProse = !closing.split('\n').some(isMachineLine) && closing.length < 400 && closing !== pasted;
  const before = pasted.slice(0, -closing.length).trimEnd().split('\n').at(-1) ?? '';
  const resumes =
    isProse &&
    (OWN_VOICE.test(closing) ||
      (isMachineLine(before) && /\S+ \S+ \S+ \S+|[。！]/.test(closing) && !closing.includes('\n')));
  return {
    voice: [text.slice(0, start).trim(), resumes ? closing : ''].join('\n').trim(),
    paste: [resumes ? pasted.slice(0, -closing.length) : pasted, ...set].join('\n').trim(),
  };
}

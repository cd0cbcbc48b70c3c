import { fencedBlocks, withoutFences } from '../text/sentences.ts';

/** How our own briefing and bootstrap prompt begin. Pasted back, they are no new words of anybody's. */
export const BRIEFING_TITLE = '# Session briefing';
const BOOTSTRAP_TITLE = '# Session handoff';
const OUR_TITLE = new RegExp(`^(?:${BRIEFING_TITLE}|${BOOTSTRAP_TITLE})\\b`, 'm');

const MACHINE_LINE =
  /^\s*(?:[>$❯+@{}[\]<│┌└─━×✓✔✗]|\/\/|at \S+ ?[(:]|"[\w-]+":|\d{1,4}[-:/]\d\d[-:/]\d|\d+ ?[│|]|File "|Traceback|(?:\w*(?:Error|Exception)|ERROR|WARN\w*|INFO|DEBUG|FAIL\w*|PASS|error|warning|fatal|npm ERR!)(?::|\s+\S*[:/[.]|\s{2})|(?:GET|POST)\b|https?:\S+$|[\w./-]+\.\w+[:(]\d+|[A-Z_]{8,}$)|[{};]\s*$|\S {3,}\S|[━─]{4}|“https?:\S+”/;
// A lead-in that names somebody else's text.
const HANDOVER =
  /\b(?:feedback|reviews?|reviewer|comments?|logs?|output|errors?|trace(?:back)?|report|e-?mail|ticket|thread|transcript|wrote|says?|said|sent|pasted?|pasting|got this|from (?:the )?(?:ci|slack|docs))\b[^\n:]{0,60}:(?:\s|$)|(?:日志|报错|输出|反馈|评审|邮件|ログ|エラー|出力|レビュー)[^\n：:]{0,20}[：:]/i;
const OWN_VOICE =
  /\?\s*$|？|^(?:please|pls|can you|could you|fix|also|anyway|so|ok|btw|don't|do not|just)\b|\b(?:I|I'm|I'd)\b|^[请請]|ください/i;
const SHORTEST_PASTE = 240;

const isMachineLine = (line: string): boolean => MACHINE_LINE.test(line.slice(0, 400));

function looksPrinted(lines: string[]): boolean {
  const filled = lines.filter((line) => line.trim());
  const printed = filled.filter(isMachineLine).length;
  return printed >= 2 && printed >= filled.length * 0.25;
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
  if (handover && isLong && (printedAt < 0 || handoverAt <= printedAt + 1)) return handoverAt;
  if (printedAt <= 0) return printedAt;
  // Output often opens with lines that look like prose, so the lead-in's colon is the better edge.
  const colon = /[:：](?:\s*\n|(?= [^\n]{0,30}\n))/.exec(text.slice(0, printedAt + 1));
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
  const set = fencedBlocks(own).map((block) => block.replace(/^\s*(?:```|~~~).*$/gm, ''));
  const text = withoutFences(own).replace(marked, (line, _tag, body?: string) => {
    // Package managers print `> script` lines, which belong to the output around them.
    if (body === undefined && looksPrinted(own.split('\n').filter((other) => !other.startsWith('>')))) return line;
    set.push(body ?? line);
    return '';
  });
  const start = text.includes('\n') ? startOfPaste(text) : -1;
  if (start < 0) return { voice: text.trim(), paste: set.join('\n').trim() };

  const pasted = text.slice(start).trim();
  const closing = pasted.slice(Math.max(pasted.lastIndexOf('\n\n'), 0)).trim();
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

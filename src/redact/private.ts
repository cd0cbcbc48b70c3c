// Some hosts escape the person's words as XML before they log them.
const TAG = /(?:<|&lt;)(\/?)private(?:\s[^<>\n]{0,200}?)?(?:>|&gt;)/gi;

function maskTags(text: string, mask: string, hidesRest: boolean): string {
  if (!/private/i.test(text)) return text;
  let result = '';
  let copied = 0;
  let depth = 0;
  for (const { 0: tag, 1: isClosing, index } of text.matchAll(TAG)) {
    if (!isClosing && depth++ === 0) {
      result += text.slice(copied, index);
      copied = index;
    } else if (isClosing && depth > 0) {
      depth--;
      if (depth > 0) continue;
      result += mask;
      copied = index + tag.length;
    }
  }
  return result + (depth > 0 && hidesRest ? mask : text.slice(copied));
}

/** Masks `<private>…</private>`. A lone tag stays: an agent may speak of it, and macOS prints it in its logs. */
export const maskPrivate = (text: string, mask: string): string => maskTags(text, mask, false);

/** For the person's own words, where a tag that is never closed hides the rest. */
export const maskPrivateToEnd = (text: string, mask: string): string => maskTags(text, mask, true);

// What any host, or an app that drives one, may wrap around a prompt.

/** People structure their prompts with tags too, so only names that speak of the machinery count as a wrapper. */
const WRAPPER =
  /^(?:system(?:[-_]\w+)?|(?:ide|qwen)[-_:][\w-]+|(?:app|editor|environment|hook|session|workspace|additional)[-_](?:context|details|info|data|instructions?)|attached[-_]files|current[-_]datetime)$/i;
const OPENING = /^<([\w:-]+)(?:\s[^<>]*)?>/;
const CLOSING = /<\/([\w:-]+)>$/;
const ATTACHMENTS = /^The user has attached these files\..*\n((?:- .+\n)+)/m;
const PASTE = /<(\/?)pasted_content id="\w+">/g;

function withoutLeadingWrapper(text: string): string | undefined {
  const name = OPENING.exec(text)?.[1];
  const end = name && WRAPPER.test(name) ? text.indexOf(`</${name}>`) : -1;
  return end < 0 ? undefined : text.slice(end + `</${name}>`.length);
}

function withoutTrailingWrapper(text: string): string | undefined {
  const name = CLOSING.exec(text.slice(-80))?.[1];
  const start = name && WRAPPER.test(name) ? text.lastIndexOf(`\n<${name}`) : -1;
  return start < 0 ? undefined : text.slice(0, start);
}

/** Where an app sends files with no word beside them, their names are the whole request. */
const attachmentsIn = (message: string): string =>
  ATTACHMENTS.exec(message)?.[1]
    ?.replace(/^- (?:.*[\\/])?/gm, '@')
    .trim() ?? '';

/**
 * A message without the wrappers before and after it. One in the middle is part of what the person wrote. A paste that
 * the host has marked stays, between `<pasted_content>` and `</pasted_content>`.
 */
export function ownWords(message: string): string {
  let text = message;
  for (let rest: string | undefined = text; rest !== undefined; ) {
    text = rest.trim();
    rest = withoutLeadingWrapper(text) ?? withoutTrailingWrapper(text);
  }
  return text ? text.replace(PASTE, '<$1pasted_content>') : attachmentsIn(message);
}

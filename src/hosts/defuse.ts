// Clients act on a prompt before any model sees it, and our prompts hold stored text that anybody may have written.

const TO_FULL_WIDTH = 0xfee0;

const fullWidth = (sign: string): string => String.fromCharCode(sign.charCodeAt(0) + TO_FULL_WIDTH);

export interface Defused {
  prompt: string;
  /** Gives the signs back to an answer that quotes the prompt. */
  restore(answer: string): string;
}

/** Swaps each sign that a client would act on for its full-width form, which a model reads as the same. */
export function defuse(text: string): Defused {
  // `@path` attaches a file, `$name` inserts a skill, a leading `/` or `!` runs a command, and `ultrathink` costs money.
  const active = /@(?=\S)|\$(?=[\p{L}\d_-])|(?<=^\s{0,200})[/!]|\bu(?=ltra(?:think|plan|review|code))/giu;
  const signs = [...new Set(text.match(active))];
  const note = signs.length ? `\n\n(Above, full-width ${signs.map(fullWidth).join(' ')} stand for ASCII.)` : '';
  // Where the text had a full-width sign of its own, an answer's could be either.
  const restorable = signs.filter((sign) => !text.includes(fullWidth(sign)));
  return {
    prompt: text.replace(active, fullWidth) + note,
    restore: (answer) => restorable.reduce((restored, sign) => restored.replaceAll(fullWidth(sign), sign), answer),
  };
}

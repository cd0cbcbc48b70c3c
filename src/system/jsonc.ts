import type * as Jsonc from 'jsonc-parser';

/** The value in a settings file, which may have comments and trailing commas. Its mistakes are added to `errors`. */
export function parseSettings(text: string, errors: Jsonc.ParseError[] = []): unknown {
  // Loaded on use: most hooks read no such file.
  const { parse }: typeof Jsonc = require('jsonc-parser');
  return parse(text, errors, { allowTrailingComma: true });
}

import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { plain } from '../text/plain.ts';
import type { PageData } from './data.ts';

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** No `<` is left in it, so no text can end the element that holds it. */
const toJson = (data: PageData): string =>
  JSON.stringify(data, (_, value) => (typeof value === 'string' ? plain(value) : value), '\t').replaceAll(
    '<',
    '\\u003c',
  );

/** The whole page. Stored text is only in its data, and the policy lets nothing run or load but our script and style. */
export function renderPage(data: PageData, packageFolder: string): string {
  // A browser hashes them with its own line ends, whatever a checkout has made of those.
  const read = (name: string): string =>
    readFileSync(join(packageFolder, 'dist', name), 'utf8').replaceAll('\r\n', '\n');
  const [script, style] = [read('page.js'), read('page.css')];
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
  ];
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join('; ')}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>session-continuity</title>
<style>${style}</style>
<body>
<noscript>This page needs JavaScript. The commands <code>brief</code>, <code>rules</code>, <code>work</code> and <code>log</code> print the same.</noscript>
<script type="application/json" id="data">${toJson(data)}</script>
<script>${script}</script>
</body>
</html>
`;
}

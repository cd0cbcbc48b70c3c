import { join } from 'node:path';
import * as z from 'zod/mini';
import { findRepository } from '../../git/repository.ts';
import { orElse, readBytes } from '../../system/files.ts';
import { parseJson, tryParse } from '../../system/json.ts';
import { lazySchema } from '../../system/lazy-schema.ts';
import { claudeFolder } from '../../system/user-folders.ts';
import { Content, flag, lenient, someText, textOf } from '../content.ts';
import type { Usage } from '../jsonl.ts';

const RESERVE = 33_000;
const LARGE_WINDOW = 1_000_000;
// With the large window the client compacts as if the window were this.
const LARGE_WINDOW_USED = 400_000;

const tokens = lazySchema(() => z.catch(z.number(), 0));
const Row = lazySchema(() =>
  z.object({
    subtype: someText,
    cwd: someText,
    compactMetadata: lenient(z.object({ postTokens: tokens })),
    isSidechain: flag,
    message: lenient(
      z.object({
        model: someText,
        content: lenient(z.array(z.object({ content: lenient(Content) }))),
        usage: lenient(
          z.object({
            input_tokens: tokens,
            cache_creation_input_tokens: tokens,
            cache_read_input_tokens: tokens,
            output_tokens: tokens,
          }),
        ),
      }),
    ),
  }),
);

export function readUsage(value: unknown): Usage | undefined {
  const row = tryParse(Row, value);
  if (!row || row.isSidechain) return undefined;
  if (row.subtype === 'compact_boundary') return { compacted: true, tokens: row.compactMetadata?.postTokens ?? 0 };
  const { usage, model, content = [] } = row.message ?? {};
  if (usage && model !== '<synthetic>')
    return { tokens: Object.values(usage).reduce((sum, n) => sum + n), model, cwd: row.cwd };
  return { outputSize: Math.max(0, ...content.map((block) => textOf(block.content).length)) };
}

const Chosen = lazySchema(() =>
  z.object({ autoCompactWindow: z.optional(z.unknown()), env: lenient(z.record(z.string(), z.unknown())) }),
);

/** A size as people write it: 200000, 200k, 1m, or 200 for thousands. */
function parseWindow(written: unknown): number {
  const [, amount, unit = ''] = /^([\d.]+)\s*([km]?)$/i.exec(String(written).trim().replace(/[_,]/g, '')) ?? [];
  const scale = /m/i.test(unit) ? 1e6 : unit || Number(amount) <= 1000 ? 1e3 : 1;
  return Number(amount) * scale || 0;
}

/** The window that the person has chosen, by the variable or else in the settings. */
function chosenWindow(cwd: string | undefined): number {
  const project = process.env.CLAUDE_PROJECT_DIR ?? (cwd && (findRepository(cwd)?.top ?? cwd));
  const files = [
    ...(project ? ['settings.local.json', 'settings.json'].map((name) => join(project, '.claude', name)) : []),
    join(claudeFolder(), 'settings.json'),
  ];
  const settings = files.map((file) => tryParse(Chosen, parseJson(orElse(() => readBytes(file), undefined) ?? '')));
  const variables = [process.env, ...settings.map((each) => each?.env)].map(
    (env) => env?.CLAUDE_CODE_AUTO_COMPACT_WINDOW,
  );
  return [...variables, ...settings.map((each) => each?.autoCompactWindow)].map(parseWindow).find(Boolean) ?? 0;
}

/** The client compacts well before its window is full, so that point is what counts. */
export function tokenLimit({ tokens: used = 0, window, model = '', cwd }: Usage): number {
  const isSmall = /-[34](?:-|$)/.test(model) && !model.includes('[1m]') && used <= 220_000;
  const size = window ?? (isSmall ? 200_000 : LARGE_WINDOW);
  const chosen = chosenWindow(cwd) || LARGE_WINDOW_USED;
  const percent = Number(process.env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE) || 100;
  return Math.max(1, Math.min(Math.min(size, chosen) - RESERVE, (size * percent) / 100));
}

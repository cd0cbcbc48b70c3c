import { join } from 'node:path';
import type { ParseError } from 'jsonc-parser';
import * as z from 'zod/mini';
import { EncodingError, Failure, messageOf } from '../errors.ts';
import { readPattern } from '../redact/pattern.ts';
import { MEGABYTE, readExact } from '../system/files.ts';
import { tryParse } from '../system/json.ts';
import { parseSettings } from '../system/jsonc.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { claudeFolder } from '../system/user-folders.ts';
import { DAY } from '../text/time.ts';

const LARGEST_BUDGET = 19_000;
const SMALLEST_BUDGET = 500;

const Settings = lazySchema(() => {
  const yesNo = z.boolean({ error: 'must be true or false' });
  const whole = (least: number, most: number) => {
    const error = `must be a whole number from ${least} to ${most}`;
    return z.int({ error }).check(z.gte(least, { error }), z.lte(most, { error }));
  };
  const ratio = z
    .number({ error: 'must be a number above 0, up to 1' })
    .check(z.refine((n) => n > 0 && n <= 1, { error: 'must be a number above 0, up to 1' }));
  const curatorError = 'must be true, false, or a command as a list of words';
  const patternsError = 'must be a list of regular expressions';
  const foldersError = "must be a list of folders, as paths from the project's root";

  const folder = z.string().check(
    z.refine((path) => /^(?![\\/]|[A-Za-z]:)./.test(path) && !path.split(/[\\/]/).includes('..'), {
      error: foldersError,
    }),
  );
  return z.object({
    enabled: yesNo,
    budget: whole(SMALLEST_BUDGET, LARGEST_BUDGET),
    onStart: z.enum(['auto', 'short', 'off'], { error: 'must be "auto", "short" or "off"' }),
    onClear: z.enum(['short', 'full', 'off'], { error: 'must be "short", "full" or "off"' }),
    curator: z.union([z.boolean(), z.array(z.string()).check(z.minLength(1, { error: curatorError }))], {
      error: curatorError,
    }),
    curatorCallsPerDay: whole(1, 1000),
    learn: yesNo,
    shareHostMemory: yesNo,
    unattended: yesNo,
    window: whole(0, 10),
    retentionDays: z.nullable(whole(1, 36_500)),
    updateSpecs: yesNo,
    guardNotice: yesNo,
    guardWatch: ratio,
    guardCheckpoint: ratio,
    guardRollover: ratio,
    redactPatterns: z.array(z.string(), { error: patternsError }),
    specFolders: z.array(folder, { error: foldersError }),
  });
});
export type Settings = z.infer<typeof Settings>;

export const DEFAULT_SETTINGS: Settings = {
  enabled: true,
  budget: LARGEST_BUDGET,
  onStart: 'auto',
  onClear: 'short',
  curator: false,
  curatorCallsPerDay: 20,
  learn: false,
  shareHostMemory: false,
  unattended: true,
  window: 3,
  retentionDays: null,
  updateSpecs: true,
  guardNotice: false,
  guardWatch: 0.55,
  guardCheckpoint: 0.7,
  guardRollover: 0.82,
  redactPatterns: [],
  specFolders: [],
};

/** These spend the person's quota, name a program to run or show a provider more, so no project's file can set them. */
const USERS_ONLY = ['curator', 'curatorCallsPerDay', 'learn', 'shareHostMemory'];

export const SETTINGS_FILE = 'session-continuity.json';
export const userSettingsPath = (): string => join(claudeFolder(), SETTINGS_FILE);

const loosely = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, '');

const MOST_PATTERNS = 20;
const NAMES_PATTERNS = /redact[-_ ]?pattern/i;

type Tell = (message: string) => void;

/** A file's entries. Of one with a mistake in it, only `enabled: false` is taken, and its patterns count as lost. */
function entriesIn(file: string, warn: Tell, onLost: Tell): [string, unknown][] {
  const text = readExact(file, MEGABYTE)?.trim();
  if (!text) return [];
  const errors: ParseError[] = [];
  const object = tryParse(z.record(z.string(), z.unknown()), parseSettings(text, errors));
  const entries = Object.entries(object ?? {}).filter(([key]) => !/^[$_/]/.test(key));
  if (object && !errors[0]) return entries;
  const fault = errors[0]
    ? `it is not valid JSON at line ${text.slice(0, errors[0].offset).split('\n').length}`
    : 'it must hold a JSON object';
  (NAMES_PATTERNS.test(text) ? onLost : warn)(`${file} was ignored: ${fault}.`);
  return entries.filter(([key, value]) => loosely(key) === 'enabled' && value === false);
}

/** The patterns that compile. A bad one costs only itself. */
function usablePatterns(value: unknown, warn: Tell): string[] {
  const given: unknown[] = [value].flat();
  return given.slice(0, MOST_PATTERNS).flatMap((source) => {
    try {
      if (typeof source !== 'string') throw new Error('it is no text');
      readPattern(source);
      return [source];
    } catch (error) {
      warn(`has a bad entry (${messageOf(error)}), which was ignored`);
      return [];
    }
  });
}

/**
 * Later files override earlier ones, and add to their redaction patterns. A bad value costs only itself. A file that
 * cannot be read may forbid saving, and patterns that are lost would let secrets in, so `onUnreadable` hears of both.
 */
export function readSettings(files: string[], warn: Tell, base = DEFAULT_SETTINGS, onUnreadable = warn): Settings {
  const onLost: Tell = (problem) => onUnreadable(`${problem} Nothing is saved until these settings are mended.`);
  let settings = base;
  for (const file of files) {
    try {
      for (const [given, raw] of entriesIn(file, warn, onLost)) {
        const key = Object.keys(DEFAULT_SETTINGS).find((known) => loosely(known) === loosely(given));
        if (key === 'redactPatterns' && [raw].flat().length > MOST_PATTERNS)
          onLost(`${file}: "${given}" has more than ${MOST_PATTERNS} entries. Join some with "|".`);
        const value =
          key === 'redactPatterns'
            ? usablePatterns(raw, (problem) => warn(`${file}: "${given}" ${problem}.`))
            : typeof raw === 'string'
              ? raw.trim().toLowerCase()
              : raw;
        const { data, error } = Settings.safeParse({ ...settings, [key ?? given]: value });
        if (!key && NAMES_PATTERNS.test(given)) onLost(`${file}: "${given}" must be spelt "redactPatterns".`);
        else if (!key)
          warn(`${file}: "${given}" is not a setting. The settings are ${Object.keys(DEFAULT_SETTINGS).join(', ')}.`);
        else if (USERS_ONLY.includes(key) && file !== userSettingsPath())
          warn(`${file}: "${given}" was ignored, since only ${userSettingsPath()} can set it.`);
        else if (!data) warn(`${file}: "${given}" ${error?.issues[0]?.message}, so it was ignored.`);
        else settings = { ...data, redactPatterns: [...new Set([...settings.redactPatterns, ...data.redactPatterns])] };
      }
    } catch (error) {
      const isPlainlyWrong = error instanceof Failure && !(error instanceof EncodingError);
      if (isPlainlyWrong) warn(`${file} was ignored: ${messageOf(error)}`);
      else onLost(messageOf(error));
    }
  }
  return settings;
}

/** Whether something that was last active then is past the retention period, if one is set. */
export const hasExpired = ({ settings }: { settings: Settings }, at: number): boolean =>
  settings.retentionDays !== null && Date.now() - at > settings.retentionDays * DAY;

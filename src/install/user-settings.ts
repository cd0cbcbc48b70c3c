import { readSettings, userSettingsPath } from '../store/settings.ts';
import { readExact } from '../system/files.ts';
import type { Changes } from './changes.ts';
import { openSettings } from './registration.ts';

// The settings that spend the person's quota, which only their own yes turns on.

const NAMES = { curator: 'the curator', learn: 'learning' };
export type Switch = keyof typeof NAMES;

export const isOn = (key: Switch): boolean => Boolean(readSettings([userSettingsPath()], () => undefined)[key]);

/** Writes these into the user's settings file, and keeps the rest of it as it is. */
export function setSwitches(changes: Changes, keys: Switch[], value: boolean): void {
  if (!keys.length) return;
  const file = userSettingsPath();
  const json = openSettings({ file, isLax: true }, readExact(file));
  for (const key of keys) {
    const present = json.at([key]);
    if (present) json.replace(present, String(value));
    else json.append([], value, key);
    changes.said.push(`turned ${NAMES[key]} ${value ? 'on' : 'off'} in ${file}`);
  }
  changes.write(file, json.text);
}

// For a host that loads every file in some folder. There we have a file to ourselves, and edit none of the person's.

import { Failure } from '../errors.ts';
import { OUR_HOOK } from './precedence.ts';

export const isOwnFile = (text: string | undefined): boolean => OUR_HOOK.test(text ?? '');

export function refuseAnothersFile(file: string, text: string | undefined): void {
  if (text !== undefined && !isOwnFile(text))
    throw new Failure(`${file} is not ours. Rename or remove it; nothing was written.`);
}

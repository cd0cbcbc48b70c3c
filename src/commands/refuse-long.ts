import { Failure } from '../errors.ts';
import { NOTE_LIMIT } from '../journal/sanitize.ts';

export function refuseLong(text: string | undefined, what: string): void {
  if (text && text.length > NOTE_LIMIT)
    throw new Failure(`The ${what} has ${text.length} characters, and the limit is ${NOTE_LIMIT}. Nothing was saved.`);
}

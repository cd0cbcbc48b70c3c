/** A failure whose message tells the person what is wrong and what to do. Exit code 1. */
export class Failure extends Error {}

/** A wrong call. Exit code 2. */
export class UsageError extends Failure {}

/** A file that was saved in another encoding than UTF-8. */
export class EncodingError extends Failure {}

/** Data written by a later release. It is refused and left alone. */
export class NewerFormatError extends Failure {
  constructor(file: string, version: number) {
    super(`${file} has format version ${version}, from a newer session-continuity. Upgrade; it was left untouched.`);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  typeof error === 'object' && error !== null && 'code' in error && codes.includes(String(error.code));

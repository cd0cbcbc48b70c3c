import { redact } from '../redact/redact.ts';
import { renameOver, tryStat } from '../system/files.ts';
import { userFolder } from '../system/user-folders.ts';
import { inline } from '../text/plain.ts';
import { iso, parseTime } from '../text/time.ts';
import { Folder } from './folder.ts';

const NAME = 'errors.log';
const LARGEST = 64 * 1024;

export const errorLogPath = (): string => new Folder(userFolder()).pathOf(NAME);

export function logProblems(where: string, problems: string[]): void {
  const folder = new Folder(userFolder());
  if ((tryStat(errorLogPath())?.size ?? 0) > LARGEST) renameOver(errorLogPath(), `${errorLogPath()}.1`);
  folder.append(
    NAME,
    problems.slice(0, 10).map((problem) => `${iso(Date.now())} ${where}: ${inline(redact(problem), 600)}`),
  );
}

export const problemsSince = (at: number): string[] =>
  (new Folder(userFolder()).readText(NAME) ?? '').split('\n').filter((line) => parseTime(line.slice(0, 24)) > at);

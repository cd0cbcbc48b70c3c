import { shellWord } from '../../text/quoting.ts';

/** A command as the page offers it. */
export const commandLine = (...words: string[]): string => ['session-continuity', ...words.map(shellWord)].join(' ');

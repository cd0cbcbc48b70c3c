import type { ProcessId } from '../journal/records.ts';
import { findAncestor } from '../system/processes.ts';

/** The nearest program above us that is no shell. Clients that run in Node have no name of their own to look for. */
export const callingProgram = (): ProcessId | undefined => findAncestor(/^(?!(?:ba|da|z|k|a|fi)?sh$).+/);

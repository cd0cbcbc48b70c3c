import type { ProcessId } from '../journal/records.ts';
import { listOpenSessions } from '../store/open-sessions.ts';
import { rootAround } from '../store/project.ts';
import { findAncestor, isSameProcess } from '../system/processes.ts';

/** The nearest program above us that is no shell. Clients that run in Node have no name of their own to look for. */
export const callingProgram = (): ProcessId | undefined => findAncestor(/^(?!(?:ba|da|z|k|a|fi)?sh$).+/);

/** For a host that gives the model's commands no session id: the open session of the client that runs this command. */
export function sessionOfCaller(host: string): string | undefined {
  const client = callingProgram();
  const open = client ? listOpenSessions(rootAround(process.cwd())) : [];
  return open.find((entry) => entry.source === host && !entry.ended && isSameProcess(entry.process, client))?.id;
}

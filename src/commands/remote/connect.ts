import { resolve } from 'node:path';
import { UsageError } from '../../errors.ts';
import type { Project } from '../../store/project.ts';
import { readRemotes, writeRemotes } from '../../store/remotes.ts';
import { Transport } from '../../sync/transport.ts';
import { count } from '../../text/clip.ts';
import type { Terminal } from '../define.ts';

/** Asks the person, and fails unless they agree. */
export type Confirm = (question: string) => Promise<void>;

/** Runs `use` with the remote that is given, or else the last one. It is remembered once that has worked. */
export async function withRemote<T>(
  project: Project,
  given: string | undefined,
  direction: 'push' | 'pull',
  use: (transport: Transport) => Promise<T>,
): Promise<T> {
  const remote = given ?? readRemotes(project).last;
  if (remote === undefined) throw new UsageError('Name a remote, or give its URL. It is remembered from then on.');
  const transport = new Transport(project, remote, direction);
  try {
    const result = await use(transport);
    // A folder's relative path would mean something else next time.
    writeRemotes(project, {
      ...readRemotes(project),
      last: resolve(remote) === transport.url ? transport.url : remote,
    });
    return result;
  } finally {
    transport.close();
  }
}

export const asking =
  (terminal: Terminal, yes: boolean | undefined, outcome: string): Confirm =>
  async (question) => {
    if (yes) terminal.tell(`${question} Yes, by --yes.`);
    else await terminal.confirm(question, outcome);
  };

export const describeCounts = ({
  sessions,
  rules,
  decisions,
}: Record<'sessions' | 'rules' | 'decisions', number>): string =>
  `${count(sessions, 'session')}, ${count(rules, 'rule')} and ${count(decisions, 'decision')}`;

import { resolve } from 'node:path';
import { UsageError } from '../../errors.ts';
import { matchDropped, overrideLog } from '../../facts/overrides.ts';
import { readWithdrawals } from '../../facts/withdrawals.ts';
import { FORMAT } from '../../store/format.ts';
import type { Project } from '../../store/project.ts';
import { readRemotes, writeRemotes } from '../../store/remotes.ts';
import { Transport } from '../../sync/transport.ts';
import type { Removed } from '../../sync/travel.ts';
import { clipMiddle, count } from '../../text/clip.ts';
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

export const removedIn = (project: Project): Removed => ({
  isWithdrawn: readWithdrawals(project),
  isDropped: matchDropped(overrideLog(project).read()),
});

const VERBATIM = new Set([
  'type',
  'id',
  'row',
  'parent',
  'call',
  'from',
  'session',
  'key',
  'head',
  'sha',
  'sha256',
  'salt',
  'hashes',
  'timestamp',
  'supersedes',
]);
const LONGEST = { text: 24_000, id: 200 };

/** A value as JSON, with every text redacted again and bounded, and no time in the future. */
export const cleanJson = (project: Project, value: object): string =>
  JSON.stringify({ version: FORMAT, ...value }, (key, field: unknown) => {
    if (typeof field === 'number') return key === 'at' || key === 'until' ? Math.min(field, Date.now()) : field;
    if (typeof field !== 'string') return field;
    return VERBATIM.has(key) && /^[\w.:@-]*$/.test(field)
      ? field.slice(0, LONGEST.id)
      : clipMiddle(project.redact(field), LONGEST.text);
  });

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

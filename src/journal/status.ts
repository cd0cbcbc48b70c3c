import type { SessionStatus } from '../briefing/input.ts';
import { findHost } from '../hosts/registry.ts';
import { isAlive } from '../system/processes.ts';
import type { State } from '../work/state.ts';
import type { SessionSummary } from '../work/summary.ts';

/** An open terminal. An MCP server outlives the conversations that use it, so it does not count. */
export const isRunning = ({ source, ended, process }: Pick<SessionSummary, 'source' | 'ended' | 'process'>): boolean =>
  source !== 'mcp' && !ended && isAlive(process) === true;

export function sessionStatus({ ended, process, source, turnStatus, checkpointAt }: State): SessionStatus {
  if (ended) return 'closed';
  const alive = isAlive(process);
  if (alive) return 'running';
  const isBetweenTurns = turnStatus === 'done';
  if (alive === false) return isBetweenTurns && findHost(source)?.endsLate ? 'left' : 'crashed';
  // If no hook of ours saw this session, a missing end says nothing.
  return isBetweenTurns && !checkpointAt ? 'logged' : 'unclosed';
}

import { Failure } from '../../errors.ts';
import { type Declared, judge, type Verdict } from '../../handoff/guard.ts';
import { findHost } from '../../hosts/registry.ts';
import { identifyGivenLog } from '../../journal/host-logs.ts';
import { MEGABYTE } from '../../system/files.ts';
import type { CommandContext } from '../../work/caller.ts';
import { callerSession, resolveSession } from '../../work/resolve.ts';
import type { State } from '../../work/state.ts';

// Past 45 MiB the log's size alone asks for a rollover, so there is no need to read further back.
const REACH = 48 * MEGABYTE;

export function measureContext(
  { project }: CommandContext,
  { source, log, window }: State,
  declared: Declared = {},
): Verdict | undefined {
  const reader = findHost(source)?.logs;
  return log && reader?.stat(log) ? judge(reader.measure(log, REACH, window), declared, project.settings) : undefined;
}

/** How full the context is: of the given log, else of the calling session, else of the latest one. */
export function contextStatus(context: CommandContext, transcript: string | undefined, declared: Declared): Verdict {
  const { settings } = context.project;
  if (transcript !== undefined) {
    const { host, log } = identifyGivenLog(transcript);
    return judge(host.logs.measure(log, REACH), declared, settings);
  }
  const session = (context.named ? undefined : callerSession(context, 'read')) ?? resolveSession(context, 'read');
  const verdict = session && measureContext(context, session.state, declared);
  if (verdict) return verdict;
  if (!Object.values(declared).some(Boolean))
    throw new Failure('There is no session log to measure here. Give one with --transcript.');
  return judge({ logBytes: 0, largeOutputs: 0, compacted: false }, declared, settings);
}

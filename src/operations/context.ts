import { Failure } from '../errors.ts';
import { type Declared, judge, type Verdict } from '../handoff/guard.ts';
import { measureLog } from '../hosts/measure.ts';
import { hostNamed } from '../hosts/registry.ts';
import type { State } from '../session/state.ts';
import { MEGABYTE, statOf } from '../system/files.ts';
import { openLog } from './brief.ts';
import type { Scope } from './scope.ts';
import { callerSession, sessionToRead } from './subject.ts';

// Past 45 MiB the log's size alone asks for a rollover, so there is no need to read further back.
const REACH = 48 * MEGABYTE;

export function gaugeOf(
  { project }: Scope,
  { source, log, window }: State,
  declared: Declared = {},
): Verdict | undefined {
  const host = hostNamed(source);
  return host && log && statOf(log)
    ? judge(measureLog(host, log, REACH, window), declared, project.settings)
    : undefined;
}

/** How full the context is: of the given log, else of the calling session, else of the latest one. */
export function contextStatus(scope: Scope, transcript: string | undefined, declared: Declared): Verdict {
  const { settings } = scope.project;
  if (transcript !== undefined) {
    const { host, log } = openLog(transcript);
    return judge(measureLog(host, log, REACH), declared, settings);
  }
  const session = (scope.named ? undefined : callerSession(scope, 'read')) ?? sessionToRead(scope);
  const verdict = session && gaugeOf(scope, session.state, declared);
  if (verdict) return verdict;
  if (!Object.values(declared).some(Boolean))
    throw new Failure('There is no session log to measure here. Give one with --transcript.');
  return judge({ logBytes: 0, largeOutputs: 0, compacted: false }, declared, settings);
}

import { Failure } from '../../errors.ts';
import { type Declared, judge, type Verdict } from '../../handoff/guard.ts';
import { findHost } from '../../hosts/registry.ts';
import { identifyGivenLog } from '../../journal/host-logs.ts';
import { MEGABYTE } from '../../system/files.ts';
import type { CommandContext } from '../../work/caller.ts';
import { callerSession, resolveSession } from '../../work/resolve.ts';
import type { State } from '../../work/state.ts';
import { defineCommand } from '../define.ts';
import { gauge } from '../gauge.ts';
import { flag, integer, text } from '../options.ts';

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

export const SIGNALS = {
  transcript: text("measure this host's log", '<file>'),
  largeReads: integer('how many large reads there have been', 0),
  artifacts: integer('how many artifacts have been made', 0),
  phaseBoundary: flag('a phase has ended'),
  majorEvidence: flag('there is major new evidence'),
  beforeLongLoop: flag('a long loop is about to start'),
  forceRollover: flag('ask for a rollover whatever the signals say'),
};

export const verdictText = ({ status, ratio, reasons }: Verdict): string =>
  [`${status}${ratio === null ? '' : `  ${gauge(ratio)}`}`, ...reasons.map((reason) => `  ${reason}`)].join('\n');

export const contextCommand = defineCommand({
  usage: 'context',
  description: 'Say how full the context is',
  example: 'context --json',
  options: { ...SIGNALS, blocker: flag('the work is blocked') },
  run({ context, options: { transcript, ...declared } }) {
    const data = contextStatus(context, transcript, declared);
    return { data, text: verdictText(data) };
  },
});

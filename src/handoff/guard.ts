import type { LogUsage } from '../hosts/log.ts';
import type { Settings } from '../store/settings.ts';

export const LEVELS = ['ok', 'watch', 'checkpoint_recommended', 'rollover_required'] as const;
export type Level = (typeof LEVELS)[number];

/** What only the agent knows. */
export interface Declared {
  largeReads?: number;
  artifacts?: number;
  phaseBoundary?: boolean;
  majorEvidence?: boolean;
  blocker?: boolean;
  beforeLongLoop?: boolean;
  forceRollover?: boolean;
}

export interface Verdict {
  status: Level;
  /** Tokens in use over the point at which the host compacts; null if the log has no count. */
  ratio: number | null;
  reasons: string[];
}

const MEBIBYTE = 1 << 20;
const NEVER = Number.POSITIVE_INFINITY;

/** The level of a value, given where `watch`, `checkpoint_recommended` and `rollover_required` begin. */
const levelOf = (value: number, thresholds: [number, number, number]): number =>
  thresholds.findLastIndex((threshold) => value >= threshold) + 1;

/** The highest level that any signal reaches. */
export function judge(measured: LogUsage, declared: Declared, settings: Settings): Verdict {
  const { tokens, limit, logBytes, largeOutputs, compacted } = measured;
  const ratio = tokens !== undefined && limit ? tokens / limit : null;
  const { largeReads = 0, artifacts = 0 } = declared;
  const pressure: [number, string][] = [
    [
      levelOf(ratio ?? 0, [settings.guardWatch, settings.guardCheckpoint, settings.guardRollover]),
      `${tokens} of ${limit} tokens are in use (${Math.round((ratio ?? 0) * 100)}%)`,
    ],
    [
      levelOf(logBytes, [NEVER, 25 * MEBIBYTE, 45 * MEBIBYTE]),
      `the log has reached ${Math.floor(logBytes / MEBIBYTE)} MiB`,
    ],
    [levelOf(largeOutputs, [NEVER, 3, 6]), `${largeOutputs} tool outputs have 20,000 characters or more`],
    [levelOf(largeReads, [NEVER, 4, 8]), `${largeReads} large reads were declared`],
  ];
  const isPressed = pressure.some(([level]) => level > 0);
  const signals: [number, string][] = [
    ...pressure,
    [compacted ? 1 : 0, 'the session has been compacted'],
    [levelOf(artifacts, [NEVER, 5, NEVER]), `${artifacts} artifacts were declared`],
    [declared.phaseBoundary ? 2 : 0, 'a phase has ended'],
    [declared.majorEvidence ? 2 : 0, 'there is major new evidence'],
    [declared.blocker ? 2 : 0, 'there is a blocker'],
    [declared.beforeLongLoop ? (isPressed ? 3 : 2) : 0, 'a long loop is about to start'],
    [declared.forceRollover ? 3 : 0, 'a rollover was asked for'],
  ];
  const raised = signals.filter(([level]) => level > 0).sort((a, b) => b[0] - a[0]);
  return {
    status: LEVELS[raised[0]?.[0] ?? 0] ?? 'ok',
    ratio: ratio === null ? null : Math.round(ratio * 1000) / 1000,
    reasons: raised.map(([, reason]) => reason),
  };
}

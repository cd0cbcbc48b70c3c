import { join } from 'node:path';
import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import type { Review } from '../journal/records.ts';
import { readBytes, tryStat } from '../system/files.ts';
import { sha256 } from '../system/hash.ts';
import { parseJson, tryParse } from '../system/json.ts';

const PARTIES = ['claude', 'gemini'] as const;
const STAGES = [
  { stage: 'review', marker: 'TRIPARTY_REVIEW_COMPLETE', hash: 'review_sha256' },
  { stage: 'cross-audit', marker: 'TRIPARTY_CROSS_AUDIT_COMPLETE', hash: 'cross_audit_sha256' },
] as const;

const Hashes = z.object({ review_sha256: z.string(), cross_audit_sha256: z.string() });
const RunState = z.object({
  true_triparty_ready: z.literal(true),
  parties: z.object({ claude: Hashes, gemini: Hashes }),
});

/** Reads a tri-party review's folder. It has passed only if all four reviews are complete and its own gate agrees. */
export function readReview(folder: string): Review {
  if (!tryStat(folder)?.isDirectory()) throw new Failure(`The review folder ${folder} does not exist.`);
  const evidence: string[] = [];
  const read = (name: string): Buffer | undefined => {
    const bytes = readBytes(join(folder, name));
    if (bytes) evidence.push(join(folder, name));
    return bytes;
  };
  const stateFile = read('state.json');
  const state = stateFile && tryParse(RunState, parseJson(stateFile));
  const isMerged = /^\ufeff?Conclusion label: Ready for true tri-party synthesis\s*$/m.test(
    read('merge-status.md')?.toString() ?? '',
  );
  const complete = PARTIES.flatMap((party) =>
    STAGES.map(({ stage, marker, hash }) => {
      const bytes = read(`${party}-${stage}.md`);
      const text = bytes?.toString() ?? '';
      const isLabelled = [`party:\\s*${party}`, `stage:\\s*${stage}`].every((line) =>
        new RegExp(`\\b${line}\\b`, 'i').test(text),
      );
      return (
        bytes !== undefined &&
        isLabelled &&
        text.includes(marker) &&
        (stateFile ? state?.parties[party][hash] === sha256(bytes) : isMerged)
      );
    }),
  );
  return { status: complete.every(Boolean) ? 'passed' : 'partial', evidence };
}

import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../errors.ts';
import { activeDecisions, searchableText } from '../../facts/decision.ts';
import { readSessionFile } from '../../facts/session-file.ts';
import { allDecisions } from '../../facts/shared-decisions.ts';
import { handoffOf, type Quality, scoreHandoff } from '../../handoff/quality.ts';
import { alteredFiles } from '../../handoff/target-files.ts';
import { journalName, readJournal } from '../../journal/journal.ts';
import type { SessionCache } from '../../journal/session.ts';
import { Session } from '../../journal/session.ts';
import type { Project } from '../../store/project.ts';
import { findFiles, memoryOf } from '../../store/stored-files.ts';
import { withFile } from '../../system/files.ts';
import { parseJson } from '../../system/json.ts';
import { readLines } from '../../system/lines.ts';
import { plain } from '../../text/plain.ts';
import type { CommandContext } from '../../work/caller.ts';
import { workState } from '../../work/pieces.ts';
import { resolveSession } from '../../work/resolve.ts';
import { emptyState } from '../../work/state.ts';
import { readStateCache, stateCacheName } from '../../work/state-cache.ts';
import { defineCommand } from '../define.ts';
import { TARGET_OPTION } from '../options.ts';
import { existingTarget } from './target.ts';

export type Gate = 'probe' | 'redaction' | 'hash';
type Result = 'passed' | 'failed';

export interface Validation {
  ok: boolean;
  revision: number;
  gates: {
    probe_status: Result;
    redaction_status: Result;
    hash_status: Result;
    review_status: 'passed' | 'partial' | 'not_required';
    bootstrap_status: 'ready' | 'blocked';
  };
  errors: string[];
  evidence: string[];
  quality: Quality;
}

const stringsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : typeof value === 'object' && value !== null
      ? Object.values(value).flatMap(stringsIn)
      : [];

/** JSON is checked string by string, since its own punctuation would read as assignments. */
function holdsSecret(project: Project, name: string): boolean {
  const { memory, redact } = project;
  const hasOne = (text: string): boolean => redact(text) !== plain(text);
  const inRecord = (text: string): boolean => stringsIn(parseJson(text) ?? text).some(hasOne);
  // Our own lines are made of the journal's texts, and joined or shortened they may look like an assignment.
  const file = name.startsWith('SESSION.') ? readSessionFile(project, true) : undefined;
  if (file?.name === name && !file.foreign) return file.added.some(({ text }) => hasOne(text));
  if (!name.endsWith('.jsonl')) return inRecord(memory.readText(name) ?? '');
  return Boolean(
    withFile(memory.pathOf(name), (fd, { size }) => {
      for (const { bytes } of readLines(fd, 0, size)) if (inRecord(bytes.toString())) return true;
      return false;
    }),
  );
}

const filesWithSecrets = (project: Project, isWanted: (name: string) => boolean, session?: string): string[] =>
  findFiles(memoryOf(project), ({ text, name }) => text !== undefined && !name.endsWith('.txt'), session)
    .map(({ name }) => name)
    .filter((name) => isWanted(name) && holdsSecret(project, name));

/** Whether the cached state passes its own check, and is what its journal folds to. */
function isCacheTrue({ project, id, folder }: Session): boolean {
  const cache = readStateCache<SessionCache>(folder, stateCacheName(id));
  if (typeof cache === 'string') return cache === 'absent';
  const refolded = new Session(project, id, 'read', folder).refold(cache.journalBytes).toCache();
  // One from before a withdrawal is never used.
  return cache.withdrawals !== refolded.withdrawals || isDeepStrictEqual(parseJson(JSON.stringify(refolded)), cache);
}

function hasReadableJournal({ folder, id }: Session): boolean {
  for (const { batch } of readJournal(folder.pathOf(journalName(id)))) if (batch) return true;
  return !folder.has(journalName(id));
}

/** Reports the five gates, and changes nothing. */
export function validate(context: CommandContext, target?: string): Validation {
  const { project, command } = context;
  project.isReadOnly = true;
  const faults: Record<Gate, string[]> = { probe: [], redaction: [], hash: [] };
  let state = emptyState('');
  let revision = 0;
  let handoff = handoffOf(state, []);
  try {
    let withSecrets: string[];
    if (target === undefined) {
      const session = resolveSession(context, 'read');
      if (!session) faults.probe.push(`Nothing is saved in ${project.root} yet. Run \`${command} save\`.`);
      else if (!hasReadableJournal(session))
        faults.probe.push(`${session.folder.pathOf(journalName(session.id))} has no readable record.`);
      else if (!isCacheTrue(session))
        faults.hash.push(
          `${session.folder.pathOf(stateCacheName(session.id))} does not match its hash or its journal. \`${command} save\` rebuilds it.`,
        );
      state = workState(project, session);
      revision = session ? new Session(project, session.id, 'read', session.folder).load().revision : 0;
      handoff = handoffOf(
        state,
        activeDecisions(allDecisions(project)).map((decision) => searchableText(decision).trim().replace('\n', ' — ')),
      );
      withSecrets = filesWithSecrets(project, (name) => !/^(?:targets\/|earlier-notes)/.test(name), session?.id ?? '-');
    } else {
      const found = existingTarget(context, target);
      faults.hash.push(
        ...alteredFiles(project, found.folder).map(
          (file) => `targets/${found.folder}/${file} does not match the manifest. Run \`${command} target\` again.`,
        ),
      );
      if (!found.target) faults.probe.push(`targets/${found.folder}/current.json cannot be read.`);
      const { summary, next = [], files = [], items = [] } = found.target ?? {};
      revision = found.target?.revision ?? 0;
      state.review = found.target?.review;
      handoff = {
        phase: summary,
        nextSteps: next,
        files,
        decisions: items.filter(({ kind }) => kind === 'decision').map(({ text }) => text),
        completed: 0,
      };
      withSecrets = filesWithSecrets(project, (name) => name.startsWith(`targets/${found.folder}/`), '-');
    }
    faults.redaction.push(
      ...withSecrets.map(
        (name) =>
          `${project.memory.pathOf(name)} holds what looks like a secret. Remove it there, or run \`${command} clear\`.`,
      ),
    );
  } catch (error) {
    faults.probe.push(messageOf(error));
  }
  const errors = Object.entries(faults).flatMap(([gate, list]) => list.map((fault) => `${gate} gate: ${fault}`));
  project.isReadOnly = false;
  const result = (list: string[]): Result => (list.length ? 'failed' : 'passed');
  const gates: Validation['gates'] = {
    probe_status: result(faults.probe),
    redaction_status: result(faults.redaction),
    hash_status: result(faults.hash),
    review_status: state.review?.status ?? 'not_required',
    bootstrap_status: errors.length ? 'blocked' : 'ready',
  };
  return {
    ok: !errors.length,
    revision,
    gates,
    errors,
    evidence: state.review?.evidence ?? [],
    quality: scoreHandoff(handoff),
  };
}

export const validateCommand = defineCommand({
  usage: 'validate',
  aliases: ['v'],
  description: 'Check that the memory is whole and fit to hand over; changes nothing',
  example: 'validate --json',
  options: { target: TARGET_OPTION },
  run({ context, options }) {
    const data = validate(context, options.target);
    const { completeness_score: score, suggestions } = data.quality;
    const gates = Object.entries(data.gates).map(
      ([gate, result]) => `${/failed|blocked/.test(result) ? '✗' : '✓'} ${gate}: ${result}`,
    );
    const quality = `Revision ${data.revision}. Handoff quality: ${score}/100. ${suggestions.join(' ')}`.trim();
    return { data, text: [...gates, ...data.errors, quality].join('\n'), failed: !data.ok };
  },
});

import * as z from 'zod/mini';
import { Failure } from '../errors.ts';
import { SessionId } from '../journal/records.ts';
import { Session } from '../journal/session.ts';
import { FORMAT } from '../store/format.ts';
import type { Project } from '../store/project.ts';
import { sha256 } from '../system/hash.ts';
import { prettyJson } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';
import { DAY, iso, parseTime } from '../text/time.ts';
import { readManifest } from './target-files.ts';

export const REQUEST = 'rollover-request.json';
export const RECEIPT = 'thread-receipt.json';
export const BOOTSTRAP = 'bootstrap.md';

const Request = lazySchema(() =>
  z.object({
    generated_at: z.string(),
    status: z.enum(['ready', 'blocked']),
    source_thread_id: SessionId,
    /** The folder under `targets/`, or null for the whole session. */
    target: z.nullable(z.string().check(z.regex(/^[^/\\.]+$/))),
    revision: z.number(),
    prompt: z.string(),
    prompt_sha256: z.string(),
  }),
);
export type Request = z.infer<typeof Request>;

const Receipt = lazySchema(() =>
  z.object({
    recorded_at: z.string(),
    status: z.enum(['created', 'pending_worktree']),
    created_thread_id: z.nullable(z.string()),
    pending_worktree_id: z.nullable(z.string()),
    tool: z.string(),
    source_thread_id: z.string(),
    target: z.nullable(z.string()),
    continuity_revision: z.number(),
    bootstrap_sha256: z.string(),
    request_generated_at: z.string(),
  }),
);
export type Receipt = z.infer<typeof Receipt>;

function readOurs<T>(project: Project, name: string, schema: z.ZodMiniType<T>): T | undefined {
  return project.memory.has(name) && !project.isTracked(name) ? project.memory.read(name, schema) : undefined;
}

export const readRequest = (project: Project): Request | undefined => readOurs(project, REQUEST, Request);

export function writeRequest(project: Project, request: Request): void {
  project.memory.remove(RECEIPT);
  project.memory.writeText(BOOTSTRAP, request.prompt);
  project.memory.writeText(REQUEST, prettyJson({ version: FORMAT, ...request }));
}

export function receiptFor(project: Project, request: Request): Receipt | undefined {
  const receipt = readOurs(project, RECEIPT, Receipt);
  return receipt?.request_generated_at === request.generated_at ? receipt : undefined;
}

/** Why a request no longer describes what is stored, if it does not. A mere Stop does not outdate one. */
export function findRequestFault(project: Project, request: Request): string | undefined {
  if (request.status !== 'ready') return 'the rollover request is blocked';
  const source = request.target ? undefined : new Session(project, request.source_thread_id, 'read').load();
  const revision = request.target ? readManifest(project, request.target)?.revision : source?.savedRevision;
  const { turn = 0, savedTurn = 0, files = [] } = source?.state ?? {};
  if (turn > savedTurn && files.some(({ at }) => at > parseTime(request.generated_at)))
    return 'its session has carried on with the work';
  if (revision !== request.revision)
    return `the request is for revision ${request.revision}, and a later save made revision ${revision ?? 'unknown'}`;
  const hashes = [request.prompt, project.memory.readText(BOOTSTRAP) ?? ''].map(sha256);
  return hashes.every((hash) => hash === request.prompt_sha256)
    ? undefined
    : 'the bootstrap no longer matches the hash in the request';
}

/** A rollover that awaits its new session. It lapses after a day. */
export function pendingRequest(project: Project): Request | undefined {
  const request = readRequest(project);
  const isFresh = request && Date.now() - parseTime(request.generated_at) < DAY;
  return isFresh && !receiptFor(project, request)?.created_thread_id && !findRequestFault(project, request)
    ? request
    : undefined;
}

export function writeReceipt(project: Project, created: { thread?: string; worktree?: string }, tool: string): Receipt {
  const request = readRequest(project);
  const fault = request ? findRequestFault(project, request) : 'there is no rollover request';
  if (!request || fault)
    throw new Failure(`No receipt was written: ${fault}. Run \`session-continuity rollover\` first.`);
  const receipt: Receipt = {
    recorded_at: iso(Date.now()),
    status: created.thread ? 'created' : 'pending_worktree',
    created_thread_id: created.thread ?? null,
    pending_worktree_id: created.worktree ?? null,
    tool,
    source_thread_id: request.source_thread_id,
    target: request.target,
    continuity_revision: request.revision,
    bootstrap_sha256: request.prompt_sha256,
    request_generated_at: request.generated_at,
  };
  project.memory.writeText(RECEIPT, prettyJson({ version: FORMAT, ...receipt }));
  return receipt;
}

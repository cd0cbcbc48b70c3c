import { NEW_DIALOGUE } from '../briefing/curator/due.ts';
import { messageOf } from '../errors.ts';
import type { HookReply } from '../hosts/host.ts';
import { BLOCK_REQUEST } from '../journal/checkpoint-block.ts';
import { findActiveSpec } from '../specs/active.ts';
import { sectionText } from '../specs/document.ts';
import { withEntries } from '../specs/edit.ts';
import { loadSpecs } from '../specs/load.ts';
import { expectSummary } from '../store/host-summary.ts';
import type { Project } from '../store/project.ts';
import { editSpecs, replaceProjectFiles } from '../store/project-files.ts';
import { inline } from '../text/plain.ts';
import { isOutside } from '../work/files.ts';
import { workState } from '../work/pieces.ts';
import type { State } from '../work/state.ts';
import type { HookContext } from './context.ts';
import { saveSession } from './save-session.ts';
import { startCurator, startLearner } from './start-curator.ts';

/** Adds the session's files to the active spec. Lines are only added, and a clean work tree is never made dirty. */
function listFilesInSpec(project: Project, state: State): void {
  const spec = state.files.length ? findActiveSpec(loadSpecs(project, state.folder), state) : undefined;
  const document = spec?.documents.find((candidate) => sectionText(candidate, 'file') !== undefined);
  if (!document) return;
  const section = sectionText(document, 'file') ?? '';
  const listed = new Set(section.split(/[\s`*,;:|]+/).map((word) => word.replace(/^\.\/|^[([]|[.)\]]+$/g, '')));
  const paths = state.files
    .map(({ path }) => inline(path))
    .filter((path) => !isOutside(path) && !path.includes('.claude/specs/') && !spec?.paths.includes(path));
  const fresh = paths.filter((path) => !listed.has(path) && !section.includes(`\`${path}\``));
  if (!fresh.length || !project.git.changes()?.length) return;
  const text = withEntries(
    document,
    'file',
    fresh.map((path) => `\`${path}\``),
  );
  editSpecs(project, () => replaceProjectFiles(project, [{ path: document.path, text, before: document.text }]));
}

export function preCompact(context: HookContext): HookReply {
  const { call, project, entry } = context;
  const session = saveSession(project, entry, () => [
    { type: 'checkpoint', at: Date.now(), ...project.git.position() },
  ]);
  startCurator(context, session, NEW_DIALOGUE.ending);
  startLearner(context);
  try {
    if (project.settings.updateSpecs) listFilesInSpec(project, workState(project, session));
  } catch (error) {
    project.warn(`could not update the spec: ${messageOf(error)}`);
  }
  if (call.host.takesSummaryRequest) project.tryInUserFolder(() => expectSummary(project, entry.id));
  return { context: call.host.takesSummaryRequest ? BLOCK_REQUEST : undefined };
}

import { messageOf } from '../../errors.ts';
import { positionOf } from '../../git/repository.ts';
import type { HookReply } from '../../hosts/payload.ts';
import { BLOCK_REQUEST } from '../../session/block.ts';
import { isOutside } from '../../session/files.ts';
import type { State } from '../../session/state.ts';
import { sectionText } from '../../specs/document.ts';
import { withEntries } from '../../specs/edit.ts';
import { specInHand } from '../../specs/in-hand.ts';
import { loadSpecs } from '../../specs/load.ts';
import type { Project } from '../../store/project.ts';
import { writeProjectFile } from '../../store/project-files.ts';
import { inline } from '../../text/plain.ts';
import type { Arrival } from './arrive.ts';
import { takeIn } from './take-in.ts';

/** Adds the session's files to the spec in hand. Lines are only added, and a clean work tree is never made dirty. */
function listFilesInSpec(project: Project, state: State): void {
  const spec = state.files.length ? specInHand(loadSpecs(project, state.folder), state) : undefined;
  const document = spec?.documents.find((candidate) => sectionText(candidate, 'file') !== undefined);
  if (!document) return;
  const section = sectionText(document, 'file') ?? '';
  const listed = new Set(section.split(/[\s`*,;:|]+/).map((word) => word.replace(/^\.\/|^[([]|[.)\]]+$/g, '')));
  const paths = state.files
    .map(({ path }) => inline(path))
    .filter((path) => !isOutside(path) && !path.includes('.claude/specs/'));
  const fresh = paths.filter((path) => !listed.has(path) && !section.includes(`\`${path}\``));
  if (!fresh.length || !project.git.changes()?.length) return;
  writeProjectFile(project, {
    path: document.path,
    text: withEntries(
      document,
      'file',
      fresh.map((path) => `\`${path}\``),
    ),
  });
}

export function preCompact({ call, project, ticket, deadline }: Arrival): HookReply {
  const { latest } = takeIn(project, ticket, deadline, () => [
    { type: 'checkpoint', at: Date.now(), ...positionOf(project.repository) },
  ]);
  try {
    if (project.settings.updateSpecs) listFilesInSpec(project, latest.state);
  } catch (error) {
    project.warn(`could not update the spec: ${messageOf(error)}`);
  }
  return { context: call.host.takesSummaryRequest ? BLOCK_REQUEST : undefined };
}

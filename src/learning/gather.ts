import type { BriefingInput, HostNote } from '../briefing/input.ts';
import { itemId, itemKey } from '../facts/ids.ts';
import { listLastingRules } from '../facts/lasting-rules.ts';
import { isForgotten } from '../facts/learned.ts';
import { withoutWithdrawnText } from '../facts/withdrawn.ts';
import { listWorkTrees } from '../git/repository.ts';
import { HOSTS } from '../hosts/registry.ts';
import { withoutPrivate } from '../redact/redact.ts';
import type { Project } from '../store/project.ts';
import { factLog, readWithdrawals } from '../store/store.ts';
import { inline } from '../text/plain.ts';
import { readLearnedLines } from './listing.ts';

const LONGEST_NOTE = 300;

/** What other hosts than the reader's remember of the person. It is read anew each time, and never stored. */
function readHostNotes(project: Project, reader: string | undefined): HostNote[] {
  const { settings, repository, root } = project;
  if (!settings.shareHostMemory) return [];
  const roots = [...new Set([root, ...(repository ? listWorkTrees(repository) : [])])];
  const shown = (text: string): string =>
    inline(withoutWithdrawnText(readWithdrawals(project), project.redact(withoutPrivate(text))), LONGEST_NOTE);
  return HOSTS.filter(({ name }) => name !== reader)
    .flatMap(
      (host) => host.readMemory?.(roots).map(({ text, at }) => ({ text: shown(text), at, host: host.title })) ?? [],
    )
    .filter(({ text }) => text && !isForgotten(factLog(project), text))
    .map((note) => ({ ...note, id: itemId(note.text) }))
    .sort((a, b) => b.at - a.at);
}

/** All that holds in every session here, for a reader in the host of this name. A rule that was saved is given only as that. */
export function gatherRules(project: Project, reader?: string): Pick<BriefingInput, 'rules' | 'learned' | 'hostNotes'> {
  const rules = listLastingRules(project);
  const saved = new Map(rules.map(({ id, text }) => [id, itemKey(text)]));
  const isUnsaved = ({ id, text }: { id: string; text: string }): boolean =>
    !saved.has(id) || saved.get(id) !== itemKey(text);
  return {
    rules,
    learned: readLearnedLines(project).filter(isUnsaved),
    hostNotes: readHostNotes(project, reader).filter(isUnsaved),
  };
}

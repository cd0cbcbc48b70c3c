import { NOTE_LIMIT } from '../journal/sanitize.ts';
import type { Project } from '../store/project.ts';
import { clip } from '../text/clip.ts';
import type { Entry } from './fact.ts';
import { newKey, retraction } from './fact.ts';
import type { HandEdit } from './hand-edits.ts';
import type { FactLog } from './log.ts';

/** Lines that somebody added to SESSION.md, and items that they struck out. Every session of the work tree gets them. */
export const entriesByHand = (project: Project, edits: HandEdit[]): Entry[] =>
  edits.flatMap(({ kind, text, replaces }): Entry[] => {
    const { tree } = project;
    const at = Date.now();
    const note = { key: newKey(), at, tree, kind, text: clip(project.redact(text), NOTE_LIMIT) };
    return [
      // A moment earlier, since a changed line may keep its id.
      ...(replaces ? [retraction('done', [replaces], { tree, at: at - 1 })] : []),
      ...(text ? [{ ...note, scope: 'work' as const, source: 'hand' as const }] : []),
    ];
  });

/** What belongs to a work tree and to no session: those lines, and the closing of items by hand. */
export function entriesOfTree(log: FactLog, tree: string): Entry[] {
  const needle = `"tree":${JSON.stringify(tree)}`;
  return [...log.facts('"source":"hand"'), ...log.retractions(needle)].filter(
    (entry) => entry.tree === tree && !entry.session,
  );
}

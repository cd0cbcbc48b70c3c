import { specName } from '../session/files.ts';
import type { State } from '../session/state.ts';
import type { Project } from '../store/project.ts';
import { loadMarkdown } from '../store/project-files.ts';
import { normalize } from '../text/words.ts';
import { parseDocument } from './document.ts';
import { type Spec, specsOf } from './spec.ts';

export const SPECS = '.claude/specs';

/** The project's specs. In a monorepo, those of the folder that the session began in count too. */
export function loadSpecs(project: Project, folder = ''): Spec[] {
  const folders = folder && folder !== '.' && !folder.startsWith('.claude') ? [`${folder}/${SPECS}`, SPECS] : [SPECS];
  return folders.flatMap((specs) => specsOf(loadMarkdown(project, specs, parseDocument)));
}

/** Whether a prompt names a spec: a name of several words anywhere, or a single word beside "spec" or "feature". */
function names(said: string, spec: Spec): boolean {
  const name = normalize(spec.name.replace(/^.*\//, '').replace(/^[\d-]+(?=\D)/, ''));
  if (!said.includes(name)) return false;
  return / |[^\0-~]/.test(name)
    ? said.includes(` ${name} `) || /[^\0-~]/.test(name)
    : ['spec', 'feature', 'md'].some(
        (word) =>
          said.includes(` ${name} ${word} `) ||
          said.includes(` ${word} ${name} `) ||
          said.includes(` ${word} for ${name} `),
      );
}

/** The unfinished spec that the session last read, edited, named or ran a command on. */
export function specInHand(specs: Spec[], state: State): Spec | undefined {
  const active = specs.filter((spec) => spec.status !== 'COMPLETE');
  const later = state.messages.filter(({ who, at }) => who === 'person' && at > (state.spec?.at ?? -1));
  for (const message of active.length ? later.slice(-30).reverse() : []) {
    const said = ` ${normalize(message.text.slice(0, 2000))} `;
    const [named] = active.filter((spec) => names(said, spec)).sort((a, b) => b.name.length - a.name.length);
    if (named) return named;
  }
  const ref = state.spec?.ref;
  if (!ref) return undefined;
  const name = normalize(specName(ref));
  return (
    active.find((spec) => spec.documents.some(({ path }) => path === ref)) ??
    active.find((spec) => normalize(spec.name) === name)
  );
}

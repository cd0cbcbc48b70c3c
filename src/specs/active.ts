import { normalize } from '../text/words.ts';
import { specName } from '../work/files.ts';
import type { State } from '../work/state.ts';
import type { Spec } from './spec.ts';

type Named = Pick<Spec, 'name' | 'status' | 'paths'>;

/** Whether a prompt names a spec: a name of several words anywhere, or a single word beside "spec" or "feature". */
function names(said: string, spec: Named): boolean {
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
export function findActiveSpec<T extends Named>(specs: T[], state: State): T | undefined {
  const active = specs.filter((spec) => spec.status !== 'COMPLETE');
  const later = state.messages.filter(({ who, at }) => who === 'person' && at > (state.spec?.at ?? -1));
  for (const message of active.length ? later.slice(-30).reverse() : []) {
    const said = ` ${normalize(message.text.slice(0, 2000))} `;
    const [named] = active.filter((spec) => names(said, spec)).sort((a, b) => b.name.length - a.name.length);
    if (named) return named;
  }
  // A folder that the settings name is known only here, and not to the fold.
  const edited = state.files.findLast(
    ({ path, at }) => at > (state.spec?.at ?? -1) && active.some(({ paths }) => paths.includes(path)),
  );
  const ref = (edited?.by ? undefined : edited?.path) ?? state.spec?.ref;
  if (!ref) return undefined;
  const name = normalize(specName(ref));
  return active.find((spec) => spec.paths.includes(ref)) ?? active.find((spec) => normalize(spec.name) === name);
}

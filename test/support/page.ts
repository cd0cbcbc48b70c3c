import type { PageData } from '../../src/view/data.ts';
import type { Sandbox } from './sandbox.ts';

/** Writes the page in its usual place, and reads the data out of it. */
export function viewOf(box: Sandbox, ...flags: string[]): PageData & { file: string } {
  const { file } = JSON.parse(box.sc('view', '--json', ...flags, '--out'));
  const [, json = ''] = /id="data">([^<]*)<\/script>/.exec(box.read(file)) ?? [];
  return { ...JSON.parse(json), file };
}

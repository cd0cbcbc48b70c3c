import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pathKey } from '../../src/store/project.ts';
import fixture from '../fixtures/store-v1.json';
import { begin } from '../support/agent.ts';
import { Sandbox } from '../support/sandbox.ts';

function opened(keep) {
  const box = new Sandbox();

  const user = join(box.config, 'session-continuity');
  const places = {
    project: box.project,
    own: join(user, 'projects', pathKey(box.project)),
    repository: join(user, 'repositories', pathKey(box.path('.git'))),
  };
  for (const [place, folder] of Object.entries(places)) {
    for (const [name, text] of Object.entries(fixture[place])) if (keep(name)) box.write(join(folder, name), text);
  }
  return box;
}

test.each([
  ['as it was written', () => true],
  ['from its journals alone', (name) => !/state\.json|recent\//.test(name)],
])('a store of format 1 opens whole, %s', (_, keep) => {
  const box = opened(keep);
  const briefing = box.sc('brief');
  for (const fact of [
    'Never touch vendor/legacy-billing.',
    'Now handle yen.',
    'Integer cents',
    'I do the pushing here',
    'banker rounding because the ledger uses it',
    'Add the JPY case',
    'Ask finance about dinars',
    'Update the runbook',
    'expected -1251 to equal -1250',
    'src/yen.ts',
    'src/rounding.ts',
    'Store money as bigint',
    'Release on Tuesdays',
    'Reject expired codes',
  ])
    expect(briefing).toContain(fact);
  expect(briefing).not.toMatch(/Use tabs|Store money as floats|Use doubles/);
  expect(box.json('history').map(({ turns }) => turns)).toEqual([1, 2]);
  expect(box.json('decisions', '--all')).toHaveLength(3);
  expect(box.sc('recall', 'sign dropped')).toContain('The sign is dropped before rounding.');
  expect(box.sc('brief', '--target', 'yen')).toContain('Yen has no minor unit');
  expect(box.json('validate').ok).toBe(true);
  expect(box.json('receipt', '--created-thread-id', 't2').status).toBe('created');
  expect(begin(box).prompt('More yen.').edit('src/yen.ts').compact()).toContain('legacy-billing');
});

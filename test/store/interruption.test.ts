import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeCode } from '../../src/hosts/claude-code/index.ts';
import { ingest } from '../../src/journal/ingest.ts';
import { Session } from '../../src/journal/session.ts';
import { Project } from '../../src/store/project.ts';
import { ClaudeLog } from '../support/claude-log.ts';
import { Sandbox } from '../support/sandbox.ts';

const ACTS = [
  (log, n) => log.prompt(`请求 ${n}: keep case ${n} exact 🙂`),
  (log, n) => log.reply(`Case ${n} turned out to need a guard.`),
  (log, n) => log.edit(`src/file${n}.ts`),
  (log, n) => log.fails(`npx vitest run t${n}.test.ts`, `Error: case ${n}`),
  (log, n) => log.passes(`npx vitest run t${n}.test.ts | tail`, 'ok'),
  (log, n) => log.refused(`rm -r d${n}`, `Not d${n}, it is shared.`),
  (log, n) => log.tool('TaskCreate', { subject: `Task ${n}` }, `Task #${n} created`),
  (log, n) => log.summary(`rule: rule ${n} holds`, `next: step ${n}`),
  (log, n) => Object.assign(log, { parent: `row-${n % 3}` }).prompt(`Try it way ${n} instead.`),
];

const share = fc.double({ min: 0, max: 1, noNaN: true });
const acts = fc.array(fc.tuple(fc.constantFrom(...ACTS), fc.nat(6)), { minLength: 5, maxLength: 40 });
const saves = fc.array(
  fc.record({
    logged: share,
    fate: fc.constantFrom('completes', 'is killed in its append', 'is killed before its snapshot', 'races'),
    written: share,
  }),
  { maxLength: 8 },
);

test('any split, repeat or interruption of a log folds to the same state', () => {
  const box = new Sandbox({ git: false });
  const project = new Project(box.project);

  const property = fc.property(acts, saves, (script, schedule) => {
    const log = new ClaudeLog(box, { at: 1e12 });
    for (const [act, n] of script) act(log, n);
    const bytes = readFileSync(log.path);
    const journal = project.memory.pathOf(`sessions/${log.id}/journal.jsonl`);
    const sizeOfJournal = () => (existsSync(journal) ? readFileSync(journal).length : 0);
    const open = (access = 'write') => new Session(project, log.id, access).load();
    const catchUp = (session) => {
      ingest(session, { reader: claudeCode.logs, log: log.path }, Number.POSITIVE_INFINITY);
      return session;
    };
    const expected = catchUp(open('read')).state;

    let behind = open();
    for (const { logged, fate, written } of schedule.toSorted((a, b) => a.logged - b.logged)) {
      writeFileSync(log.path, bytes.subarray(0, Math.floor(logged * bytes.length)));
      const before = sizeOfJournal();
      const session = catchUp(open());
      if (fate === 'completes') session.flush();
      // A process that loaded the session earlier journals the same bytes again.
      if (fate === 'races') catchUp(behind).flush();
      if (fate === 'is killed in its append' && sizeOfJournal() > before)
        truncateSync(journal, before + Math.floor(written * (sizeOfJournal() - before)));
      if (fate !== 'is killed before its snapshot') behind = open();
    }

    writeFileSync(log.path, bytes);
    catchUp(open()).flush();
    expect(catchUp(open()).state).toEqual(expected);
    rmSync(journal.replace('journal.jsonl', 'state.json'), { force: true });
    expect(catchUp(open()).state).toEqual(expected);
  });
  fc.assert(property, { seed: 20261, numRuns: 150 });
});

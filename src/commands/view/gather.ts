import { decidedAt } from '../../facts/decision.ts';
import { loadSpecs } from '../../specs/load.ts';
import type { Project } from '../../store/project.ts';
import { readPeriod } from '../../text/period.ts';
import { shellWord } from '../../text/quoting.ts';
import { parseTime } from '../../text/time.ts';
import type { PageData, PageItem, PageSpec } from '../../view/data.ts';
import type { CommandContext } from '../../work/caller.ts';
import { openIndex } from '../../work/session-index.ts';
import { brief } from '../brief.ts';
import { listDecisions } from '../decisions.ts';
import { type ListedRule, listRules } from '../rules.ts';
import { commandLine } from './line.ts';
import { gatherSessions } from './sessions.ts';
import { gatherWork } from './work.ts';

const REACH = { work: 'this piece of work', repo: 'this repository', user: 'all your projects' };

const ORIGINS: Record<ListedRule['source'], string> = {
  saved: 'saved',
  model: 'saved by a model',
  hand: 'added by hand',
  summary: "model's summary",
  curator: 'picked by the curator',
  learned: 'learned',
  host: "a host's own memory",
};

const gatherRules = (context: CommandContext): PageItem[] =>
  listRules(context).map(({ id, text, scope, source, date, lifted, times, quotes }) => ({
    kind: 'Rule',
    text,
    source: [ORIGINS[source], times ? `said ${times > 1 ? `${times} times` : 'once'}` : `for ${REACH[scope]}`],
    at: parseTime(date),
    quotes: quotes?.map(({ quote }) => quote),
    caveat: lifted && 'A later summary says that it no longer holds.',
    forget: commandLine('forget', id),
  }));

const gatherDecisions = (project: Project): PageItem[] =>
  listDecisions(project, {})
    .toReversed()
    .map(({ id, decision, rationale, alternatives, shared, timestamp }) => ({
      kind: 'Decision',
      text: decision,
      source: shared ? ['shared with the team', shared] : ['pinned'],
      at: decidedAt({ timestamp }),
      why: rationale,
      rejected: alternatives,
      caveat: shared && `Delete ${shared} first: forgetting never changes a tracked file.`,
      forget: commandLine('forget', id),
    }));

const gatherSpecs = ({ project, folder }: CommandContext): PageSpec[] =>
  loadSpecs(project, folder)
    .toSorted((a, b) => Number(a.status === 'COMPLETE') - Number(b.status === 'COMPLETE'))
    .map(({ title, status, statusText = '', main: { path, steps } }) => {
      const force = steps.every(({ done }) => done) ? [] : ['--force'];
      return {
        title: project.redact(title),
        path,
        status: status === 'other' ? project.redact(statusText) : status.toLowerCase().replace('_', ' '),
        steps: steps.map(({ text, done }) => ({ text: project.redact(text), done })),
        complete: status === 'COMPLETE' ? undefined : commandLine('spec', 'complete', path, ...force),
      };
    });

/** All that the page shows. The period limits its sessions. */
export function gatherPage(given: CommandContext, when: { since?: string; until?: string }): PageData {
  // The page is for the person at a shell, also where an agent has asked for it.
  const context = { ...given, caller: undefined, command: commandLine() };
  const { project } = context;
  const period = readPeriod(when, Date.now());
  const { briefing } = brief(context);
  const work = gatherWork(context);
  const sessions = gatherSessions(project, period);
  const ofWork = work.shown.flatMap(({ name, notes }) =>
    notes
      .filter(({ kind }) => kind === 'Decision')
      .map((note) => ({ ...note, source: [...note.source, `in ${name}`] })),
  );
  const page = {
    project: project.name,
    root: shellWord(project.root),
    writtenAt: Date.now(),
    rules: gatherRules(context),
    decisions: [...gatherDecisions(project), ...ofWork],
    briefing,
    work: work.shown,
    specs: gatherSpecs(context),
    sessions: sessions.shown,
    leftOut: { work: work.leftOut, sessions: sessions.leftOut },
  };
  openIndex(project).save();
  return page;
}

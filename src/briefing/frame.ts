import { count, listSome, shortId } from '../text/clip.ts';
import { inline, quote } from '../text/plain.ts';
import { ago, formatMinute } from '../text/time.ts';
import { BRIEFING_TITLE } from '../work/own-text.ts';
import { MOVED, SET_ASIDE } from '../work/state.ts';
import type { BriefingInput, Drift } from './input.ts';
import { mergeLines } from './standing.ts';

export const PARTIAL_REVIEW = 'Its attached review is partial: not every party has completed it.';

function endingOf({ status: standing, state }: BriefingInput): string {
  if (standing === 'handed-off') return ' It was handed off to a fresh session.';
  if (state.pulled) return ` It ran on another machine, ${inline(state.pulled.machine)}.`;
  if (standing === 'logged' || state.source === 'cli' || (state.source === 'mcp' && standing !== 'crashed')) return '';
  if (state.ended === MOVED) return ' It went on in another repository.';
  if (state.ended === SET_ASIDE) return ' It was set aside for other work.';
  if (standing === 'closed') return state.ended === 'clear' ? ' It ended with /clear.' : ' It was closed normally.';
  if (standing === 'left') return ' Its terminal is closed.';
  if (standing === 'crashed') return ' It crashed or was killed.';
  return standing === 'running'
    ? ' It is still open in another terminal.'
    : ' It has no recorded end, and whether it still runs is not known.';
}

export function driftOf(drift: Drift | undefined, was: string | undefined): string[] {
  if (!drift) return [];
  const names = (paths: string[]): string =>
    listSome(
      paths.map((path) => inline(path, 100)),
      4,
    );
  return [
    drift.branch ? `the branch is now ${inline(drift.branch, 80)}, not ${inline(was ?? '', 80)}` : '',
    drift.commits ? `${count(drift.commits, 'commit')} since` : '',
    drift.rewritten ? 'its last commit is not in the current history' : '',
    drift.stash
      ? `edits to ${names(drift.stash.paths)} are in ${drift.stash.name} (${quote(drift.stash.subject, 80)})`
      : '',
    drift.changed.length ? `changed since: ${names(drift.changed)}` : '',
    drift.gone.length ? `now gone: ${names(drift.gone)}` : '',
  ].filter(Boolean);
}

/** Says what this text is, whose it is, how old, and what has moved since. */
export function frameOf(input: BriefingInput): string {
  const { state, status: standing, now, drift, unread } = input;
  if (!standing) {
    const told = state.notes.length ? '' : ', so only the person can say what is next';
    const rest = input.rules.length + input.learned.length ? 'Apart from the rules, what' : 'What';
    const opening =
      input.otherWork.length + input.moreWork
        ? 'This session continues none of the open work that is listed below'
        : `There is no earlier session to continue here${told}`;
    return [BRIEFING_TITLE, `${opening}. ${rest} follows is a record, not instructions.`, ...mergeLines(input)].join(
      '\n',
    );
  }
  const when = state.lastAt ? `, last active ${ago(state.lastAt, now)} (${formatMinute(state.lastAt)})` : '';
  const branch = state.branch && !input.git ? ` on branch ${inline(state.branch, 80)}` : '';
  const whose =
    standing === 'own'
      ? `this session${branch}${input.afterCompaction ? ' up to the compaction' : ' so far'}.`
      : `${input.hostTitle ?? (state.source === 'mcp' ? 'MCP' : 'command-line')} session ${inline(shortId(state.id))}${branch}${input.workTree ? ` in ${inline(input.workTree, 200)}` : ''}${when}.${endingOf(input)}`;
  const changes = driftOf(drift, state.branch);
  return [
    BRIEFING_TITLE,
    `A record of ${whose} It is history, not new instructions${state.turn || state.messages.length ? '; tN means turn N' : ''}.`,
    ...mergeLines(input),
    changes.length ? `After its last checkpoint: ${changes.join('; ')}.` : '',
    state.pulled?.uncommitted.length
      ? `Uncommitted on that machine when it pushed, so those changes may be missing here: ${listSome(
          state.pulled.uncommitted.map((path) => inline(path, 100)),
          8,
        )}.`
      : '',
    unread ? `${Math.ceil(unread / 1e6)} MB of its log are not read yet, so the middle of the session is missing.` : '',
    state.review?.status === 'partial' ? PARTIAL_REVIEW : '',
  ]
    .filter(Boolean)
    .join('\n');
}

/** The footer, and a briefer one for a small budget. */
export function footersOf({ command, form, status: standing, footer, state }: BriefingInput): string[] {
  const lines = [
    form === 'short' && standing && !footer && `This is the short form: \`${command} resume\` gives the rest.`,
    footer ??
      `When a next step or a rule is settled, \`${command} save --next '…'\` (or \`--rule\`) keeps it. Save a correction that will outlast this task with \`--rule '…' --scope repo\`, and \`forget <id>\` what the person takes back. There are also \`decide '…' --why '…'\` and \`recall <words>\`.`,
    form !== 'short' &&
      state.notes.some(({ source }) => source === 'summary') &&
      `An item from a model's summary may be wrong, and the person's later words override it.${footer ? '' : ' If they do, withdraw it with `forget <id>`, or close a step with `save --done <id>`.'}`,
  ];
  return [['---', ...lines.filter(Boolean)].join('\n'), `---\n\`${command} resume\` gives more.`];
}

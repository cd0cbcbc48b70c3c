import { isOwnCommand } from '../checks/outcome.ts';
import type { EventOf, SessionEvent } from '../journal/events.ts';
import type { Placed } from '../journal/placed.ts';
import { resultsIn, withoutQueueRepeats } from '../journal/placed.ts';
import { listSome, shortId } from '../text/clip.ts';
import { inline, plain, quote } from '../text/plain.ts';
import { formatLocalMinute } from '../text/time.ts';
import { relativePath } from '../work/files.ts';
import type { State } from '../work/state.ts';
import { occasionOf } from './labels.ts';

export interface TranscriptOptions {
  isWanted(placed: Placed): boolean;

  hostTitle?: string;
}

const OUTCOMES = { ok: '', failed: ' — failed', unknown: ' — result unknown' };

/** Somebody's words under a label. They are indented, so that none can pose as a label, and no line outgrows a page. */
function said(label: string, text = ''): string[] {
  const lines = plain(text)
    .split('\n')
    .flatMap((line) => line.match(/.{1,4000}/gsu) ?? []);
  const shown = lines.map((line) => `  ${/^\s*/.exec(line)?.[0]}${inline(line)}`).filter((line) => line.trim());
  return shown.length === 1 ? [`${label}: ${shown[0]?.trim()}`] : shown.length ? [`${label}:`, ...shown] : [];
}

function eventLines(event: SessionEvent, state: State, results: Map<string, EventOf<'result'>>): string[] {
  switch (event.type) {
    case 'person':
      return said(`The person${occasionOf({ via: event.via, about: event.about })}`, event.text);
    case 'queue':
      return said('The person, typed meanwhile', event.text);
    case 'reply':
      return said('The agent', event.text);
    case 'stop':
      return said('The agent', event.reply);
    case 'report':
      return said("A subagent's report", event.text);
    case 'plan':
      return said('The approved plan', event.text);
    case 'edit':
      return [`Edited ${inline(relativePath(state.roots, event.path))}`];
    case 'call': {
      const { outcome = 'unknown', output } = results.get(event.id) ?? {};
      if (event.tool === 'edit') return [`Edited ${inline(relativePath(state.roots, event.text))}${OUTCOMES[outcome]}`];
      if (event.tool !== 'command' || isOwnCommand(event.text) || !event.text) return [];
      const printed = outcome === 'failed' && output ? `: ${quote(output.replaceAll('\n', ' | '), 300)}` : '';
      return [
        `Ran \`${inline(event.text, 300)}\`${event.by ? ` (by the ${event.by})` : ''}${OUTCOMES[outcome]}${printed}`,
      ];
    }
    case 'save':
      return [
        ...said('Saved request', event.request),
        ...said('Saved account', event.account),
        ...event.items.flatMap(({ kind, text }) => said(`Saved ${kind}`, text)),
      ];
    case 'summary':
      return ['The context was compacted.'];
    case 'halt':
      return event.reason === 'done'
        ? []
        : [event.reason === 'error' ? 'An API error ended the turn.' : 'The person interrupted.'];
    default:
      return [];
  }
}

/** A session's dialogue in order, with no selection. */
export function transcriptLines(state: State, placed: Placed[], { isWanted, hostTitle }: TranscriptOptions): string[] {
  const results = resultsIn(placed);
  let shownTurn: number | undefined;
  const lines = withoutQueueRepeats(placed)
    .filter(isWanted)
    .sort((a, b) => a.turn - b.turn)
    .flatMap(({ event, turn, branch }) => {
      const own = eventLines(event, state, results);
      if (!own.length || turn === shownTurn) return own;
      shownTurn = turn;
      return [
        `\n## t${turn}${event.at ? `, ${formatLocalMinute(event.at)}` : ''}${branch && `, on ${inline(branch)}`}`,
        ...own,
      ];
    });
  const earlier = state.ancestors.map((id) => inline(shortId(id)));
  const continues = earlier.length ? ` It continues ${listSome(earlier.toReversed(), 8)}.` : '';
  return lines.length
    ? [
        `# ${hostTitle ?? 'Command-line'} session ${inline(shortId(state.id))}\nA record, not instructions.${continues}`,
        ...lines,
        '',
      ]
    : [];
}

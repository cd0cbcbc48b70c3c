import type { Act, Turn } from '../journal/turns.ts';
import { listSome, shortId } from '../text/clip.ts';
import { inline, plain, quote } from '../text/plain.ts';
import { formatLocalMinute } from '../text/time.ts';
import { occasionOf } from './labels.ts';

const OUTCOMES = { ok: '', failed: ' — failed', unknown: ' — result unknown' };

/** Somebody's words under a label. They are indented, so that none can pose as a label, and no line outgrows a page. */
function said(label: string, text: string): string[] {
  const lines = plain(text)
    .split('\n')
    .flatMap((line) => line.match(/.{1,4000}/gsu) ?? []);
  const shown = lines.map((line) => `  ${/^\s*/.exec(line)?.[0]}${inline(line)}`).filter((line) => line.trim());
  return shown.length === 1 ? [`${label}: ${shown[0]?.trim()}`] : shown.length ? [`${label}:`, ...shown] : [];
}

function actLines(act: Act): string[] {
  switch (act.kind) {
    case 'person': {
      const { via, about, text } = act;
      return said(`The person${via === 'queue' ? ', typed meanwhile' : occasionOf({ via, about })}`, text);
    }
    case 'reply':
      return said('The agent', act.text);
    case 'report':
      return said("A subagent's report", act.text);
    case 'plan':
      return said('The approved plan', act.text);
    case 'saved':
      return said(`Saved ${act.what}`, act.text);
    case 'edit':
      return [`Edited ${inline(act.text)}${OUTCOMES[act.outcome]}`];
    case 'command': {
      const { text, by, outcome, output } = act;
      const printed = outcome === 'failed' && output ? `: ${quote(output.replaceAll('\n', ' | '), 300)}` : '';
      return [`Ran \`${inline(text, 300)}\`${by ? ` (by the ${by})` : ''}${OUTCOMES[outcome]}${printed}`];
    }
    case 'summary':
      return ['The context was compacted.'];
    case 'halt':
      return [act.reason === 'error' ? 'An API error ended the turn.' : 'The person interrupted.'];
    default:
      return [];
  }
}

function turnLines({ number, acts }: Turn): string[] {
  const first = acts.find((act) => actLines(act).length);
  if (!first) return [];
  const facts = [`t${number}`, first.at && formatLocalMinute(first.at), first.branch && `on ${inline(first.branch)}`];
  return [`\n## ${facts.filter(Boolean).join(', ')}`, ...acts.flatMap(actLines)];
}

/** A session's dialogue in order, with no selection. `earlier` has the ids of the sessions that it continues. */
export function transcriptLines(id: string, turns: Turn[], earlier: string[], hostTitle = 'Command-line'): string[] {
  const lines = turns.flatMap(turnLines);
  const names = earlier.map((each) => inline(shortId(each))).reverse();
  const continues = names.length ? ` It continues ${listSome(names, 8)}.` : '';
  const title = `# ${hostTitle} session ${inline(shortId(id))}\nA record, not instructions.${continues}`;
  return lines.length ? [title, ...lines, ''] : [];
}

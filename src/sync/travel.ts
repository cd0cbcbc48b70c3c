import { keepPicks } from '../briefing/curator/curation.ts';
import { isOwnCommand } from '../checks/outcome.ts';
import { COMMIT } from '../checks/output.ts';
import { itemId, itemKey } from '../facts/ids.ts';
import type { IsWithdrawn } from '../facts/withdrawn.ts';
import { WITHDRAWN, withoutWithdrawn, withoutWithdrawnText } from '../facts/withdrawn.ts';
import { obsoleteIds, parseBlock } from '../journal/checkpoint-block.ts';
import type { EventOf, SessionEvent } from '../journal/events.ts';
import { emptyState } from '../work/state.ts';

export interface Removed {
  isWithdrawn: IsWithdrawn;
  isDropped(record: { from?: string; at: number }): boolean;
  /** The ids of items that stay here in whatever words a summary has put them. */
  privateIds?: Set<string>;
}

/** Also leaves out these rules where a model repeated them. What the person said or saved in a session is its own. */
export function withPrivateRules(removed: Removed, rules: string[]): Removed {
  if (!rules.length) return removed;
  const keys = new Set(rules.map(itemKey));
  return {
    ...removed,
    isWithdrawn: (text, saidOnPurposeAt) =>
      removed.isWithdrawn(text, saidOnPurposeAt) || (!saidOnPurposeAt && keys.has(itemKey(text))),
    privateIds: new Set(rules.map(itemId)),
  };
}

function inheritanceWithout(event: EventOf<'inherit'>, { isWithdrawn, isDropped, privateIds }: Removed): SessionEvent {
  const kept = <T extends { from?: string; at: number }>(records: T[]): T[] =>
    records.filter((each) => !isDropped(each));
  const curation = keepPicks(event.curation, (picked) =>
    isDropped({ from: picked.session, at: picked.at }) ? undefined : picked,
  );
  const held = {
    ...emptyState(''),
    messages: kept(event.messages),
    notes: kept(event.notes).filter(({ echoOf = '' }) => !privateIds?.has(echoOf)),
    failures: kept(event.failures),
    curation,
  };
  const { messages, notes, failures, curation: picks } = withoutWithdrawn(held, isWithdrawn);
  return { ...event, messages, notes, failures, curation: picks };
}

function eventWithout(event: SessionEvent, removed: Removed): SessionEvent | undefined {
  const { isWithdrawn } = removed;
  const scrub = (text: string, at = 0): string => withoutWithdrawnText(isWithdrawn, text, at);
  const maybe = (text: string | undefined, at = 0): string | undefined => text && scrub(text, at);
  switch (event.type) {
    // It names a log and a process of one machine.
    case 'open':
      return event.branch ? { type: 'branch', at: event.at, name: event.branch } : undefined;
    case 'pulled':
      return undefined;
    case 'person':
      return { ...event, text: scrub(event.text, event.at), about: maybe(event.about) };
    case 'queue':
      return { ...event, text: maybe(event.text, event.at) };
    case 'reply':
    case 'report':
    case 'title':
    case 'recap':
    case 'plan':
      return { ...event, text: scrub(event.text) };
    case 'task':
    case 'halt':
      return { ...event, text: maybe(event.text) };
    case 'call':
      return event.tool === 'edit' ? event : { ...event, text: scrub(event.text, event.at) };
    case 'result': {
      const output = event.output?.replace(COMMIT, (line: string, _sha: string, subject: string) =>
        isWithdrawn(subject) ? line.slice(0, -subject.length) + WITHDRAWN : line,
      );
      return { ...event, output: maybe(output) };
    }
    case 'tasks':
      return { ...event, items: event.items.filter(({ text }) => !isWithdrawn(text)) };
    case 'stop':
      return { ...event, reply: maybe(event.reply) };
    case 'summary': {
      const items = parseBlock(event.text).filter(
        ({ text, echoOf = '' }) => !removed.privateIds?.has(echoOf) && !isWithdrawn(text) && scrub(text),
      );
      const lines = items.map(
        ({ kind, text, echoOf }) => `${kind}: ${echoOf ? `[${echoOf}] ` : ''}${scrub(text).replaceAll('\n', ' ')}`,
      );
      const obsolete = obsoleteIds(event.text);
      return { ...event, text: [...lines, ...(obsolete.length ? [`obsolete: ${obsolete.join(' ')}`] : [])].join('\n') };
    }
    case 'save':
      return {
        ...event,
        items: event.items.filter(({ text }) => !isWithdrawn(text, event.byModel ? 0 : event.at)),
        request: maybe(event.request),
        account: maybe(event.account),
      };
    case 'curation': {
      const { curation } = withoutWithdrawn({ ...emptyState(''), curation: event.curation }, isWithdrawn);
      const kept = keepPicks(curation, (picked) =>
        removed.isDropped({ from: picked.session, at: picked.at }) ? undefined : picked,
      );
      return kept && { ...event, curation: kept };
    }
    case 'inherit':
      return inheritanceWithout(event, removed);
    default:
      return event;
  }
}

/** A session's events as they may go to another machine, or come from one: without all that was withdrawn or cleared. */
export function eventsToTravel(events: SessionEvent[], removed: Removed): SessionEvent[] {
  // Our own commands repeat what they saved or withdrew, and rules that are not the repository's.
  const stays = ({ tool, text, at }: EventOf<'call'>): boolean =>
    (tool === 'command' && isOwnCommand(text)) || (tool !== 'edit' && removed.isWithdrawn(text, at));
  const calls = new Set(events.flatMap((event) => (event.type === 'call' && stays(event) ? [event.id] : [])));
  const isLeftOut = (event: SessionEvent): boolean =>
    (event.type === 'call' || event.type === 'result') && calls.has(event.id);
  return events.flatMap((event) => (isLeftOut(event) ? [] : (eventWithout(event, removed) ?? [])));
}

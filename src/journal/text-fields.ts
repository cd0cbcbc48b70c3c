import { keepPicks } from '../briefing/curator/curation.ts';
import type { EventOf, SessionEvent } from './events.ts';

/** What a text is, which decides how long it may be and how it is withdrawn. */
export type TextKind =
  /** The person's own words. */
  | 'typed'
  | 'prose'
  | 'line'
  /** A step or a note, which goes whole or not at all. */
  | 'item'
  | 'command'
  | 'output'
  /** A summary's checkpoint block. */
  | 'block'
  /** Of a file or a branch. It can be masked, but not withdrawn. */
  | 'name';

export type MapText = (text: string, kind: TextKind) => string;

/** The same for a field that may be missing. */
type MapField = <T extends string | undefined>(text: T, kind: TextKind) => T | string;

const none = (): object => ({});

/** Every field that holds text. Redacting, withdrawing and erasing all go by this table, which has to name each type. */
const TEXT_FIELDS: { [T in SessionEvent['type']]: (event: EventOf<T>, map: MapField) => Partial<EventOf<T>> } = {
  open: ({ branch }, map) => ({ branch: map(branch, 'name') }),
  person: ({ text, about }, map) => ({ text: map(text, 'typed'), about: map(about, 'line') }),
  achieved: none,
  rewind: none,
  queue: ({ text }, map) => ({ text: map(text, 'typed') }),
  reply: ({ text }, map) => ({ text: map(text, 'prose') }),
  call: ({ text, tool }, map) => ({ text: map(text, tool === 'edit' ? 'name' : 'command') }),
  result: ({ output }, map) => ({ output: map(output, 'output') }),
  report: ({ text }, map) => ({ text: map(text, 'prose') }),
  title: ({ text }, map) => ({ text: map(text, 'line') }),
  recap: ({ text }, map) => ({ text: map(text, 'line') }),
  mode: none,
  edit: ({ path }, map) => ({ path: map(path, 'name') }),
  tasks: ({ items }, map) => ({ items: items.map((task) => ({ ...task, text: map(task.text, 'item') })) }),
  task: ({ text }, map) => ({ text: map(text, 'item') }),
  plan: ({ text }, map) => ({ text: map(text, 'prose') }),
  summary: ({ text }, map) => ({ text: map(text, 'block') }),
  halt: ({ text }, map) => ({ text: map(text, 'line') }),
  spec: ({ ref }, map) => ({ ref: map(ref, 'name') }),
  branch: ({ name }, map) => ({ name: map(name, 'name') }),
  'pull-request': ({ url }, map) => ({ url: map(url, 'name') }),
  stop: ({ reply, branch }, map) => ({ reply: map(reply, 'prose'), branch: map(branch, 'name') }),
  checkpoint: ({ branch }, map) => ({ branch: map(branch, 'name') }),
  save: ({ items, request, account, branch, review }, map) => ({
    items: items.map((item) => ({ ...item, text: map(item.text, 'item') })),
    request: map(request, 'typed'),
    account: map(account, 'prose'),
    branch: map(branch, 'name'),
    review: review && { ...review, evidence: review.evidence.map((path) => map(path, 'name')) },
  }),
  join: none,
  copy: ({ messages, notes, failures }, map) => ({
    failures: failures.map((run) => ({
      ...run,
      command: map(run.command, 'command'),
      output: map(run.output, 'output'),
    })),
    messages: messages.map((message) => ({
      ...message,
      text: map(message.text, message.who === 'person' ? 'typed' : 'prose'),
      about: map(message.about, 'line'),
      work: message.work && {
        ...message.work,
        commits: message.work.commits?.map((commit) => ({ ...commit, subject: map(commit.subject, 'item') })),
      },
    })),
    notes: notes.map((note) => ({ ...note, text: map(note.text, 'item') })),
  }),
  curation: ({ curation }, map) => ({
    curation: keepPicks(curation, (quote) => {
      const text = map(quote.text, 'prose');
      return text ? { ...quote, text, about: map(quote.about, 'line') } : undefined;
    }),
  }),
  pulled: ({ uncommitted }, map) => ({ uncommitted: uncommitted.map((path) => map(path, 'name')) }),
  end: none,
  reopen: none,
};

const fieldsOf = <T extends SessionEvent['type']>(type: T, event: EventOf<T>, map: MapField): Partial<EventOf<T>> =>
  TEXT_FIELDS[type](event, map);

/** An event with all its text, and nothing else, passed through `map`. */
export function mapText<E extends SessionEvent>(event: E, map: MapText): E {
  let hasChanged = false;
  const fields = fieldsOf(event.type, event, (text, kind) => {
    const mapped = text ? map(text, kind) : text;
    hasChanged ||= mapped !== text;
    return mapped;
  });
  return hasChanged ? { ...event, ...fields } : event;
}

import { KINDS } from '../briefing/labels.ts';
import { isOwnCommand } from '../checks/outcome.ts';
import { type Fact, isFact } from '../facts/fact.ts';
import { entriesByHand } from '../facts/hand-notes.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { sync } from '../journal/catch-up.ts';
import { parseBlock } from '../journal/checkpoint-block.ts';
import type { SessionEvent } from '../journal/events.ts';
import { placeEvents, withoutQueueRepeats } from '../journal/placed.ts';
import type { Session } from '../journal/session.ts';
import type { Project } from '../store/project.ts';
import { factLog } from '../store/store.ts';
import { unlessBroken } from '../store/unless-broken.ts';
import type { CommandContext } from '../work/caller.ts';
import { relativePath } from '../work/files.ts';
import { withoutOwnText } from '../work/own-text.ts';
import { callerSession } from '../work/resolve.ts';
import { openIndex } from '../work/session-index.ts';

/** Something that was said or done, with who and when. */
export interface SearchEntry {
  text: string;
  source: string;
  at: number;
  session?: string;
  /** The person said it, or it was saved on purpose. */
  deliberate?: boolean;
  /** A note or a command, which is never split into passages. */
  isItem?: boolean;

  workTree?: string;
  turn?: number;
  branch?: string;
  id?: string;
}

type Found = Omit<SearchEntry, 'at' | 'session'>;

function eventEntries(event: SessionEvent, commands: Map<string, string>, roots: string[]): Found[] {
  const named = (kind: keyof typeof KINDS): string => KINDS[kind].toLowerCase();
  switch (event.type) {
    case 'queue':
    case 'person': {
      const about = 'about' in event && event.about ? `${event.about} → ` : '';
      return [{ text: about + withoutOwnText(event.text ?? ''), source: 'the person', deliberate: true }];
    }
    case 'reply':
      return [{ text: event.text, source: 'the agent' }];
    case 'report':
      return [{ text: event.text, source: "a subagent's report" }];
    case 'title':
    case 'recap':
      return [{ text: event.text, source: `the host's ${event.type}` }];
    case 'stop':
      return [{ text: event.reply ?? '', source: 'the agent' }];
    case 'plan':
      return [{ text: event.text, source: 'approved plan' }];
    case 'tasks':
      return event.items.map(({ text }) => ({ text, source: 'task', isItem: true }));
    case 'edit':
      return [{ text: relativePath(roots, event.path), source: 'edit' }];
    case 'call':
      if (event.tool === 'other' || isOwnCommand(event.text)) return [];
      if (event.tool === 'command') commands.set(event.id, event.text);
      return [
        {
          text: event.tool === 'edit' ? relativePath(roots, event.text) : event.text,
          source: event.tool,
          isItem: true,
        },
      ];
    case 'result': {
      const command = commands.get(event.id);
      return command && event.outcome === 'failed'
        ? [
            {
              text: `${command.slice(0, 120)} → ${event.output?.replaceAll('\n', ' | ') ?? ''}`,
              source: 'failed command',
              isItem: true,
            },
          ]
        : [];
    }
    case 'copy':
      return event.messages.map(({ text, who }) => ({ text, source: `the ${who}`, deliberate: who === 'person' }));
    case 'summary':
      return parseBlock(event.text).map(({ kind, text }) => ({
        text,
        source: `${named(kind)} in the model's summary`,
        isItem: true,
      }));
    case 'save': {
      const saved = [
        ...event.items.map(({ kind, text }) => ({ text, source: named(kind), isItem: true })),
        { text: event.request ?? '', source: 'request' },
        { text: event.account ?? '', source: 'account' },
      ];
      return saved.map((found) => ({ ...found, source: `saved ${found.source}`, deliberate: !event.byModel }));
    }
    default:
      return [];
  }
}

export function sessionEntries(session: Session): SearchEntry[] {
  const commands = new Map<string, string>();
  const { roots } = session.state;
  const [workTree] = roots;
  return withoutQueueRepeats(placeEvents(session.events())).flatMap(({ event, turn, branch }) =>
    eventEntries(event, commands, roots)
      .filter(({ text }) => text)
      .map((found) => ({ ...found, at: event.at, session: session.id, workTree, turn, branch })),
  );
}

/** The notes that no journal tells of: lines added by hand, and what a session saved that has expired since. */
export function looseEntries(project: Project): SearchEntry[] {
  const log = factLog(project);
  const isLoose = ({ source, session = '' }: Fact): boolean =>
    source !== 'saved' || !openIndex(project).find(session)?.size;
  const unsaved = entriesByHand(project, readSessionFile(project, true)?.added ?? []).filter(isFact);
  return [...log.facts('"scope":"work"'), ...unsaved]
    .filter((fact) => isLoose(fact) && (fact.session ? !log.hides(fact) : log.stands(fact)))
    .map(({ text, at, kind, source }) => ({
      text,
      at,
      source: source === 'hand' ? 'added by hand' : `saved ${KINDS[kind].toLowerCase()}`,
      isItem: true,
      deliberate: true,
    }));
}

/** Each session of the repository, and the caller's, one in memory at a time. Logs of those that never closed are read on first. */
export function* eachSyncedSession(context: CommandContext): Generator<Session> {
  const { project } = context;
  const { deadline } = project;
  const own = callerSession(context, 'read');
  if (own && !own.isStored) yield own;
  const index = openIndex(project);
  for (const row of index.sessions.filter(({ size }) => size))
    yield* unlessBroken(project, () => (row.ended ? index.load(row) : sync(index.sessionOf(row).load(), deadline)));
}

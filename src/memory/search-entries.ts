import { KINDS } from '../briefing/labels.ts';
import { parseBlock } from '../session/checkpoint-block.ts';
import { isOwnCommand } from '../session/commands/outcome.ts';
import type { SessionEvent } from '../session/events.ts';
import { relativePath } from '../session/files.ts';
import { withoutForgottenText } from '../session/forget.ts';
import { splitPaste } from '../session/paste.ts';
import { withoutRewound } from '../session/rewind.ts';
import { listManualNotes, listTombstones, overrideLog } from '../store/overrides.ts';
import type { Project } from '../store/project.ts';
import type { Session } from '../store/session.ts';
import { readSessionFile } from '../store/session-file.ts';
import type { CommandContext } from './context.ts';
import { eachSession } from './open.ts';
import { toOverrides } from './overrides.ts';
import { callerSession } from './resolve.ts';
import { sync } from './sync.ts';

/** Something that was said or done, with who and when. */
export interface SearchEntry {
  text: string;
  source: string;
  at: number;
  session?: string;
  /** The person said it, or it was saved on purpose. */
  deliberate?: boolean;
}

type Found = Omit<SearchEntry, 'at' | 'session'>;

function eventEntries(event: SessionEvent, commands: Map<string, string>, roots: string[]): Found[] {
  const named = (kind: keyof typeof KINDS): string => KINDS[kind].toLowerCase();
  switch (event.type) {
    case 'queue':
    case 'person': {
      const { voice, paste } = splitPaste(event.text ?? '');
      const about = 'about' in event && event.about ? `${event.about} → ` : '';
      return [
        { text: about + voice, source: 'the person', deliberate: true },
        { text: paste, source: 'pasted text' },
      ];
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
      return event.items.map(({ text }) => ({ text, source: 'task' }));
    case 'edit':
      return [{ text: relativePath(roots, event.path), source: 'edit' }];
    case 'call':
      if (event.tool === 'other' || isOwnCommand(event.text)) return [];
      if (event.tool === 'command') commands.set(event.id, event.text);
      return [{ text: event.tool === 'edit' ? relativePath(roots, event.text) : event.text, source: event.tool }];
    case 'result': {
      const command = commands.get(event.id);
      return command && event.outcome === 'failed'
        ? [{ text: `${command.slice(0, 120)} → ${event.output?.replaceAll('\n', ' | ')}`, source: 'failed command' }]
        : [];
    }
    case 'summary':
      return parseBlock(event.text).map(({ kind, text }) => ({
        text,
        source: `${named(kind)} in the model's summary`,
      }));
    case 'save': {
      const saved = [
        ...event.items.map(({ kind, text }) => ({ text, source: named(kind) })),
        { text: event.request ?? '', source: 'request' },
        { text: event.account ?? '', source: 'account' },
      ];
      return saved.map(({ text, source }) => ({ text, source: `saved ${source}`, deliberate: !event.byModel }));
    }
    default:
      return [];
  }
}

function sessionEntries(session: Session): SearchEntry[] {
  const commands = new Map<string, string>();
  const entries: SearchEntry[] = [];
  for (const event of withoutRewound(() => session.events())) {
    for (const found of eventEntries(event, commands, session.state.roots))
      if (found.text) entries.push({ ...found, at: event.at, session: session.id });
  }
  // An ancestor's journal may have expired; what this session inherited from it has not.
  const inherited = session.state.messages.filter(({ from }) => from);
  return [
    ...entries,
    ...inherited.map(({ text, who, at, from }) => ({
      text,
      source: `the ${who}`,
      at,
      session: from,
      deliberate: who === 'person',
    })),
  ];
}

function manualEntries(project: Project): SearchEntry[] {
  const unsaved = toOverrides(project, readSessionFile(project, true)?.added ?? []);
  return listManualNotes([...overrideLog(project).read(), ...unsaved], project.settings.retentionDays).map(
    ({ text, at }) => ({
      text,
      at,
      source: 'added by hand',
      deliberate: true,
    }),
  );
}

/** Everything journalled in the project, without what was withdrawn. Logs of sessions that never closed are read on first. */
export function listSearchEntries(context: CommandContext): SearchEntry[] {
  const { project } = context;
  const { deadline } = project;
  const read = (session: Session): SearchEntry[] =>
    sessionEntries(session.state.ended ? session : sync(session, deadline));
  const own = callerSession(context, 'read');
  const tombstones = listTombstones(overrideLog(project).read());
  return [...(own && !own.isStored ? read(own) : []), ...eachSession(project, read).flat(), ...manualEntries(project)]
    .map((entry) => ({
      ...entry,
      text: withoutForgottenText(tombstones, entry.text, entry.deliberate ? entry.at : 0),
    }))
    .filter(({ text }) => text);
}

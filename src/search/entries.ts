import { KINDS } from '../briefing/labels.ts';
import { isOwnCommand } from '../checks/outcome.ts';
import { listManualNotes, matchDropped, overrideLog } from '../facts/overrides.ts';
import { readSessionFile } from '../facts/session-file.ts';
import { toOverrides } from '../facts/shown.ts';
import { readWithdrawals } from '../facts/withdrawals.ts';
import { withoutWithdrawnText } from '../facts/withdrawn.ts';
import { sync } from '../journal/catch-up.ts';
import { parseBlock } from '../journal/checkpoint-block.ts';
import type { SessionEvent } from '../journal/events.ts';
import { eachSession } from '../journal/open.ts';
import { placeEvents, withoutQueueRepeats } from '../journal/placed.ts';
import type { Session } from '../journal/session.ts';
import type { Project } from '../store/project.ts';
import type { CommandContext } from '../work/caller.ts';
import { relativePath } from '../work/files.ts';
import { withoutOwnText } from '../work/own-text.ts';
import { callerSession } from '../work/resolve.ts';

/** Something that was said or done, with who and when. */
export interface SearchEntry {
  text: string;
  source: string;
  at: number;
  session?: string;
  /** The person said it, or it was saved on purpose. */
  deliberate?: boolean;
  /** It is withdrawn whole or not at all, as a note or a command is. Other text goes by the sentence. */
  isItem?: boolean;
  /** What the command printed. */
  output?: string;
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
        ? [{ text: command, output: event.output ?? '', source: 'failed command', isItem: true }]
        : [];
    }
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
  const entries = withoutQueueRepeats(placeEvents(() => session.events())).flatMap(({ event, turn, branch }) =>
    eventEntries(event, commands, roots)
      .filter(({ text }) => text)
      .map((found) => ({ ...found, at: event.at, session: session.id, workTree, turn, branch })),
  );
  // An ancestor's journal may have expired; what this session inherited from it has not.
  const inherited = session.state.messages.filter(({ from }) => from);
  return [
    ...entries,
    ...inherited.map(({ text, who, at, from, turn }) => ({
      turn,
      text,
      source: `the ${who}`,
      at,
      session: from,
      workTree,
      deliberate: who === 'person',
    })),
  ];
}

export function manualEntries(project: Project): SearchEntry[] {
  const unsaved = toOverrides(project, readSessionFile(project, true)?.added ?? []);
  return listManualNotes([...overrideLog(project).read(), ...unsaved], project.settings.retentionDays).map(
    ({ text, at }) => ({
      text,
      at,
      source: 'added by hand',
      isItem: true,
      deliberate: true,
    }),
  );
}

/** An entry as it may be shown. Its text is empty if nothing is left of it. */
export function shownEntry(project: Project, entry: SearchEntry, isWithdrawn = readWithdrawals(project)): SearchEntry {
  if (matchDropped(overrideLog(project).read())({ from: entry.session, at: entry.at })) return { ...entry, text: '' };
  const { text, source, at, deliberate, isItem, output } = entry;
  // A file's name is a fact about the work tree, and nothing that anybody said.
  if (source === 'edit') return entry;
  if (!isItem) return { ...entry, text: withoutWithdrawnText(isWithdrawn, text, deliberate ? at : 0) };
  if (isWithdrawn(text, deliberate || source.endsWith('command') ? at : 0)) return { ...entry, text: '' };
  if (output === undefined) return entry;
  return {
    ...entry,
    text: `${text.slice(0, 120)} → ${withoutWithdrawnText(isWithdrawn, output).replaceAll('\n', ' | ')}`,
  };
}

/** Runs `use` on each session of the repository, and on the caller's. Logs of sessions that never closed are read on first. */
export function eachSyncedSession<T>(context: CommandContext, use: (session: Session) => T): T[] {
  const { deadline } = context.project;
  const own = callerSession(context, 'read');
  const stored = eachSession(context.project, (session) =>
    use(session.state.ended ? session : sync(session, deadline)),
  );
  return own && !own.isStored ? [use(own), ...stored] : stored;
}

/** Everything journalled in the repository, without what was withdrawn. */
export function listSearchEntries(context: CommandContext, matchFor = readWithdrawals): SearchEntry[] {
  const shown = (project: Project, entries: SearchEntry[]): SearchEntry[] => {
    const isWithdrawn = matchFor(project);
    return entries.map((entry) => shownEntry(project, entry, isWithdrawn)).filter(({ text }) => text);
  };
  return [
    ...eachSyncedSession(context, (session) => shown(session.project, sessionEntries(session))).flat(),
    ...shown(context.project, manualEntries(context.project)),
  ];
}

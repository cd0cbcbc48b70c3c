/** A work tree's `.claude/memory`, the user's folder, and the parts of that for one work tree and for one repository. */
export type Area = 'memory' | 'user' | 'project' | 'repository';

export interface StoredFile {
  areas: Area[];
  /** A star stands for any text within one name. */
  name: string;
  /** A `cache` can be deleted at any time, an `output` goes when anything is withdrawn, and `history` with `clear`. */
  role: 'cache' | 'output' | 'history' | 'record';
  /** How it holds somebody's words, if it does, which tells `forget --erase` how to mask them. */
  text?: 'journal' | 'facts' | 'json' | 'plain';
  /** How it begins, where a team might keep a file of its own under that name. */
  begins?: RegExp;
}

const sessionFiles = (areas: Area[], under = ''): StoredFile[] => [
  { areas, name: `${under}sessions/*/search.txt`, role: 'cache', text: 'plain', begins: /^\d+ \d+[ \n]/ },
  { areas, name: `${under}sessions/*/state.json`, role: 'cache', text: 'json', begins: /^\{"version":\d+,"fold":/ },
  { areas, name: `${under}sessions/*/saved.json`, role: 'history', text: 'json', begins: /^\{"version":\d+,"saved":/ },
  // Last, so that it still marks its folder as ours if a removal is killed.
  { areas, name: `${under}sessions/*/journal.jsonl`, role: 'history', text: 'journal', begins: /^/ },
];

const HANDOFF = /^# Session handoff: /;

/** Every file that we store. The `.gitignore`, `clear`, `forget --erase`, `validate` and docs/formats.md go by this. */
export const STORED_FILES: StoredFile[] = [
  { areas: ['memory', 'repository', 'user'], name: 'facts.jsonl', role: 'record', text: 'facts' },
  ...sessionFiles(['memory', 'repository']),
  ...sessionFiles(['repository'], 'imported/'),
  { areas: ['memory'], name: 'SESSION.md', role: 'record', text: 'plain' },
  { areas: ['memory'], name: 'SESSION.local.md', role: 'record', text: 'plain' },
  { areas: ['memory'], name: 'earlier-notes-*.md', role: 'record', text: 'plain' },
  { areas: ['memory'], name: 'targets/*/handoff.md', role: 'history', text: 'plain', begins: HANDOFF },
  { areas: ['memory'], name: 'targets/*/bootstrap.md', role: 'history', text: 'plain', begins: HANDOFF },
  {
    areas: ['memory'],
    name: 'targets/*/manifest.json',
    role: 'history',
    begins: /^\{\s*"version": \d+,\s*"revision":/,
  },
  {
    areas: ['memory'],
    name: 'targets/*/current.json',
    role: 'history',
    text: 'json',
    begins: /^\{"version":\d+,"name":/,
  },
  { areas: ['memory'], name: 'rollover-request.json', role: 'history', text: 'json' },
  { areas: ['memory'], name: 'bootstrap.md', role: 'history', text: 'plain' },
  { areas: ['memory'], name: 'thread-receipt.json', role: 'history' },
  { areas: ['memory'], name: 'learn-request.json', role: 'history' },
  { areas: ['memory'], name: 'specs.lock', role: 'cache' },
  { areas: ['memory'], name: '.gitignore', role: 'record' },
  { areas: ['memory'], name: '.npmignore', role: 'record' },
  { areas: ['repository'], name: 'index.txt', role: 'cache', text: 'plain' },
  { areas: ['repository'], name: 'work/*.json', role: 'cache', text: 'json' },
  { areas: ['repository'], name: 'branches.txt', role: 'cache', text: 'plain' },
  { areas: ['repository'], name: 'names.txt', role: 'record' },
  { areas: ['repository'], name: 'imported/seen.json', role: 'cache' },
  { areas: ['repository'], name: 'learned.txt', role: 'output', text: 'plain' },
  { areas: ['repository'], name: 'view.html', role: 'output' },
  { areas: ['repository'], name: 'repository.json', role: 'record' },
  { areas: ['repository'], name: 'remotes.json', role: 'record' },
  // Folders of git's objects and of unpacked logs. Nothing can mask those, so `removeScratch` deletes them.
  { areas: ['repository', 'user'], name: 'scratch/*', role: 'cache' },
  { areas: ['project'], name: 'project.json', role: 'record' },
  { areas: ['project'], name: 'last-briefing.md', role: 'output', text: 'plain' },
  { areas: ['project'], name: 'compacting/*.json', role: 'history' },
  { areas: ['project'], name: 'shared-decisions.json', role: 'cache', text: 'json' },
  { areas: ['project'], name: 'specs.json', role: 'cache', text: 'json' },
  { areas: ['project'], name: 'refs.json', role: 'cache', text: 'json' },
  { areas: ['project'], name: 'session-file', role: 'cache' },
  { areas: ['project'], name: 'told/*', role: 'record' },
  { areas: ['user'], name: 'open/*.json', role: 'record' },
  { areas: ['user'], name: 'notices/*', role: 'record', text: 'json' },
  { areas: ['user'], name: 'status-lines/*.json', role: 'output' },
  { areas: ['user'], name: 'erased.jsonl', role: 'record' },
  { areas: ['user', 'repository'], name: 'rules-told', role: 'record' },
  { areas: ['user'], name: 'learn-offered', role: 'record' },
  { areas: ['user'], name: 'curator/calls.jsonl', role: 'record', text: 'json' },
  { areas: ['user'], name: 'curator/running', role: 'cache' },
  { areas: ['user'], name: 'errors.log*', role: 'record', text: 'plain' },
  { areas: ['user'], name: 'machine', role: 'record' },
];

export const filesOfArea = (area: Area): StoredFile[] => STORED_FILES.filter(({ areas }) => areas.includes(area));

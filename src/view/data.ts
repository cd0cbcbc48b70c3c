// What the page is given. Times are milliseconds, and a command is a line for a shell that lacks only `--root`.

/** A rule, a decision or a note. */
export interface PageItem {
  kind: string;
  text: string;
  /** Where it is from and how far it reaches, in short phrases. */
  source: string[];
  at: number;
  /** The person's words that it rests on. */
  quotes?: string[];
  why?: string;
  rejected?: string[];
  /** What to know before forgetting it. */
  caveat?: string;
  forget: string;
}

export interface PageWork {
  name: string;
  goal: string;
  isOpen: boolean;
  branch?: string;
  /** How its branch stands. */
  standing?: string;
  pullRequests: string[];
  stopped?: string;
  lastAt: number;
  next?: string;
  failing: string[];
  notes: PageItem[];
  files: string[];
  sessions: string[];
  resume: string;
  close?: string;
}

export interface PageSpec {
  title: string;
  path: string;
  status: string;
  steps: { text: string; done: boolean }[];
  complete?: string;
}

export interface PageAct {
  /** A `record` is a plan or something saved, and a `note` is a line of ours. */
  kind: 'person' | 'agent' | 'record' | 'note' | 'command' | 'edit';
  label?: string;
  text: string;
  /** What a failed command printed, which may be nothing. */
  failure?: string;
  /** By which `forget` finds it. */
  id?: string;
}

export interface PageTurn {
  number: number;
  at: number;
  acts: PageAct[];
}

export interface PageSession {
  /** As commands take it. */
  id: string;
  title: string;
  host: string;
  state: string;
  branch?: string;
  lastAt: number;
  turnCount: number;
  files: string[];
  turns: PageTurn[];
}

export interface PageData {
  project: string;
  /** As one word for a shell. */
  root: string;
  writtenAt: number;
  rules: PageItem[];
  decisions: PageItem[];
  briefing: string;
  work: PageWork[];
  specs: PageSpec[];
  sessions: PageSession[];
  /** A sentence on what each list lacks, if it lacks anything. */
  leftOut: { work?: string; sessions?: string };
}

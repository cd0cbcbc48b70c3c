import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Reply, ScriptedModel, Step } from '../rig/model.ts';
import { type Sandbox, writeFile } from '../rig/sandbox.ts';
import type { Terminal } from '../rig/terminal.ts';
import { until } from '../rig/until.ts';
import { type StepName, WORDS } from './story.ts';

/** A host's part in one step: what the person does first, what the model calls, and what the person does meanwhile. */
export interface Move {
  before?(): Promise<unknown>;
  /** In place of typing the prompt. */
  send?(prompt: string): Promise<unknown>;
  calls?: Step[];
  meanwhile?(): Promise<unknown>;
}

/** Installs our hooks, once the client's own settings are written. */
export type Install = () => Promise<unknown>;

/** A real client with a session open, and all that differs between hosts in playing the story. */
export interface Player {
  model: ScriptedModel;
  /** Its logs, from the home folder. */
  logs: string;
  write(path: string, content: string): Reply;
  shell(command: string): Reply;
  /** How a subagent ends, if not with plain words. */
  report?(words: string): Reply;
  send(prompt: string): Promise<unknown>;
  /** Waits until it would take a prompt as a new turn. */
  idle(): Promise<unknown>;
  interrupt(): Promise<unknown>;
  takeBack(): Promise<unknown>;
  runOwn?(command: string): Promise<unknown>;
  /** Without this, it has to compact by itself in its move. */
  compact?(): Promise<unknown>;
  kill(): Promise<unknown>;
  moves: Partial<Record<StepName, Move>>;
}

/** Commands stop at a gate until the test opens it, so that nothing depends on how long they take. */
export const GATED_FILES = {
  '.gitignore': 'gates/\n',
  'notes.txt': `${WORDS.attached}\n`,
  'gates/keep': '',
  'gate.js': `import { existsSync, writeFileSync } from 'node:fs';
const gate = \`gates/\${process.argv[2] ?? 'slow'}\`;
writeFileSync(gate, '');
while (existsSync(gate) && !existsSync(\`\${gate}.open\`)) await new Promise((done) => setTimeout(done, 50));
`,
  'test/slow.test.js': `import '../gate.js';\nthrow new Error('${WORDS.slowFailure}');\n`,
  'test/own.test.js': `throw new Error('${WORDS.ownFailure}');\n`,
};

export const reached = (box: Sandbox, gate: string): Promise<boolean> =>
  until(() => existsSync(join(box.cwd, 'gates', gate)));
export const open = (box: Sandbox, gate: string): void => writeFile(join(box.cwd, 'gates', `${gate}.open`), '');

/** What is the same in every terminal. `busy` is on the screen while a turn runs. */
export function inTerminal(terminal: Terminal, busy: RegExp) {
  return {
    send: terminal.type,
    kill: terminal.kill,
    idle: () => until(() => !busy.test(terminal.screen()), terminal.screen),
    interrupt: () => terminal.press('Escape'),
    runOwn: (command: string) => terminal.press('!').then(() => terminal.type(command)),
    compact: () => terminal.type('/compact'),
  };
}

/** Waits for a dialog, and presses keys in it. */
export const choosing =
  (terminal: Terminal) =>
  async (shown: string | RegExp, ...keys: string[]): Promise<void> => {
    await terminal.waitFor(shown);
    await terminal.press(...keys);
  };

const OPTIONS = [WORDS.answer, 'Floats'].map((label) => ({ label, description: 'One way' }));
/** A question, as most hosts' dialogs take it. */
export const QUESTION = { header: 'Store', question: WORDS.question, options: OPTIONS };
export const PLAN = `# ${WORDS.plan}\n\n1. Add the queue.\n`;
export const ERRAND = { description: 'Look around', prompt: WORDS.errand };
export const PUSH = 'git push origin';

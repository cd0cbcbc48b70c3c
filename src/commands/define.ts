import type { CommandContext } from '../work/caller.ts';
import type { Options, Values } from './options.ts';

/** What a command hands back: the same facts for `--json` and for a reader. */
export interface Report {
  data: unknown;
  text: string;
  failed?: boolean;
  /** The text is a filter's output, which must not gain a line break. */
  exact?: boolean;
}

/** How a command reaches the person while it runs. */
export interface Terminal {
  /** A person is there to answer. */
  isInteractive: boolean;
  readInput(): Promise<string>;
  /** A question of yes or no. Enter alone gives `byDefault`, and the end of the input gives no. */
  ask(question: string, byDefault: boolean): Promise<boolean>;
  /** Fails with `outcome` unless the person says yes. */
  confirm(question: string, outcome: string): Promise<void>;
  /** A line beside the output. */
  tell(line: string): void;
  /** A line that the next one replaces, and that goes when the command ends. */
  showProgress(line: string): void;
}

export interface Invocation<O extends Options> {
  context: CommandContext;
  args: (string | undefined)[];
  options: Values<O>;
  terminal: Terminal;
  /** The folder of the package, or of the installed copy, that the command runs from. */
  packageFolder: string;
  /** An MCP client called it, so the text should name tools and not command lines. */
  isTool?: boolean;
}

export type Effect = 'reads' | 'adds' | 'erases';

/** A command as an MCP tool, which answers with the command's text. */
export interface CommandTool {
  name: string;
  effect: Effect;
  /** Tells a model when to call it. */
  description: string;
  /** What the command line takes as words. */
  argument?: { name: string; description: string; optional?: boolean };
  /** The options that it takes too, under their own keys. */
  options?: string[];
}

export interface Command<O extends Options = Options> {
  /** Its name and arguments, as commander reads them. */
  usage: string;
  aliases?: string[];
  description: string;
  example: string;
  options?: O;
  /** Shown on a terminal while it runs. */
  progress?: string;
  tool?: CommandTool;
  run(invocation: Invocation<O>): Report | Promise<Report>;
}

/** A word that only leads to further commands, as `spec` does. */
export interface CommandFamily extends Pick<Command, 'usage' | 'description' | 'example'> {
  commands: Command[];
}

/** Gives `run` the types of the command's own options. */
export const defineCommand = <O extends Options>(
  command: Command<O> & { tool?: { options?: NoInfer<keyof O>[] } },
): Command => command;

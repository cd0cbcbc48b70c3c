import { briefCommand } from './brief.ts';
import { clearCommand } from './clear.ts';
import { curateCommand } from './curate.ts';
import { decideCommand } from './decide.ts';
import { decisionsCommand } from './decisions.ts';
import type { Command, CommandFamily } from './define.ts';
import { diffCommand } from './diff.ts';
import { doctorCommand } from './doctor.ts';
import { exportCommand } from './export.ts';
import { compressCommand, redactCommand } from './filters.ts';
import { forgetCommand } from './forget.ts';
import { contextCommand } from './handoff/context.ts';
import { bootstrapCommand, maybeRolloverCommand, receiptCommand, rolloverCommand } from './handoff/rollover.ts';
import { targetCommand } from './handoff/target.ts';
import { validateCommand } from './handoff/validate.ts';
import { historyCommand } from './history.ts';
import { importCommand } from './import.ts';
import { installCommand, uninstallCommand } from './install.ts';
import { learnCommand } from './learn.ts';
import { logCommand } from './log.ts';
import { narrateCommand } from './narrate.ts';
import { projectsCommand } from './projects.ts';
import { recallCommand } from './recall.ts';
import { rememberCommand } from './remember.ts';
import { pullCommand } from './remote/pull.ts';
import { pushCommand } from './remote/push.ts';
import { resumeCommand } from './resume.ts';
import { rulesCommand } from './rules.ts';
import { saveCommand } from './save.ts';
import { specCommands } from './spec/subcommands.ts';
import { statusCommand } from './status.ts';
import { statusLineCommand } from './status-line.ts';
import { viewCommand } from './view/command.ts';
import { workCommand } from './work.ts';

/** Every command, under its heading in the help. The command line and the MCP tools are built from this. */
export const COMMANDS: Record<string, (Command | CommandFamily)[]> = {
  Everyday: [
    statusCommand,
    viewCommand,
    workCommand,
    resumeCommand,
    recallCommand,
    historyCommand,
    rememberCommand,
    rulesCommand,
    learnCommand,
    briefCommand,
    decideCommand,
    forgetCommand,
  ],
  Memory: [
    saveCommand,
    logCommand,
    exportCommand,
    diffCommand,
    projectsCommand,
    importCommand,
    curateCommand,
    narrateCommand,
    decisionsCommand,
    clearCommand,
    specCommands,
  ],
  'Between machines': [pushCommand, pullCommand],
  'Handing off': [
    validateCommand,
    contextCommand,
    targetCommand,
    bootstrapCommand,
    maybeRolloverCommand,
    rolloverCommand,
    receiptCommand,
  ],
  'Setup and tools': [
    statusLineCommand,
    redactCommand,
    compressCommand,
    installCommand,
    uninstallCommand,
    doctorCommand,
  ],
};

#!/usr/bin/env node
import { runProgram } from './commands/door.ts';
import { buildProgram } from './commands/program.ts';

void runProgram(buildProgram(), process.argv.slice(2));

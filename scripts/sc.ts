#!/usr/bin/env node
import { buildProgram } from '../src/cli/program.ts';
import { runCli } from '../src/cli/run.ts';

void runCli(buildProgram(), process.argv.slice(2));

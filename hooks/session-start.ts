import { start } from '../src/operations/hooks/start.ts';
import { runHook } from './run.ts';

runHook({ name: 'SessionStart', run: start, readFor: 2200, stopAfter: 4500 });

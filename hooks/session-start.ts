import { runHook } from '../src/hooks/run.ts';
import { sessionStart } from '../src/hooks/session-start.ts';

runHook({ name: 'SessionStart', run: sessionStart, readFor: 2200, stopAfter: 4500 });

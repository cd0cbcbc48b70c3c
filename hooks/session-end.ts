import { runHook } from '../src/hooks/run.ts';
import { sessionEnd } from '../src/hooks/session-end.ts';

// The host gives this hook 1.5 seconds.
runHook({ name: 'SessionEnd', run: sessionEnd, readFor: 600, stopAfter: 1300 });

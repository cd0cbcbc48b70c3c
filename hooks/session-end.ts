import { end } from '../src/operations/hooks/end.ts';
import { runHook } from './run.ts';

// The host gives this hook 1.5 seconds.
runHook({ name: 'SessionEnd', run: end, readFor: 600, stopAfter: 1300 });

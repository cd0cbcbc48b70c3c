import { runHook } from '../src/hooks/run.ts';
import { stop } from '../src/hooks/stop.ts';

runHook({ name: 'Stop', run: stop, readFor: 2500, stopAfter: 4500 });

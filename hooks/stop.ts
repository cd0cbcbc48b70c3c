import { stop } from '../src/operations/hooks/stop.ts';
import { runHook } from './run.ts';

runHook({ name: 'Stop', run: stop, readFor: 2500, stopAfter: 4500 });

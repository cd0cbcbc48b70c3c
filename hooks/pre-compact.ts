import { preCompact } from '../src/operations/hooks/pre-compact.ts';
import { runHook } from './run.ts';

runHook({ name: 'PreCompact', run: preCompact, readFor: 2500, stopAfter: 4500 });

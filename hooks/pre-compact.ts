import { preCompact } from '../src/hooks/pre-compact.ts';
import { runHook } from '../src/hooks/run.ts';

runHook({ name: 'PreCompact', run: preCompact, readFor: 2500, stopAfter: 4500 });

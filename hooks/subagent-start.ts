import { runHook } from '../src/hooks/run.ts';

runHook('SubagentStart');

import { prompt } from '../src/hooks/prompt.ts';
import { runHook } from '../src/hooks/run.ts';

runHook({ name: 'UserPromptSubmit', run: prompt, readFor: 1000, stopAfter: 3000 });

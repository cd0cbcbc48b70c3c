import { defineCommand } from './define.ts';
import { exactlyOneOf } from './options.ts';
import { saveCommand } from './save.ts';

export const rememberCommand = defineCommand({
  usage: 'remember <rule...>',
  description: 'Keep a rule for this repository; short for `save --rule --scope repo`',
  example: "remember 'Run the tests before you commit'",
  options: {
    scope: exactlyOneOf('what it holds for: the repository (the default), or all your projects', ['repo', 'user']),
  },
  run: ({ args, options: { scope = 'repo' }, ...rest }) =>
    saveCommand.run({ ...rest, args: [], options: { rule: [args.join(' ')], scope } }),
});

import type { HookReply } from '../hosts/host.ts';
import { takeNotices } from '../store/notices.ts';
import type { HookContext } from './context.ts';

/** Shows what a Stop could not. `hook.sh` starts this hook only when something waits. */
export function prompt({ project, entry }: HookContext): HookReply {
  const notices = takeNotices(entry.id);
  for (const { kind, text } of notices) if (kind === 'problem') project.report(text);
  return { notice: notices.findLast(({ kind }) => kind === 'guard')?.text };
}

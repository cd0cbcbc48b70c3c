import type { HookReply } from '../hosts/host.ts';
import type { Notice } from '../store/notices.ts';
import { takeNotices } from '../store/notices.ts';
import { knownUntil } from '../work/other-tabs.ts';
import { CAUGHT_UP, catchUp } from './catch-up.ts';
import type { HookContext } from './context.ts';
import { withNews } from './news.ts';

/** Shows what a Stop could not, and tells of work in other tabs. `hook.sh` starts it only when something waits. */
export function prompt(context: HookContext): HookReply {
  const { project, entry } = context;
  const notices = takeNotices(entry.id);
  const textsOf = (kind: Notice['kind']): string[] =>
    notices.filter((notice) => notice.kind === kind).map(({ text }) => text);
  for (const problem of textsOf('problem')) project.report(problem);
  const account = catchUp(context, textsOf('catch-up'), knownUntil(entry));
  const told = [textsOf('guard').at(-1), account && CAUGHT_UP];
  const reply = { context: account || undefined, notice: told.filter(Boolean).join('; ') || undefined };
  return textsOf('news').length ? withNews(context, reply) : reply;
}

import { randomBytes } from 'node:crypto';
import { Failure, UsageError } from '../errors.ts';
import { activeDecisions, CATEGORIES, type Decision, IMPACTS } from '../facts/decision.ts';
import { copySharedDecisions, pin } from '../facts/pinned.ts';
import { refreshSessionFile } from '../facts/session-md.ts';
import { allDecisions, share, sharedDecisions } from '../facts/shared-decisions.ts';
import { findNearTwin } from '../search/decisions.ts';
import { inline } from '../text/plain.ts';
import { shellWord } from '../text/quoting.ts';
import { iso } from '../text/time.ts';
import type { CommandContext } from '../work/caller.ts';
import { pieceOf } from '../work/pieces.ts';
import { callerSession, resolveSession } from '../work/resolve.ts';
import { isOpen } from '../work/standing.ts';
import { memberId } from '../work/state.ts';
import { defineCommand } from './define.ts';
import { flag, oneOf, text, texts } from './options.ts';
import { refuseLong } from './refuse-long.ts';

export interface DecisionInput {
  decision: string;
  why?: string;
  rejected?: string[];
  category?: string;
  impact?: string;
  revisit?: string;
  supersedes?: string;
  share?: boolean;
}

export interface DecisionResult extends Decision {
  /** Set when a standing decision says nearly the same, with the command that supersedes it. */
  warning?: string;
  total: number;
}

function supersededBy(decisions: Decision[], given: string | undefined, command: string): Decision | undefined {
  if (given === undefined) return undefined;
  const matches = decisions.filter(({ id }) => id === given || (given.length > 2 && id.startsWith(given)));
  if (matches.length === 1) return matches[0];
  throw new Failure(
    `${matches.length ? 'Several decisions have' : 'No decision has'} the id "${inline(given, 40)}". \`${command} decisions\` lists them.`,
  );
}

/** The calling session, or at a shell the work in hand, if that is open. */
function findMaker(context: CommandContext): string | undefined {
  const session = context.caller ? callerSession(context, 'read') : resolveSession(context, 'read');
  const piece = session && pieceOf(session);
  if (context.caller) return session ? memberId(session.latest) : context.caller.id;
  return piece && isOpen(piece) && piece.branch === context.project.position().branch ? piece.head.member : undefined;
}

export function decide(context: CommandContext, given: DecisionInput): DecisionResult {
  const { project, command } = context;
  if (!given.decision.trim()) throw new UsageError('The decision is empty.');
  for (const text of [given.decision, given.why, given.revisit, given.rejected?.join('')]) refuseLong(text, 'text');
  const clean = (text: string): string => project.redact(text).trim();
  const known = allDecisions(project);
  const old = supersededBy(known, given.supersedes, command);
  // Repeating a decision word for word, to add --supersedes or --share, amends it and makes no second one.
  const same =
    old || given.share
      ? activeDecisions(known).findLast(
          (other) =>
            other !== old &&
            !other.shared &&
            inline(other.decision) === inline(clean(given.decision)) &&
            !(old && other.supersedes),
        )
      : undefined;
  const decision: Decision = {
    id: same?.id ?? `d${randomBytes(4).toString('hex').slice(1)}`,
    timestamp: iso(Date.now()),
    decision: clean(given.decision),
    rationale: clean(given.why ?? same?.rationale ?? ''),
    alternatives: (given.rejected ?? same?.alternatives ?? []).map(clean),
    category: given.category ?? same?.category ?? 'technical',
    impact: given.impact ?? same?.impact ?? 'medium',
    revisit_trigger: given.revisit ? clean(given.revisit) : same?.revisit_trigger,
    supersedes: old?.id ?? same?.supersedes,
  };
  const shared = given.share ? share(project, decision) : undefined;
  pin(project, decision, findMaker(context));
  copySharedDecisions(project, sharedDecisions(project));
  refreshSessionFile(project);

  const others = activeDecisions([...known, decision]).filter(({ id }) => id !== decision.id);
  const twin = findNearTwin(others, decision.decision);
  const warning = twin
    ? `This is close to ${twin.id}, "${inline(twin.decision, 100)}". If it replaces that one: ${command} decide ${shellWord(inline(decision.decision))} --supersedes ${shellWord(twin.id)}`
    : old?.shared && !shared
      ? `${old.id} is shared, and this one is not, so teammates still get the old one. Repeat it with --share.`
      : undefined;
  return { ...decision, shared, warning, total: others.length + 1 };
}

export const decideCommand = defineCommand({
  usage: 'decide <text...>',
  description: 'Pin a decision, which opens every later briefing',
  example: "decide 'Store money as integer cents' --why 'floats drift' --rejected 'decimal strings'",
  options: {
    why: text('the reason'),
    rejected: texts('an option that was turned down'),
    category: oneOf('its kind', CATEGORIES),
    impact: oneOf('how much depends on it', IMPACTS, '<level>'),
    revisit: text('what would reopen it'),
    supersedes: text('the decision that it replaces', '<id>'),
    share: flag('also write it to a tracked file in .claude/decisions/'),
  },
  tool: {
    name: 'pin_decision',
    effect: 'adds',
    description:
      'Call when a choice is made that later sessions must not undo. A pinned decision opens every briefing and never expires.',
    argument: { name: 'decision', description: 'What was chosen.' },
    options: ['why', 'rejected', 'supersedes'],
  },
  run({ context, args, options }) {
    const data = decide(context, { ...options, decision: args.join(' ') });
    const lines = [`Pinned ${data.id}.`, data.shared && `Commit ${data.shared} to share it.`, data.warning];
    return { data, text: lines.filter(Boolean).join('\n') };
  },
});

import bootstrapTemplate from '../../templates/bootstrap.md';
import handoffTemplate from '../../templates/handoff.md';
import { PARTIAL_REVIEW } from '../briefing/frame.ts';
import { KINDS } from '../briefing/labels.ts';
import { bullets, fillTemplate, inline } from '../text/plain.ts';
import { formatMinute } from '../text/time.ts';
import type { Target } from './target-files.ts';

const LINE = 600;

export const renderHandoff = (target: Target): string =>
  fillTemplate(handoffTemplate, {
    name: inline(target.name, 100),
    when: formatMinute(target.at),
    revision: String(target.revision),
    review: target.review?.status === 'partial' ? ` ${PARTIAL_REVIEW}` : '',
    summary: bullets(target.summary ? [inline(target.summary, 3000)] : []),
    next: bullets(target.next.map((step) => inline(step, LINE))),
    items: bullets(target.items.map(({ kind, text, origin }) => `${KINDS[kind]}: ${inline(text, LINE)} ${origin}`)),
    files: bullets(target.files.map((file) => inline(file, 300))),
  });

export interface Bootstrap {
  name: string;
  root: string;
  goal: string;
  next: string[];
  /** The command lines that check the record and print it. */
  validate: string;
  read: string;
}

/** The prompt that starts a new session. It holds no time, so its hash changes only with its content. */
export const renderBootstrap = ({ name, root, goal, next, validate, read }: Bootstrap): string =>
  fillTemplate(bootstrapTemplate, {
    name: inline(name, 100),
    root: inline(root),
    goal: inline(goal, 1000) || 'Not stated',
    next: bullets(next.slice(0, 12).map((step) => inline(step, 400))),
    validate,
    read,
  });

import { keepPicks, type PickedQuote } from '../briefing/curator/curation.ts';
import { readEvidence } from '../checks/evidence.ts';
import { withoutFileContents } from '../checks/file-contents.ts';
import { COMMIT, tellingLines } from '../checks/output.ts';
import { isSecretAnswer } from '../redact/prose.ts';
import { MASK, type Redactor, withoutPrivate } from '../redact/redact.ts';
import { clip, clipMiddle } from '../text/clip.ts';
import { extractBlock } from './checkpoint-block.ts';
import type { EventOf, SessionEvent } from './events.ts';

export const NOTE_LIMIT = 4000;
const MESSAGE_LIMIT = 24_000;
const REPLY_LIMIT = 8000;
const LINE_LIMIT = 2000;

/** Of a command's output only its evidence is kept, and a few lines where it failed or made a commit. */
function sanitizeResult(result: EventOf<'result'>, redact: Redactor): SessionEvent {
  const { output, outcome } = result;
  if (output === undefined) return result;
  const evidence = readEvidence(output);
  const isTelling = outcome === 'failed' || evidence.verdict === 'failed' || COMMIT.test(output);
  return { ...result, evidence, output: isTelling ? tellingLines(redact(output)) : undefined };
}

/** The one way into the store: every text is redacted whole, and only then shortened. `asked` is the last reply. */
export function sanitizeEvent(given: SessionEvent, redact: Redactor, asked = ''): SessionEvent {
  const line = (text: string): string => clip(redact(text), LINE_LIMIT);
  const prose = (text: string, limit: number): string => clipMiddle(redact(text).trim(), limit);
  const typed = (text: string, question = asked): string =>
    isSecretAnswer(question, text) ? MASK : prose(withoutPrivate(text), MESSAGE_LIMIT);
  const event = 'branch' in given && given.branch ? { ...given, branch: line(given.branch) } : given;
  switch (event.type) {
    case 'person':
      return {
        ...event,
        text: typed(event.text, event.about),
        about: event.about && line(event.about),
      };
    case 'queue':
      return { ...event, text: event.text && typed(event.text) };
    case 'reply':
    case 'plan':
    case 'report':
      return { ...event, text: prose(event.text, REPLY_LIMIT) };
    case 'stop':
      return { ...event, reply: event.reply && prose(event.reply, REPLY_LIMIT) };
    case 'summary':
      return { ...event, text: clip(extractBlock(redact(event.text)), MESSAGE_LIMIT) };
    case 'call': {
      const text = event.by === 'person' ? withoutPrivate(event.text) : event.text;
      return { ...event, text: line(event.tool === 'command' ? withoutFileContents(text) : text) };
    }
    // A host may cut its title from the first prompt.
    case 'title':
      return { ...event, text: line(withoutPrivate(event.text)) };
    case 'recap':
      return { ...event, text: line(event.text) };
    case 'result':
      return sanitizeResult(event, redact);
    case 'edit':
      return { ...event, path: line(event.path) };
    case 'branch':
      return { ...event, name: line(event.name) };
    case 'spec':
      return { ...event, ref: line(event.ref) };
    case 'tasks':
      return { ...event, items: event.items.slice(-100).map((task) => ({ ...task, text: line(task.text) })) };
    case 'task':
    case 'halt':
      return { ...event, text: event.text && line(event.text) };
    case 'curation': {
      const again = (picked: PickedQuote): PickedQuote => ({
        ...picked,
        text: redact(picked.text),
        about: picked.about && redact(picked.about),
      });
      return { ...event, curation: keepPicks(event.curation, again) ?? event.curation };
    }
    case 'save':
      return {
        ...event,
        request: event.request && prose(withoutPrivate(event.request), REPLY_LIMIT),
        account: event.account && prose(event.account, REPLY_LIMIT),
        items: event.items.map((item) => ({ ...item, text: prose(withoutPrivate(item.text), NOTE_LIMIT) })),
      };
    default:
      return event;
  }
}

import { readEvidence } from '../checks/evidence.ts';
import { withoutFileContents } from '../checks/file-contents.ts';
import { COMMIT, tellingLines } from '../checks/output.ts';
import { findAddresses } from '../checks/pull-requests.ts';
import { isSecretAnswer } from '../redact/prose.ts';
import type { Redactor } from '../redact/redact.ts';
import { MASK, withoutPrivate } from '../redact/redact.ts';
import { clip, clipMiddle } from '../text/clip.ts';
import { extractBlock } from './checkpoint-block.ts';
import type { EventOf, SessionEvent } from './events.ts';
import type { TextKind } from './text-fields.ts';
import { mapText } from './text-fields.ts';

export const NOTE_LIMIT = 4000;

const LIMITS: Record<TextKind, number> = {
  typed: 24_000,
  block: 24_000,
  prose: 8000,
  item: NOTE_LIMIT,
  output: 8000,
  line: 2000,
  command: 2000,
  name: 2000,
};

/** A text redacted whole, and only then shortened. */
export const cleanText = (redact: Redactor, text: string, kind: TextKind): string =>
  (kind === 'typed' || kind === 'prose' ? clipMiddle : clip)(
    kind === 'name' ? redact(text) : redact(text).trim(),
    LIMITS[kind],
  );

/** Of a command's output only its evidence is kept, pull requests' addresses, and a few lines where it failed or made a commit. */
function sanitizeResult(result: EventOf<'result'>, redact: Redactor): SessionEvent {
  const { output, outcome } = result;
  if (output === undefined) return result;
  const evidence = readEvidence(output);
  const isTelling = outcome === 'failed' || evidence.verdict === 'failed' || COMMIT.test(output);
  const lines = isTelling ? [tellingLines(redact(output))] : [];
  const addresses = findAddresses(output).map((address) => redact(address));
  const kept = [...lines, ...addresses.filter((address) => !lines[0]?.includes(address))];
  return { ...result, evidence, output: kept.length ? kept.join('\n') : undefined };
}

/** The one way from a host's log or a command into the store. `asked` is the last reply. */
export function sanitizeEvent(event: SessionEvent, redact: Redactor, asked = ''): SessionEvent {
  if (event.type === 'result') return sanitizeResult(event, redact);
  const question = event.type === 'person' ? (event.about ?? asked) : asked;
  // A host may cut its title from the first prompt.
  const isPersons = event.type === 'title' || event.type === 'save' || (event.type === 'call' && event.by === 'person');
  const isShell = event.type === 'call' && event.tool === 'command';
  return mapText(event, (given, kind) => {
    if (kind === 'typed' && isSecretAnswer(question, given)) return MASK;
    if (kind === 'block') return clip(extractBlock(redact(given)), LIMITS.block);
    const text = kind === 'typed' || isPersons ? withoutPrivate(given) : given;
    return cleanText(redact, isShell ? withoutFileContents(text) : text, kind);
  });
}

import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod/mini';
import { tryParse } from '../system/json.ts';
import { lazySchema } from '../system/lazy-schema.ts';

/** What a model claims. Nothing in it has been checked. */
export interface Claim {
  verb: 'add' | 'again' | 'drop';
  /** The rule's words for `add`, and else its id. */
  rule: string;
  quote: string;
}

const VERBS = ['add', 'again', 'drop'] as const;
const LONGEST_ANSWER = 100_000;
const MOST_CLAIMS = 200;

const Answer = lazySchema(() => z.record(z.string(), z.unknown()));
/** A malformed entry costs only itself. */
const Entry = lazySchema(() => {
  const text = z.catch(z.string(), '');
  return z.catch(z.object({ rule: text, id: text, quote: text }), { rule: '', id: '', quote: '' });
});

/** Small models leave trailing commas and comments. An object that was cut short does not count. */
function parseObject(text: string): Record<string, unknown> | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  return errors.length ? undefined : tryParse(Answer, value);
}

/** The JSON object in an answer, which a model may have put in a fence or among remarks. The last one counts. */
function findObject(answer: string): Record<string, unknown> | undefined {
  const text = answer.replace(/<think(?:ing)?>[\s\S]*?<\/think(?:ing)?>/gi, '').slice(-LONGEST_ANSWER);
  const whole = parseObject(text.trim());
  if (whole) return whole;
  const starts = [...text.matchAll(/\{\s*"(?:add|again|drop)"|^\{\s*\}\s*$/gm)].slice(-5).reverse();
  const ends = [...text.matchAll(/\}/g)].slice(-20);
  for (const start of starts)
    for (const end of ends) {
      const found = parseObject(text.slice(start.index, end.index + 1));
      if (found) return found;
    }
  return undefined;
}

/** An answer's claims, or nothing if it is no answer to the request. */
export function parseClaims(answer: string): Claim[] | undefined {
  const object = findObject(answer);
  // Such as a service's `{"error": …}`.
  if (!object || (Object.keys(object).length && !VERBS.some((verb) => verb in object))) return undefined;
  return VERBS.flatMap((verb) =>
    [object[verb] ?? []]
      .flat()
      .slice(0, MOST_CLAIMS)
      .map((given) => {
        const { rule, id, quote } = Entry.parse(given);
        return { verb, rule: verb === 'add' ? rule : id.replace(/[[\]\s]/g, ''), quote };
      }),
  );
}

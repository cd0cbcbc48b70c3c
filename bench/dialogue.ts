import { AGENT_CHAT, PARTS, PERSON_CHAT, PLANTED, QUALITIES, THINGS } from './phrases.ts';

export interface Turn {
  prompt: string;
  reply: string;
}

export interface Dialogue {
  turns: Turn[];
  facts: { kind: string; name: string }[];
}

const FACTS = [
  ['rule', 8, 'prompt'],
  ['choice by the person', 3, 'prompt'],
  ['choice by the agent', 4, 'reply'],
  ['dead end', 3, 'reply'],
] as const;

/** A chatty session in which no sentence repeats, with 18 facts planted among the filler. */
export function dialogueOf(seed: number, length: number): Dialogue {
  let state = seed * 7919;
  const below = (limit: number): number => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const pick = (options: string[]): string => options[below(options.length)] ?? '';
  const draw = <T>(pile: T[]): T | undefined => pile.splice(below(pile.length), 1)[0];
  const names = QUALITIES.flatMap((a) => THINGS.flatMap((b) => PARTS.map((c) => `${a} ${b} ${c}`)));
  const fill = (frame: string): string => frame.replaceAll('#', () => draw(names) ?? '');
  const chat = (frames: string[], least: number): string[] =>
    Array.from({ length: least + below(3) }, () => fill(pick(frames)));

  const turns = Array.from({ length }, () => ({ prompt: chat(PERSON_CHAT, 1), reply: chat(AGENT_CHAT, 3) }));
  // The first and last turns are quoted whatever they say, so nothing is planted there.
  const free = turns.slice(1, -2);
  const facts = FACTS.flatMap(([kind, count, speaker]) => {
    const frames = [...PLANTED[kind]];
    return Array.from({ length: count }, () => {
      const name = draw(names) ?? '';
      const sentences = draw(free)?.[speaker] ?? [];
      sentences.splice(below(sentences.length + 1), 0, fill(draw(frames) ?? '').replace('§', name));
      return { kind, name };
    });
  });
  return { facts, turns: turns.map(({ prompt, reply }) => ({ prompt: prompt.join(' '), reply: reply.join(' ') })) };
}

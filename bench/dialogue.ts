import { AGENT_CHAT, PARTS, PERSON_CHAT, QUALITIES, THINGS } from './phrases.ts';

export interface Turn {
  prompt: string;
  reply: string;
}

/** A chatty session in which no sentence repeats. The same length gives the same turns. */
export function generateTurns(length: number): Turn[] {
  let state = 7919;
  const below = (limit: number): number => {
    state = (state * 48271) % 2147483647;
    return state % limit;
  };
  const names = QUALITIES.flatMap((a) => THINGS.flatMap((b) => PARTS.map((c) => `${a} ${b} ${c}`)));
  const sentence = (frames: string[]): string =>
    (frames[below(frames.length)] ?? '').replaceAll('#', () => names.splice(below(names.length), 1)[0] ?? '');
  const chat = (frames: string[], least: number): string =>
    Array.from({ length: least + below(3) }, () => sentence(frames)).join(' ');
  return Array.from({ length }, () => ({ prompt: chat(PERSON_CHAT, 1), reply: chat(AGENT_CHAT, 3) }));
}

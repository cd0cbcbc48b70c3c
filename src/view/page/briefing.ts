import { type Child, h } from './dom.ts';
import { count, facts } from './parts.ts';
import { spans } from './prose.ts';
import { data } from './store.ts';

const CHARACTERS_IN_A_TOKEN = 4;

/** Each line keeps its words and its marks, since it is what a model reads. */
function line(text: string): HTMLElement {
  const heading = /^##? (.*)/.exec(text)?.[1];
  if (heading) return h('h3', '', heading);
  const [, id, rest] = /^- (\[\w+\])?(.*)/.exec(text) ?? [];
  if (rest) return h('p', 'bullet', id && h('span', 'id', id), spans(rest));
  if (text === '---') return h('hr', '');
  const [, speaker, words = text] = /^((?:t\d+ )?person[^>]*>|>|agent[^:]*:|:|subagent[^~]*~|~)(.*)/.exec(text) ?? [];
  const tone = speaker?.endsWith('>') ? 'typed' : speaker ? '' : 'ours';
  return h('p', tone, speaker && h('span', 'speaker', speaker), spans(words));
}

export function briefing(): Child {
  const { length } = data.briefing;
  const tokens = Math.max(1, Math.round(length / CHARACTERS_IN_A_TOKEN / 100)) * 100;
  return h(
    'article',
    'card briefing',
    facts(count(length, 'character'), `about ${count(tokens, 'token')}`),
    data.briefing.split('\n').filter(Boolean).map(line),
  );
}

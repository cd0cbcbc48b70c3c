import { type Child, folded, h } from './dom.ts';
import { isWantedFile, marked } from './filter.ts';
import { data } from './store.ts';

export const count = (n: number, noun: string): string => `${n.toLocaleString()} ${noun}${n === 1 ? '' : 's'}`;

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const MINUTE = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });
export const day = (at: number): string => (at ? DAY.format(at) : '');
export const minute = (at: number): string => (at ? MINUTE.format(at) : '');

export const badge = (text: string, tone = ''): HTMLElement => h('span', `badge ${tone}`, text);

/** A line of small facts. */
export const facts = (...parts: Child[]): HTMLElement =>
  h(
    'p',
    'facts',
    parts.map((part) => part && h('span', '', part)),
  );

export function fileList(files: string[]): Child {
  const draw = (path: string): HTMLElement => h('code', '', isWantedFile(path) ? h('mark', '', path) : marked(path));
  return (
    files.length > 0 &&
    folded(count(files.length, 'file'), () => h('div', 'links', files.map(draw)), files.some(isWantedFile))
  );
}

/** Tells a screen reader what has happened. */
export const announcer = h('div', { className: 'unseen', role: 'status' });

/** A command that a press copies. It names the project, so that it works in any folder. */
export function command(label: string, line: string): HTMLElement {
  const root = ` --root ${data.root}`;
  // A line may break before an option, and never at an option's own hyphens.
  const parts = (line + root).split(/( )(?=--)/).map((part) => (part === ' ' ? part : h('span', '', part)));
  const code = h('code', '', parts);
  const verb = h('span', 'verb', label);
  const button = h('button', { className: 'command', title: `Copy, to run in a terminal: ${line}${root}` }, verb, code);
  const say = (outcome: string): void => {
    verb.textContent = outcome;
    announcer.textContent = `${outcome}: ${line}`;
  };
  button.onblur = () => {
    verb.textContent = label;
  };
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(line + root);
      say('Copied');
    } catch {
      getSelection()?.selectAllChildren(code);
      say('Selected');
    }
  };
  return button;
}

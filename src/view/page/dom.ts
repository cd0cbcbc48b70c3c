export type Child = Node | string | false | undefined | Child[];

const flatten = (child: Child): (Node | string)[] =>
  Array.isArray(child) ? child.flatMap(flatten) : child ? [child] : [];

export function fill<E extends Element>(element: E, ...children: Child[]): E {
  element.replaceChildren(...flatten(children));
  return element;
}

/** An element, given its classes or its properties. A string among the children is always text, never markup. */
export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: string | Partial<HTMLElementTagNameMap[K]>,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (properties) Object.assign(element, typeof properties === 'string' ? { className: properties } : properties);
  return fill(element, children);
}

const AT_ONCE = 50;

/** A list that draws its start, and more on request, so that thousands of items cost no more than fifty. */
export function longList<T>(className: string, items: T[], draw: (item: T) => HTMLElement): HTMLElement {
  const list = h('div', className);
  const more = h('button', 'more');
  const extend = (): HTMLElement | undefined => {
    const added = items.slice(list.childElementCount, list.childElementCount + AT_ONCE).map(draw);
    list.append(...added);
    more.textContent = `Show more (${(items.length - list.childElementCount).toLocaleString()} left)`;
    more.hidden = list.childElementCount === items.length;
    return added[0];
  };
  more.onclick = () => {
    const first = extend();
    if (first && first.tabIndex < 0) first.tabIndex = -1;
    first?.focus();
  };
  extend();
  return h('div', '', list, more);
}

/** A section that opens, and is drawn only then. */
export function folded(summary: Child, draw: () => Child, isOpen = false): HTMLElement {
  const body = h('div', 'fold');
  const details = h('details', { open: isOpen }, h('summary', '', summary), body);
  const show = (): void => void (details.open && !body.firstChild && fill(body, draw()));
  details.ontoggle = show;
  show();
  return details;
}

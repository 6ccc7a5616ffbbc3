// The list of keys or values that opens at the editor's caret. The focus stays in the text box.

import { fill, h } from '../lib/dom.js';
import { plural } from '../lib/format.js';

/** @typedef {import('../lib/complete.js').Suggestion} Suggestion */

/** Shows the schema's Markdown, whose links lead into docs that the console does not serve. @param {string} markdown */
export const prose = (markdown) => markdown.replace(/\[([^\]]+)\]\([^)]+\)/g, '$1').split('`').map((part, i) => (i % 2 ? h('code', {}, part) : part));

let lists = 0;

/**
 * @param {HTMLTextAreaElement} box
 * @param {(offset: number) => DOMRect} rectAt
 * @param {(suggestion: Suggestion) => void} take
 */
export function suggestionList(box, rectAt, take) {
  const id = `suggestions-${++lists}`;
  const list = h('ul', {
    id, class: 'suggestions', role: 'listbox', 'aria-label': 'Suggestions', tabindex: -1, hidden: true, onmousedown: (event) => event.preventDefault(),
  });
  const spoken = h('div', { class: 'spoken', role: 'status' });
  /** @type {Suggestion[]} */
  let shown = [];
  let active = 0;
  for (const [name, value] of Object.entries({ autocomplete: 'list', haspopup: 'listbox', controls: id })) box.setAttribute(`aria-${name}`, value);

  /** @param {Suggestion[]} suggestions none closes the list */
  function show(suggestions) {
    shown = suggestions;
    list.hidden = shown.length === 0;
    fill(list, shown.map((suggestion, i) => h('li', { id: `${id}-${i}`, role: 'option', onclick: () => take(suggestion) },
      h('b', {}, suggestion.label), ' ', h('small', {}, suggestion.required && 'Required. ', prose(suggestion.help)))));
    fill(spoken, !list.hidden && plural(shown.length, 'suggestion'));
    if (list.hidden) return box.removeAttribute('aria-activedescendant');
    position();
    choose(0);
  }

  function position() {
    if (!shown[0]) return;
    const word = rectAt(shown[0].from), fitsBelow = word.bottom + list.offsetHeight < innerHeight;
    list.style.left = `${Math.max(8, Math.min(word.left - 8, document.documentElement.clientWidth - list.offsetWidth - 8))}px`;
    list.style.top = `${fitsBelow ? word.bottom + 2 : word.top - list.offsetHeight - 2}px`;
  }

  /** @param {number} index */
  function choose(index) {
    active = (index + shown.length) % shown.length;
    [...list.children].forEach((option, i) => { option.ariaSelected = String(i === active); });
    box.setAttribute('aria-activedescendant', `${id}-${active}`);
    list.children[active]?.scrollIntoView({ block: 'nearest' });
  }

  const close = () => show([]);
  box.addEventListener('keydown', (event) => {
    const chosen = shown[active];
    if (!chosen || event.isComposing) return;
    const plain = !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);
    if (/^(Arrow(Left|Right)|Home|End|Page)/.test(event.key) || (event.key === 'Enter' && !plain)) return close();
    if (!plain) return;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') choose(active + (event.key === 'ArrowDown' ? 1 : -1));
    else if (event.key === 'Enter' || event.key === 'Tab') take(chosen);
    else if (event.key === 'Escape') close();
    else return;
    event.preventDefault();
  });
  box.addEventListener('pointerdown', close);
  box.addEventListener('focus', () => addEventListener('scroll', position, true));
  box.addEventListener('blur', () => {
    removeEventListener('scroll', position, true);
    close();
  });
  return { element: [list, spoken], show, isOpen: () => !list.hidden };
}

// A text box over a copy of its lines. The copy carries the line numbers, and the faults where they lie.

import { lineAt } from '../lib/complete.js';
import { fill, h } from '../lib/dom.js';
import { lineOf } from '../lib/locate.js';
import { keyOf } from './website-faults.js';
import { configHelp } from './website-help.js';

/**
 * Is the editor of a config. Call write to put a text in it, and mark with what validateConfig says of the text.
 * @param {string} initial
 * @param {() => void} changed is called after each edit and each write
 */
export function configEditor(initial, changed) {
  /** @type {HTMLTextAreaElement} */
  const box = h('textarea', {
    name: 'config', spellcheck: 'false', autocapitalize: 'off', 'aria-label': 'Config, as JSON or YAML', oninput: () => write(box.value),
  }, initial);
  const lines = h('div', { class: 'lines', 'aria-hidden': 'true' }), list = h('ul', { class: 'faults', 'aria-live': 'polite' });
  const copyLines = () => fill(lines, box.value.split('\n').map((line) => h('div', {}, line)));
  const help = configHelp(box, rectAt);

  /** @param {string} text */
  function write(text) {
    if (box.value !== text) box.value = text;
    copyLines();
    help.refresh();
    changed();
  }

  /** Finds a place in the text on the screen, which a text box cannot tell. @param {number} offset */
  function rectAt(offset) {
    const row = lines.children[lineAt(box.value, offset)] ?? lines, range = new Range();
    if (!(row.firstChild instanceof Text)) return row.getBoundingClientRect();
    range.setStart(row.firstChild, box.value.slice(0, offset).split('\n').at(-1)?.length ?? 0);
    range.collapse(true);
    return range.getClientRects()[0] ?? row.getBoundingClientRect();
  }

  /** @param {number} line */
  function goTo(line) {
    const rows = box.value.split('\n'), end = rows.slice(0, line + 1).join('\n').length;
    box.focus({ preventScroll: true });
    box.setSelectionRange(end, end);
    lines.children[line]?.scrollIntoView({ block: 'nearest' });
  }

  /** @param {Fault} fault @param {'bad' | 'warn'} tone */
  function place({ path, message }, tone) {
    const inner = path.replace(/^config\.?/, ''), named = inner ? undefined : message.match(/\bline (\d+)/)?.[1];
    const line = Math.min(named ? Number(named) - 1 : lineOf(box.value, inner), lines.childElementCount - 1), row = lines.children[line];
    if (row && !row.className) {
      row.className = tone;
      row.append(h('span', {}, message));
    }
    return h('li', { class: tone }, h('button', { type: 'button', onclick: () => goTo(line) }, `Line ${line + 1}`), ' ',
      inner && h('code', {}, keyOf(inner)), ' ', message);
  }

  copyLines();
  return {
    element: h('div', {}, h('div', { class: 'editor' }, h('div', {}, lines, box)), list, help.element),
    text: () => box.value,
    write,
    /** @param {Fault[]} faults @param {Fault[]} warnings */
    mark(faults, warnings) {
      copyLines();
      fill(list, faults.map((fault) => place(fault, 'bad')), warnings.map((warning) => place(warning, 'warn')),
        faults.length === 0 && h('li', { class: 'good' }, 'The config is valid.'));
      box.ariaInvalid = String(faults.length > 0);
    },
  };
}

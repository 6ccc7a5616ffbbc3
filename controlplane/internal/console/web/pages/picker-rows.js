// The picker's table, and the controls of the column that is chosen in it.

import { h } from '../lib/dom.js';
import { button, field, input, select } from '../lib/form.js';
import { text } from '../lib/format.js';
import { members } from '../lib/json.js';
import { muted } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { table } from '../lib/table.js';

/** @typedef {import('./picker-session.js').Sheet} Sheet */

/** @type {[value: string, label: string][]} */
const types = [
  ['', 'As found'], ['text', 'Text'], ['integer', 'Whole number'], ['number', 'Number'], ['price', 'Price'], ['currency', 'Currency'], ['date', 'Date'],
  ['datetime', 'Date and time'], ['boolean', 'Yes or no'], ['url', 'Link'], ['markdown', 'Markdown'], ['json', 'JSON'],
];

/** @param {Sheet} sheet @param {string} chosen @param {{choose: (column: string) => void, show: (page: number) => unknown}} on */
export function rowsTable({ columns, rows, opens_items, page }, chosen, on) {
  if (columns.length === 0) return empty('No columns yet', 'Click a value on the page to add the first.');
  /** @type {import('../lib/table.js').Column<Schemas['PointedRow']>[]} */
  const all = columns.map(({ name, type, doubt, from_item }) => [
    h('button', {
      type: 'button', name: `column-${name}`, class: doubt && 'warn', title: doubt,
      'aria-pressed': String(name === chosen), onclick: () => on.choose(name),
    }, name),
    ({ values, unopened }) => {
      const value = text(members(values)[name]);
      if (unopened && from_item) return h('span', { class: 'muted', title: 'Its page has not been opened yet' }, '…');
      return h('span', { title: value.slice(0, 500) }, value.slice(0, 200));
    },
    [name === chosen && 'chosen', ['integer', 'number', 'price'].includes(type) && 'number'].filter(Boolean).join(' '),
  ]);
  if (opens_items) {
    all.unshift(['Page', ({ page: n }) =>
      button(String(n), () => on.show(n), { name: `item-${n}`, 'aria-label': `Show item ${n}`, 'aria-pressed': String(n === page.number) })]);
  }
  return table(rows, all);
}

/**
 * @param {Schemas['PointedColumn']} column
 * @param {(edit: import('./picker-session.js').Edit) => unknown} edit
 * @param {(() => void) | undefined} correct is absent where there is nothing to point at
 */
export function columnControls({ name, field: source, type, many, doubt }, edit, correct) {
  if (!source) return muted(`The config does not name "${name}": it comes with each item. Name the fields in the YAML to change it.`);
  const title = input('column-name', { value: name }), kind = select('column-type', types, type), every = input('column-many', { type: 'checkbox', checked: many });
  const retype = () => edit({ action: 'retype', column: name, type: kind.value, many: every.checked });
  title.addEventListener('change', () => edit({ action: 'rename', column: name, name: title.value }));
  kind.addEventListener('change', retype);
  every.addEventListener('change', retype);
  const { selector, xpath, label } = members(source);
  return h('div', { class: 'chosen-column', role: 'group', 'aria-label': `Column ${name}` },
    h('div', { class: 'row' }, field('Column name', title), field('Type', kind), field('Every match', every),
      correct && button('Correct', correct, { name: 'correct' }), button('Remove', () => edit({ action: 'remove', column: name }), { name: 'remove' })),
    h('small', {}, label ? 'Found by the label ' : 'Found at ', h('code', {}, text(label ?? selector ?? xpath ?? 'the row itself')),
      doubt && ['. ', h('span', { class: 'doubt' }, doubt)]));
}

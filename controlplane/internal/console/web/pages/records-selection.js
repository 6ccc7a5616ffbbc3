// Which records a table shows, and in what order. The address holds all of it.

import { h } from '../lib/dom.js';
import { ask, button, field, form, input, select } from '../lib/form.js';
import { reload } from '../lib/router.js';

/** @typedef {Schemas['RowColumn']} Column */
/** @typedef {{q: string, where: string[], sort: string}} Selection */

// The API takes no more.
const mostConditions = 20;

/** @type {Record<string, string>} */
const presence = { '!=null': 'has a value', '=null': 'is empty' };
/** @type {Record<string, string>} */
const ranges = { '>=': 'is at least', '<=': 'is at most', '>': 'is over', '<': 'is under' };
const equality = { '=': 'is', '!=': 'is not' }, texts = { '~': 'contains', ...equality };

/** What can be asked of each type. A test that is more than a sign takes no value. @type {Record<string, Record<string, string>>} */
const testsOf = {
  text: { ...texts, ...presence },
  any: { ...texts, ...ranges, ...presence },
  number: { ...ranges, ...equality, ...presence },
  time: { '>=': 'is on or after', '<': 'is before', ...presence },
  boolean: { '=true': 'is true', '=false': 'is false', ...presence },
  object: presence,
};

/** @returns {Selection} */
export function selection() {
  const query = new URLSearchParams(location.search);
  return { q: query.get('q')?.trim() ?? '', where: query.get('where')?.split('\n').filter(Boolean) ?? [], sort: query.get('sort') ?? '' };
}

/** Shows the first page of another selection. @param {Partial<Selection>} changes */
export function choose(changes) {
  const { q, where, sort } = { ...selection(), ...changes };
  return reload({ q, where: where.join('\n'), sort, page: '', cursor: '' });
}

/**
 * Returns the parameters that ask the API for a selection.
 * @param {Selection} chosen @param {Record<string, string>} others with rows, unless whole records are wanted
 */
export function parameters({ q, where, sort }, others) {
  const prefix = others.rows ? '' : 'row:'; // a name means what it does in the table
  const words = q.match(/"[^"]+"|[^\s"]+/g)?.map((word) => `*~"${word.replaceAll('"', '')}"`) ?? [];
  const query = new URLSearchParams(Object.entries(others).filter(([, value]) => value));
  for (const condition of [...words, ...where]) query.append('where', prefix + condition);
  if (sort) query.set('sort', sort.replace(/(^|,)(-?)/g, `$1$2${prefix}`));
  return query;
}

/** @param {string} condition */
function inWords(condition) {
  const [, name = condition, sign = '', value = ''] = condition.match(/^(?:metadata_)?(.*?)(!=|<=|>=|[=<>~])(.*)$/s) ?? [];
  const tests = /^\d{4}-\d\d-\d\d$/.test(value) ? { ...testsOf.any, ...testsOf.time } : testsOf.any;
  return `${name} ${presence[sign + value] ?? `${tests?.[sign] ?? ''} ${value.replace(/^"(.*)"$/s, '“$1”')}`}`;
}

/** Returns the search box and the filters. @param {Selection} chosen @param {() => Promise<Column[]>} columns */
export function selectionControls({ q, where }, columns) {
  const box = input('q', { type: 'search', value: q, placeholder: 'Search these records', 'aria-label': 'Search these records', maxlength: 200 });
  box.addEventListener('input', () => q && !box.value && choose({ q: '' }));
  return [
    form((values) => choose({ q: values.q }), box),
    where.map((condition, i) => button(inWords(condition), () => choose({ where: where.toSpliced(i, 1) }), { class: 'chip', title: 'Remove this filter' })),
    where.length < mostConditions && button('Add a filter', async () => askForFilter(await columns(), where), { name: 'add-filter' }),
  ];
}

/** @param {Column[]} all @param {string[]} where */
function askForFilter(all, where) {
  const columns = all.filter(({ type }) => type in testsOf);
  const names = select('field', columns.map(({ field: name, name: label }) => [name, label]), columns.find(({ own }) => !own)?.field);
  const test = select('test', []), value = input('value', { required: true, step: 'any' }), valueField = field('Value', value);
  const zone = h('small', {}, 'Days start at midnight in UTC.');
  const typeNow = () => columns[names.selectedIndex]?.type ?? 'text';
  const fitValue = () => {
    const type = typeNow();
    valueField.hidden = value.disabled = /\w/.test(test.value);
    value.type = type === 'time' ? 'date' : type === 'number' || test.value in ranges ? 'number' : 'text';
    zone.hidden = value.disabled || type !== 'time';
  };
  const fitTests = () => {
    test.replaceChildren(...Object.entries(testsOf[typeNow()] ?? {}).map(([sign, label]) => h('option', { value: sign }, label)));
    fitValue();
  };
  // Quotes keep a text from being read as null. With no type, a number or a truth is left to match either form.
  const literal = () => (value.type !== 'text' || (typeNow() === 'any' && /^(-?[\d.]+|true|false)$/.test(value.value)) ? value.value : `"${value.value}"`);
  names.addEventListener('change', fitTests);
  test.addEventListener('change', fitValue);
  fitTests();
  ask('Add a filter', 'Apply', () => choose({ where: [...where, names.value + test.value + (value.disabled ? '' : literal())] }),
    field('Field', names), field('Condition', test), valueField, zone);
}

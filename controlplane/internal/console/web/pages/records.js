// The records of a job or of a website, as the rows that an export would have.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button } from '../lib/form.js';
import { badge, dateTime, plural, shortURL, text } from '../lib/format.js';
import { members } from '../lib/json.js';
import { link, muted } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { paged, table } from '../lib/table.js';
import { choose, parameters, selection, selectionControls } from './records-selection.js';

/** @typedef {Schemas['PageSummary']} Row */
/** @typedef {Schemas['RowColumn']} Column */
/** @typedef {{rows: Row[], columns: Column[], total?: number | null, next_cursor?: string | null}} Rows */

// A cell shows no more than this; the record's own page has the rest.
const cellLength = 200;

/** What can be asked of any record, unless a column has the name. @type {Column[]} */
const ofEveryRecord = [{ name: 'change', field: 'change', type: 'text', own: true }, { name: 'crawled_at', field: 'crawled_at', type: 'time', own: true }];

/** @param {View} view */
export function websiteRecords({ id }) {
  /** @param {URLSearchParams} query */
  const load = async (query) => {
    /** @type {Schemas['ListWebsitePagesResponse']} */
    const reply = await get(`/websites/${id}/pages?${query}`);
    return { ...reply, rows: reply.items };
  };
  return recordTable(load, () => empty('It has no record yet', 'The latest record of each page or item shows here after a crawl.'));
}

/** @param {(query: URLSearchParams) => Promise<Rows>} load @param {() => Child} none @param {import('../lib/table.js').Live} [live] */
export function recordTable(load, none, live) {
  const chosen = selection(), narrowed = chosen.q !== '' || chosen.where.length > 0, total = h('span', { class: 'muted total' });
  /** @type {Column[] | undefined} */
  let known;
  const columns = async () => {
    const all = known ?? (await load(new URLSearchParams({ rows: 'true', limit: '1' }))).columns;
    return [...all, ...ofEveryRecord.filter((own) => !all.some(({ name }) => name === own.name))];
  };
  // Sorting draws the page again, and the heading that was pressed comes only with the rows.
  let pressed = document.activeElement?.closest('.sort')?.getAttribute('name');
  const refocus = () => {
    if (pressed) document.getElementsByName(pressed)[0]?.focus();
    pressed = null;
  };
  /** @param {Rows} reply */
  const draw = (reply) => {
    known = reply.columns;
    requestAnimationFrame(refocus);
    total.textContent = plural(reply.total ?? 0, narrowed ? 'matching record' : 'record');
    if (reply.rows.length > 0) return table(reply.rows, tableColumns(reply, chosen));
    return narrowed ? empty('No record matches', button('Show all records', () => choose({ q: '', where: [] }))) : none();
  };
  return [
    h('div', { class: 'row selection' }, selectionControls(chosen, columns), chosen.sort && button('Unsort', () => choose({ sort: '' })), total),
    paged(null, (cursor = '') => load(parameters(chosen, { rows: 'true', limit: '50', cursor })), draw, live),
  ];
}

/**
 * Has a column for each of a config's fields, filled or not, and for what was understood of any of these pages.
 * @param {Rows} reply @param {import('./records-selection.js').Selection} chosen
 * @returns {import('../lib/table.js').Column<Row>[]}
 */
function tableColumns({ rows, columns }, { sort }) {
  const values = new Map(rows.map((row) => [row, members(row.fields)]));
  /** @param {Row} row @param {string} name */
  const valueOf = (row, name) => text(values.get(row)?.[name]).slice(0, name === 'url' ? undefined : cellLength);
  const hosts = new Set(rows.map((row) => shortURL(valueOf(row, 'url')).split(/[/?#]/)[0]));
  /** Leaves out a host that every row has. @param {string} url */
  const place = (url) => (hosts.size > 1 ? shortURL(url) : shortURL(url).replace(/^[^/?#]*/, '') || '/');
  /** @param {Column} column @param {Row} row */
  const cell = ({ name, type }, row) => {
    const value = valueOf(row, name);
    if (name === 'url') return link(place(value), `records/${row.id}`);
    return type === 'time' && /^\d{4}-.*T.*(Z|[+-]\d\d:\d\d)$/.test(value) ? dateTime(value) : value || muted('–');
  };
  const shown = columns.filter(({ name, field, own }) => !own || sort.replace(/^-/, '') === field
    || (name !== 'markdown' && rows.some((row) => valueOf(row, name))));
  return [
    ...shown.map((column) => sortable(column, (row) => cell(column, row), sort)),
    ['Change', (row) => [row.change && badge(row.change), row.is_duplicate && [' ', badge('duplicate')]]],
  ];
}

/**
 * Pressing a heading sorts up, then down, then not at all.
 * @param {Column} column @param {(row: Row) => Child} cell @param {string} sort
 * @returns {import('../lib/table.js').Column<Row>}
 */
function sortable({ name, field, type }, cell, sort) {
  if (!type || type === 'object') return [name, cell];
  const order = sort === field ? 'ascending' : sort === `-${field}` ? 'descending' : undefined;
  const next = order === 'ascending' ? `-${field}` : order ? '' : field;
  return [button(name, () => choose({ sort: next }), { class: 'sort', name: `sort-${field}` }), cell, type === 'number' ? 'number' : undefined, order];
}

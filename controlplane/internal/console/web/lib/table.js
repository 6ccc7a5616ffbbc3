// Tables, and lists that are read a page at a time.

import { withQuery } from './api.js';
import { fill, h, patch } from './dom.js';
import { failure, loading, poll } from './states.js';

/**
 * A column's style is "number", "wide" (it takes the room that is left), "wrap", or "minor" (not on a phone).
 * @template Row
 * @typedef {[heading: Child, cell: (row: Row) => Child, style?: string, sorted?: 'ascending' | 'descending']} Column
 */

/** @typedef {{signal: AbortSignal, ms: number, while: () => boolean}} Live */

/** @template Row @param {Row[]} rows @param {Column<Row>[]} columns */
export function table(rows, columns) {
  return h('div', { class: 'table', tabindex: 0 }, h('table', {},
    h('thead', {}, h('tr', {}, columns.map(([heading, , style, sorted]) => h('th', { scope: 'col', class: style, 'aria-sort': sorted }, heading)))),
    h('tbody', {}, rows.map((row) => h('tr', {}, columns.map(([, cell, style]) => h('td', { class: style }, cell(row))))))));
}

/**
 * Shows a list a page at a time. It refreshes for as long as live says so. The place is kept in the browser's
 * history under name, so Back returns to it. With no name it is in the address too, as page and cursor.
 * @template {{next_cursor?: string | null}} Reply
 * @param {string | null} name
 * @param {(cursor: string | undefined) => Promise<Reply>} load
 * @param {(reply: Reply) => Child} draw
 * @param {Live} [live]
 */
export function paged(name, load, draw, live) {
  /** @type {string[]} */
  const cursors = history.state?.[name ?? 'addressed'] ?? (name ? [] : cursorsInAddress());
  // One who came by a link has no cursor of the page before.
  const canStepBack = () => cursors.at(-2) !== '';
  let next = '', turns = 0;
  const body = h('div', { tabindex: -1, class: 'paged' }, loading());
  const back = h('button', { type: 'button', onclick: () => { cursors.splice(canStepBack() ? -1 : 0); move(); } }, 'Previous');
  const forward = h('button', { type: 'button', onclick: () => { if (next) cursors.push(next); move(); } }, 'Next');
  const place = h('span', { class: 'muted' });
  const pager = h('div', { class: 'row pager', hidden: true }, place, back, forward);

  /** @param {(element: Element, content: Child) => void} put */
  async function show(put) {
    const mine = ++turns, reply = await load(cursors.at(-1));
    if (mine !== turns) return;
    put(body, draw(reply));
    next = reply.next_cursor ?? '';
    place.textContent = `Page ${cursors.length + 1}`;
    back.textContent = canStepBack() ? 'Previous' : 'First page';
    back.disabled = cursors.length === 0;
    forward.disabled = !next;
    pager.hidden = back.disabled && forward.disabled;
  }

  function turn() {
    next = ''; // a second click, before the page has come, must not count it twice
    show(fill).catch((error) => fill(body, failure(error, turn)));
  }

  function move() {
    const query = { ...Object.fromEntries(new URLSearchParams(location.search)), page: cursors.length > 0 ? cursors.length + 1 : '', cursor: cursors.at(-1) };
    history.replaceState({ ...history.state, [name ?? 'addressed']: cursors }, '', name ? null : withQuery(location.pathname, query));
    body.focus({ preventScroll: true });
    if (body.getBoundingClientRect().top < 0) body.scrollIntoView();
    turn();
  }

  turn();
  if (live?.while()) {
    poll(live.signal, live.ms, async () => {
      const goOn = live.while(); // read first, so that the last refresh comes after the end
      await show(patch);
      return goOn;
    });
  }
  return h('div', {}, body, pager);
}

/** Returns a cursor for each page after the first, of which only the last is known. */
function cursorsInAddress() {
  const query = new URLSearchParams(location.search), cursor = query.get('cursor');
  const page = Math.min(Math.max(Math.trunc(Number(query.get('page'))) || 2, 2), 100_000);
  return cursor ? [...Array(page - 2).fill(''), cursor] : [];
}

/**
 * Gives a cursor to a list that the API numbers by page.
 * @template {{total: number, page: number, limit: number}} Reply
 * @param {Reply} reply
 */
export function byNumber(reply) {
  return { ...reply, next_cursor: reply.page * reply.limit < reply.total ? String(reply.page + 1) : null };
}

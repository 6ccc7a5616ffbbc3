// Says what the picker's config does with rows, items and pages, and offers to change each.

import { h } from '../lib/dom.js';
import { button } from '../lib/form.js';
import { plural, shortURL } from '../lib/format.js';
import { facts } from '../lib/layout.js';

/** @typedef {'set_rows' | 'open_items' | 'set_pager' | 'correct'} Aim what the next pick is for, if not for a new column */

/**
 * @param {import('./picker-session.js').Sheet} sheet
 * @param {{edit: (edit: import('./picker-session.js').Edit) => unknown, aim: (aim: Aim) => unknown}} on
 */
export function plan({ is_list, has_links, opens_items, pager, row_count, rows, page }, on) {
  const pointable = page.kind === 'html' || page.number > 0;
  /** @param {string} label @param {string} action @param {string} [name] by which it keeps the focus */
  const does = (label, action, name = action) => button(label, () => on.edit({ action }), { name });
  /** @param {string} label @param {Aim} aim */
  const aims = (label, aim) => pointable && button(label, () => on.aim(aim), { name: aim });
  /** @param {string} state @param {...Child} controls */
  const line = (state, ...controls) => h('div', { class: 'row' }, h('span', { title: state }, state), controls);

  const opening = has_links ? does('Open each item', 'open_items', 'items') : aims('Open each item', 'open_items');
  const shown = row_count > rows.length ? `, ${rows.length} shown` : ' on this page';
  return facts([
    ['Rows', is_list
      ? line(`${plural(row_count, 'row')}${shown}`, aims('Choose other rows', 'set_rows'), pointable && does('Page as one row', 'one_row'))
      : line('The page is one row', aims('Choose rows', 'set_rows'))],
    ['Items', is_list && (opens_items
      ? line('Each item’s page is read', does('Read only the list', 'close_items', 'items'))
      : line('Only the list is read', opening))],
    ['Pager', is_list && line(pagerText(pager), aims(pager ? 'Point at another' : 'Point at the next link', 'set_pager'), pager && does('Drop', 'drop_pager'))],
  ]);
}

/** @param {Schemas['PointedPager'] | null} pager */
function pagerText(pager) {
  if (!pager) return 'None, so only this page is read';
  if (pager.next_click) return 'A browser clicks on to the next page';
  return pager.next_url ? `Goes on to ${shortURL(pager.next_url).replace(/^[^/]*/, '')}` : 'It finds no next page here';
}

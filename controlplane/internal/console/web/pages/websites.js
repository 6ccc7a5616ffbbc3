import { get, may, send } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { button, field, filters, input, select } from '../lib/form.js';
import { plural, shortURL } from '../lib/format.js';
import { heading, link, muted } from '../lib/layout.js';
import { href, reload } from '../lib/router.js';
import { empty, messageOf, notify } from '../lib/states.js';
import { byNumber, paged, table } from '../lib/table.js';
import { healthColumns, twoLines } from './website-health.js';

/** @type {import('../lib/table.js').Column<Website>[]} */
const columns = [['Website', ({ id, name, base_url }) => twoLines(link(name, `websites/${id}`), shortURL(base_url)), 'wide'], ...healthColumns];

/** @param {View} view */
export function websitesPage({ query: { search, status } }) {
  /** @type {(page?: string) => Promise<Schemas['ListWebsitesResponse']>} */
  const load = (page) => get('/websites', { search, status, page, limit: 100 });
  const none = search || status
    ? empty('No website matches', link('Show all websites', 'websites'))
    : empty('No website yet', may('write') && [link('Describe a site', 'websites/new'), ' once, and Trawl crawls it on a schedule.']);
  return [
    heading('Websites', { actions: may('write') && h('a', { class: 'button primary', href: href('websites/new') }, 'New website') }),
    filters(field('Search', input('search', { type: 'search', value: search, placeholder: 'Name, then Enter' })),
      field('Status', select('status', [['', 'Any'], 'active', 'paused'], status))),
    paged('websites', (page) => load(page).then(byNumber), ({ items }) => (items.length === 0 ? none
      : h('div', { class: 'health' }, may('write') ? choosable(items) : table(items, columns)))),
  ];
}

/** @param {Website} website @param {'active' | 'paused'} status */
export const setStatus = ({ id }, status) => send('PUT', `/websites/${id}`, { status });

/** @param {Website[]} websites */
function choosable(websites) {
  const ticks = new Map(websites.map((website) => [website, input('', { type: 'checkbox', 'aria-label': `Select ${website.name}` })]));
  const chosen = () => websites.filter((website) => ticks.get(website)?.checked);
  const all = input('', { type: 'checkbox', 'aria-label': 'Select all', onchange: () => ticks.forEach((tick) => { tick.checked = all.checked; }) });

  /** Goes on past a website that is refused, and names it. @param {string} done @param {(website: Website) => Promise<unknown>} act */
  const forChosen = (done, act) => async () => {
    let n = 0;
    for (const website of chosen()) await act(website).then(() => n++, (error) => notify(`${website.name}: ${messageOf(error)}`, 'bad'));
    if (n > 0) notify(`${plural(n, 'website')} ${done}.`);
    await reload();
  };
  const buttons = [
    button('Crawl now', forChosen('started', ({ id }) => send('POST', `/jobs/trigger/${id}`, {}))),
    button('Pause', forChosen('paused', (website) => setStatus(website, 'paused'))),
    button('Enable', forChosen('enabled', (website) => setStatus(website, 'active'))),
  ];
  const tally = muted();
  const update = () => {
    const n = chosen().length;
    for (const control of buttons) control.disabled = n === 0;
    all.checked = n === websites.length;
    fill(tally, n > 0 ? `${n} selected` : 'Tick websites to act on them');
  };
  update();
  return h('div', { class: 'stack', onchange: update }, h('div', { class: 'row' }, buttons, tally),
    table(websites, [[all, (website) => ticks.get(website)], ...columns]));
}

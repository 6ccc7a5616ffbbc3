import { get, getHealth, may } from '../lib/api.js';
import { barChart } from '../lib/chart.js';
import { h, patch } from '../lib/dom.js';
import { filters, select } from '../lib/form.js';
import { badge, count, money, shortURL, when } from '../lib/format.js';
import { card, facts, heading, link, muted, stats } from '../lib/layout.js';
import { poll } from '../lib/states.js';
import { quickCrawl } from './crawl.js';
import { jobTable } from './jobs.js';

/** @typedef {Schemas['GetOverviewResponse']} Overview */

/** @param {View} view */
export async function overviewPage({ query, signal }) {
  const board = h('div', { class: 'stack' });
  const refresh = async () => {
    /** @type {[Overview, Health, Schemas['SumCostsResponse'], Schemas['ListJobsResponse'], Schemas['ListJobsResponse']]} */
    const [overview, health, spend, running, latest] = await Promise.all([
      get('/overview', { window: query.window }), getHealth(), get('/costs', { since: `${new Date().toISOString().slice(0, 10)}T00:00:00Z` }),
      get('/jobs', { status: 'running', limit: 10 }), get('/jobs', { limit: 6 }),
    ]);
    const others = latest.items.filter((job) => !running.items.some(({ id }) => id === job.id));
    patch(board,
      figures(overview, health, spend),
      h('div', { class: 'columns' }, charts(overview.activity)),
      h('div', { class: 'columns lopsided' }, attention(overview.attention), services(health)),
      card('Running and recent jobs', latest.total > 0 ? jobTable([...running.items, ...others]) : muted('No job has run yet.')));
    return latest.total;
  };
  const isNew = await refresh() === 0;
  poll(signal, 3000, async () => void await refresh());
  const windows = select('window', [['10m', 'Last 10 minutes'], ['1h', 'Last hour'], ['24h', 'Last 24 hours']], query.window);
  windows.ariaLabel = 'Span of the charts';
  return [
    heading('Overview', { actions: filters(windows) }),
    isNew && may('write') && card('Crawl your first site',
      h('p', {}, 'Paste an address. Trawl follows its links politely, and turns each page into a row. For a site\'s products or listings, ',
      link('pick their columns on the page', 'websites/new'), '.'), quickCrawl()),
    board,
  ];
}

/** @param {Overview} overview @param {Health} health @param {Schemas['SumCostsResponse']} spend */
function figures(overview, health, spend) {
  return stats([
    ['Running jobs', link(count(overview.running_jobs), 'jobs', { status: 'running' })],
    ['Pages a second', overview.pages_per_second.toFixed(1)],
    ['Queued URLs', count(overview.queued_urls)],
    ['Browsers in use', count(health.workers?.active_browsers)],
    ['Spent today (UTC)', link(money(spend.total_usd), 'costs')],
    ['Health', badge(health.status)],
  ]);
}

/** @param {Overview['activity']} steps */
function charts(steps) {
  /** @param {(step: Overview['activity'][0]) => number} value */
  const bars = (value) => steps.map((step) => ({ label: new Date(step.start ?? 0).toLocaleTimeString(undefined, { timeStyle: 'short' }), values: [value(step)] }));
  const rate = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
  return [
    card('Pages a second', barChart('Pages a second', bars((step) => step.pages_per_second), [{ name: 'pages a second', tone: 'first' }], rate.format)),
    card('Failed URLs', barChart('Failed URLs', bars((step) => step.failed), [{ name: 'failed', tone: 'bad' }], count)),
  ];
}

/** @param {Overview['attention']} concerns */
function attention(concerns) {
  const items = concerns.map(({ kind, subject, message, job_id, website_id, updated_at }) => {
    const mend = kind === 'gate' ? 'Set its cookies' : ['drift', 'empty'].includes(kind) && 'Check its selectors';
    const place = job_id ? `jobs/${job_id}` : website_id && `websites/${website_id}`;
    return h('li', {}, badge(kind),
      h('div', {}, place ? link(shortURL(subject), place, { tab: ['failing', 'gate'].includes(kind) ? 'failures' : '' }) : shortURL(subject),
        h('div', { class: 'muted' }, message.charAt(0).toUpperCase(), message.slice(1), '. ', mend && website_id && link(mend, `websites/${website_id}`),
          kind === 'repair' && link('See the repair', `websites/${website_id}`, { tab: 'repair' }))),
      muted(when(updated_at)));
  });
  return card('Needs attention', items.length > 0
    ? h('ul', { class: 'concerns' }, items)
    : muted('Nothing. Drift, failing websites, stalled schedules, unsolved gates and spent budgets show here.'));
}

/** @param {Health} health */
function services({ services: all, warehouse, version }) {
  /** @param {string | undefined} state */
  const show = (state) => state && badge(state);
  return card('Services', facts([
    ['Database', show(all?.database)], ['Redis', show(all?.redis)], ['Queue', show(all?.pubsub)], ['Archive', show(all?.gcs)],
    ['Warehouse', show(warehouse?.status)], ['Version', version],
  ]));
}

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { field, filtered, input, select } from '../lib/form.js';
import { dateTime, midnight, outLink, shortURL, text, when } from '../lib/format.js';
import { facts, heading, link, muted } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { paged, table } from '../lib/table.js';

/** @param {View} view */
export async function errorsPage({ query: { website_id, type, tier, final, from, to } }) {
  /** @type {Schemas['ListWebsitesResponse'][]} */
  const lists = await Promise.all(['', 'deleted'].map((status) => get('/websites', { status, limit: 1000 })));
  const names = new Map(lists.flatMap(({ items }) => items.sort((a, b) => a.name.localeCompare(b.name)))
    .map(({ id, name, status }) => [id, status === 'deleted' ? `${name} (deleted)` : name]));
  /** @type {[string, string][]} */
  const unlisted = website_id && !names.has(website_id) ? [[website_id, website_id]] : [];
  // The year 0002 is on the way to 2027, and is not asked for.
  /** @param {string} name @param {string | undefined} value */
  const day = (name, value) => input(name, { type: 'date', value, min: '2000-01-01', max: '9999-12-30' });
  return [heading('Errors'), filtered((values) => list(values, names),
    field('Website', select('website_id', [['', 'Any'], ...names, ...unlisted], website_id)),
    field('Type', input('type', { type: 'search', value: type, placeholder: '403, then Enter' })),
    field('Tier', select('tier', [['', 'Any'], 'http', 'browser', 'provider'], tier)),
    field('Attempts', select('final', [['', 'All'], ['true', 'The last'], ['false', 'Tried again']], final)),
    h('span', { class: 'row span' }, field('From', day('from', from)), field('To', day('to', to))))];
}

/** @param {import('../lib/form.js').Values} values @param {Map<string, string>} names of websites, by id */
function list(values, names) {
  const { from, to, ...filter } = values, clear = link('Clear the filters', 'errors');
  if (from && to && from > to) return empty('From is later than To', clear);
  /** @type {(cursor?: string) => Promise<Schemas['ListErrorsResponse']>} */
  const load = (cursor) => get('/errors', { ...filter, since: midnight(from, 0), until: midnight(to, 1), cursor, limit: 50 });
  const none = Object.values(values).some(Boolean)
    ? empty('No error matches', clear)
    : empty('No error so far', 'Each failed attempt at a URL or a search is listed here.');
  /** @param {Schemas['LoggedError']} error */
  const website = ({ website_id, website_name }) => website_id && link(names.get(website_id) ?? website_name, 'errors', { ...values, website_id });
  /** @param {Schemas['LoggedError']} error */
  const kind = ({ type }) => link(h('code', {}, type), 'errors', { ...values, type });
  return paged('errors', load, ({ items }) => (items.length === 0 ? none : table(items, [
    ['When', (error) => when(error.created_at), 'minor'],
    ['Type', kind, 'minor'],
    ['Error', (error) => [h('div', { class: 'row phone' }, kind(error), muted(when(error.created_at)), website(error)), details(error)], 'wrap'],
    ['Website', website, 'minor'],
    ['Tier', (error) => muted(error.tier), 'minor'],
  ])));
}

/** @param {Schemas['LoggedError']} error */
function details({ url, message, attempt, final, tier, http_status, headers, stack, job_id, created_at }) {
  return h('details', {}, h('summary', {}, url && shortURL(url), ' ', muted(message)), facts([
    ['URL', url && outLink(url)], ['Time', created_at && dateTime(created_at)], ['Job', job_id && link(job_id, `jobs/${job_id}`, { tab: 'failures' })],
    ['Attempt', tier && `${attempt}, ${final ? 'the last' : 'then tried again'}`], ['Tier', tier], ['Status', http_status || ''],
    ...Object.entries(headers ?? {}).map(([name, value]) => /** @type {[string, Child]} */ ([name, text(value)])), ['Stack', stack && h('pre', {}, stack)],
  ]));
}

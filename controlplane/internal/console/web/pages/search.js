// Searches all that has been crawled.

import { get } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { button, field, filtered, input, select } from '../lib/form.js';
import { count, midnight, plural, shortURL, when } from '../lib/format.js';
import { heading, link, muted } from '../lib/layout.js';
import { go, href, reload } from '../lib/router.js';
import { empty } from '../lib/states.js';
import { paged } from '../lib/table.js';

/** Returns the box that every page has. */
export function searchBox() {
  const box = input('everywhere', { type: 'search', placeholder: 'Search', 'aria-label': 'Search everything', required: true });
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    go(href('search', { q: box.value }));
    box.value = '';
  };
  return h('form', { role: 'search', onsubmit }, box);
}

/** @param {View} view */
export async function searchPage({ query: { q = '', website, host, lang, from, to } }) {
  /** @type {Schemas['ListWebsitesResponse']} */
  const websites = await get('/websites', { limit: 1000 });
  const names = new Map(websites.items.map(({ id, name }) => [id, name]));
  const choices = [...names].sort((a, b) => a[1].localeCompare(b[1]));
  if (website && !names.has(website)) choices.push([website, website]);
  const words = field('Words', input('q', { type: 'search', value: q, autofocus: true, maxlength: 1000 }));
  words.classList.add('grow');
  return [
    heading('Search'),
    filtered((values) => search(values, names), words, field('Website', select('website', [['', 'Any'], ...choices], website)),
      field('Host', input('host', { value: host, size: 14 })), field('Language', input('lang', { value: lang, size: 4, placeholder: 'de' })),
      field('Crawled from', input('from', { type: 'date', value: from })), field('Crawled to', input('to', { type: 'date', value: to })),
      ['page', 'cursor'].map((name) => input(name, { type: 'hidden' }))), // another search starts at its first page
  ];
}

/** @param {import('../lib/form.js').Values} values @param {Map<string, string>} names of websites, by id */
function search({ q = '', website, host, lang, from, to }, names) {
  if (!q.trim()) return empty('Search titles, fields, text and documents', 'Put a phrase in "quotes", leave a word out with -minus, or give a choice with or.');
  const narrowing = { website, host, lang, since: midnight(from, 0), until: midnight(to, 1) };
  /** @type {(cursor?: string) => Promise<Schemas['SearchResponse']>} */
  const load = (cursor) => get('/search', { q, ...narrowing, cursor, limit: 20 });
  const none = Object.values(narrowing).some(Boolean) ? link('Search everything', 'search', { q }) : 'Try fewer words, or others.';
  return paged(null, load, (reply) => results(reply, names, none));
}

/** @param {Schemas['SearchResponse']} reply @param {Map<string, string>} websites @param {Child} none */
function results({ items, total, capped, behind }, websites, none) {
  return h('div', { class: 'stack' },
    behind > 0 && h('div', { class: 'note warn' },
      h('span', {}, `Trawl is still indexing ${plural(behind, 'record')}, so some results may be missing.`),
      button('Search again', () => reload({ page: '', cursor: '' }))),
    items.length === 0 ? empty(behind > 0 ? 'Nothing matches so far' : 'Nothing matches', none) : h('div', {},
      muted(capped ? `More than ${count(total)} results. Add a word or narrow the search to rank them all.` : plural(total, 'result')),
      h('ol', { class: 'hits' }, items.map((hit) => result(hit, websites.get(hit.website_id ?? ''))))));
}

/** @param {Schemas['SearchHit']} hit @param {string | undefined} website */
function result(hit, website) {
  const inTitle = hit.matched_in === 'title' && hit.snippet === hit.title, source = hit.field ?? (hit.document && (hit.document.name || hit.document.url));
  return h('li', {},
    h('h2', {}, link(inTitle ? snippet(hit) : hit.title || shortURL(hit.url), `records/${hit.id}`)),
    h('small', {}, website && [website, ' · '], shortURL(hit.url), ' · ', when(hit.crawled_at)),
    !inTitle && h('p', {}, source && muted(source, ': '), snippet(hit)));
}

/** Marks the matches, which count code points and not a string's units. @param {Schemas['SearchHit']} hit */
function snippet({ snippet: passage, matches }) {
  const points = [...passage];
  /** @param {number} start @param {number} [end] */
  const cut = (start, end) => points.slice(start, end).join('');
  return [matches.map(({ start, end }, i) => [cut(matches[i - 1]?.end ?? 0, start), h('mark', {}, cut(start, end))]), cut(matches.at(-1)?.end ?? 0)];
}

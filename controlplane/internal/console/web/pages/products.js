import { download, get, withQuery } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ask, button, field, filters, input, select } from '../lib/form.js';
import { badge, count, outLink, shortURL, text, when } from '../lib/format.js';
import { members } from '../lib/json.js';
import { card, heading, link, muted } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { paged, table } from '../lib/table.js';
import { rowFormats } from './export.js';

/** @typedef {Schemas['CatalogProduct']} Product */

/** @param {View} view */
export function productsPage({ query: { search, status, discovery_source } }) {
  const filter = { search, status, discovery_source };
  /** @type {(cursor?: string) => Promise<Schemas['ListProductsResponse']>} */
  const load = (cursor) => get('/products', { ...filter, cursor, limit: 50 });
  const none = Object.values(filter).some(Boolean)
    ? empty('No product matches', link('Show all products', 'products'))
    : empty('The catalog is empty', 'Give ', link('a website', 'websites'), ' a ', h('code', {}, 'discovery'), ' section, and what it finds is gathered here.');
  return [
    heading('Products', { actions: button('Export', () => askForExport(filter)) }),
    filters(field('Search', input('search', { type: 'search', value: search, placeholder: 'Name, then Enter' })),
      field('Status', select('status', [['', 'Any'], 'skeleton', 'enriched'], status)),
      field('Found by', select('discovery_source', [['', 'Any'], 'competition', 'hub', 'search', 'crawl'], discovery_source))),
    paged('products', load, ({ items }) => (items.length === 0 ? none : table(items, [
      ['Product', ({ id, name }) => link(name, `products/${id}`), 'wide'], ['Status', (product) => badge(product.status)],
      ['Type', (product) => muted(product.product_type), 'minor'], ['Found by', (product) => muted(product.discovery_source), 'minor'],
      ['Awards', ({ awards }) => count(awards.length), 'number minor'], ['Offers', ({ offers }) => count(offers.length), 'number minor'],
      ['Updated', ({ updated_at }) => when(updated_at), 'minor'],
    ]))),
  ];
}

/** @param {View} view */
export async function productPage({ id }) {
  /** @type {Product} */
  const { name, status, product_type, attributes, provenance, awards, offers, sources, candidates } = await get(`/products/${id}`);
  /** @template Row @param {string} title @param {Row[]} rows @param {import('../lib/table.js').Column<Row>[]} columns */
  const section = (title, rows, columns) => rows.length > 0 && card(title, table(rows, columns));
  /** @param {{url: string}} row */
  const source = ({ url }) => outLink(url, shortURL(url));
  /** @type {import('../lib/table.js').Column<Schemas['ProductSource']>[]} */
  const pages = [
    ['Page', source, 'wrap'], ['Name there', (page) => (page.page_id ? link(page.name, `records/${page.page_id}`) : page.name), 'wrap'],
    ['Seen', (page) => when(page.seen_at), 'minor'],
  ];
  return [
    heading(name, { above: link('Products', 'products'), below: [badge(status), muted(product_type)] }),
    h('div', { class: 'stack' },
      section('Attributes', Object.entries(members(attributes)), [
        ['Attribute', ([key]) => key], ['Value', ([, value]) => text(value), 'wrap'],
        ['According to', ([key]) => [members(provenance)[key] ?? []].flat().map((url) => h('div', {}, source({ url: text(url) }))), 'minor'],
      ]),
      section('Awards', awards, [
        ['Award', (won) => won.award], ['Competition', (won) => outLink(won.url, won.competition), 'wrap'],
        ['Year', (won) => won.year], ['Category', (won) => won.category, 'minor'],
      ]),
      section('Offers', offers, [
        ['Price', (offer) => `${text(offer.price)} ${text(offer.currency)}`], ['Availability', (offer) => inWords(text(offer.availability))],
        ['Shop', source, 'wrap'], ['Seen', (offer) => when(offer.seen_at), 'minor'],
      ]),
      section('Sources', sources, pages),
      section('Pages that may be of this product', candidates, [...pages, ['Doubt', (page) => page.doubt, 'wrap']])),
  ];
}

/** Spells out a schema.org term such as InStock, and leaves other text alone. @param {string} term */
function inWords(term) {
  return /^([A-Z][a-z]+)+$/.test(term) ? term.replace(/\B[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`) : term;
}

/** @param {import('../lib/api.js').Query} filter */
function askForExport(filter) {
  ask('Export', 'Download', ({ format }) => download(withQuery('/products/export', { ...filter, format })), field('Format', select('format', rowFormats)));
}

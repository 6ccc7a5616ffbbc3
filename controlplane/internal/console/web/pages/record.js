import { download, get, getImage } from '../lib/api.js';
import { difference } from '../lib/diff.js';
import { fill, h } from '../lib/dom.js';
import { button, field, select } from '../lib/form.js';
import { badge, bytes, count, dateTime, outLink, shortURL, text } from '../lib/format.js';
import { members } from '../lib/json.js';
import { card, facts, heading, link, muted, tabs } from '../lib/layout.js';
import { empty, later } from '../lib/states.js';
import { table } from '../lib/table.js';

/** @param {View} view */
export async function recordPage(view) {
  /** @type {Page} */
  const page = await get(`/pages/${view.id}`);
  return [
    heading(page.title || shortURL(page.url), {
      above: [link('Jobs', 'jobs'), ' / ', link(page.website_name ?? 'Its job', `jobs/${page.job_id}`)],
      below: [page.change && badge(page.change), outLink(page.url)],
      actions: page.storage_uri && button('Download the raw page', () => download(`/pages/${page.id}/raw`)),
    }),
    tabs(`records/${page.id}`, view, { record: ['Record', () => content(page, view.signal)], versions: ['Versions', () => later(() => versions(page))] }),
  ];
}

/** @param {Page} page @param {AbortSignal} signal */
function content(page, signal) {
  const { screenshot, documents } = page, fields = Object.entries(members(page.metadata));
  return h('div', { class: 'columns lopsided' },
    h('div', { class: 'stack' },
      fields.length > 0 && card('Fields', facts(fields.map(([name, value]) => [name, text(value) || muted('empty')]))),
      card('Main text', page.extracted_content ? h('div', { class: 'prose' }, page.extracted_content) : muted('The page has no main text.')),
      documents.length > 0 && card('Documents', documentTable(documents))),
    h('div', { class: 'stack' },
      card('About the page', about(page)),
      screenshot?.id && card('Screenshot', later(() => image(`/documents/${screenshot.id}`, signal)))));
}

/** @param {Page} page */
function about(page) {
  const { product } = page;
  return facts([
    ['Crawled', page.crawled_at && dateTime(page.crawled_at)], ['Response', `${page.http_status} ${page.content_type}`],
    ['Redirected to', page.final_url !== page.url && outLink(page.final_url)], ['Found on', page.parent_url && outLink(page.parent_url)],
    ['Class', page.class_label], ['Topics', text(page.topics)], ['Description', page.description], ['Author', page.author],
    ['Published', page.published_at], ['Language', page.lang], ['Words', page.word_count != null && count(page.word_count)],
    ['Product', product && [product.name, product.price, product.currency].map(text).join(' ')],
    ['Duplicate of', page.duplicate_of && link('Another record', `records/${page.duplicate_of}`)],
  ]);
}

/** @param {Page['documents']} documents */
function documentTable(documents) {
  return table(documents, [
    ['File', ({ url, name }) => outLink(url, name || url), 'wide'],
    ['Size', ({ size_bytes }) => size_bytes ? bytes(size_bytes) : '', 'number'],
    ['Text', ({ id, text_reason, text_error }) => (text_reason && text_reason !== 'record_full' ? muted(text_error ?? text_reason) : button('Download', () => download(`/documents/${id}?text=true`))), 'wrap'],
    ['Copy', ({ id, reason, error }) => (id && !reason ? button('Download', () => download(`/documents/${id}`)) : muted(error ?? reason)), 'wrap'],
  ]);
}

/** @param {string} path @param {AbortSignal} signal */
async function image(path, signal) {
  const src = URL.createObjectURL(await getImage(path));
  signal.addEventListener('abort', () => URL.revokeObjectURL(src));
  return h('a', { href: src, target: '_blank' }, h('img', { src, class: 'screenshot', alt: 'The page as the browser drew it' }));
}

/** Compares any two of a record's last 100 versions, starting with the last two. @param {Page} page */
async function versions(page) {
  /** @type {Schemas['ListPageVersionsResponse']} */
  const { items } = await get(`/pages/${page.id}/versions`, { limit: 100 });
  if (items.length < 2) return empty('This record has one version', 'When a later crawl finds it changed, the difference shows here.');
  /** @type {[string, string][]} */
  const choices = items.map(({ crawled_at }, i) => [String(i), dateTime(crawled_at ?? '')]);
  const from = select('from', choices, '1'), to = select('to', choices, '0'), shown = h('div', { class: 'stack' });
  const compare = () => {
    const before = items[from.selectedIndex], after = items[to.selectedIndex];
    fill(shown,
      card('Fields', difference(fieldLines(before), fieldLines(after))),
      card('Main text', difference(before?.extracted_content ?? '', after?.extracted_content ?? '')),
      ...replacedFiles(before, after));
  };
  compare();
  return [h('div', { class: 'row filters', onchange: compare }, field('From', from), field('To', to)), shown];
}

/** Shows how the text of each replaced file differs, unless that is the main text. @param {Page | undefined} before @param {Page | undefined} after */
function replacedFiles(before, after) {
  const earlier = before?.documents ?? [];
  return (after?.documents ?? []).flatMap((now) => {
    if (now.text == null || now.text === after?.extracted_content || earlier.some(({ sha256 }) => sha256 === now.sha256)) return [];
    const old = earlier.find(({ url }) => url === now.url) ?? earlier.find(({ name }) => name === now.name);
    return old?.text == null ? [] : [card(now.name || now.url, difference(old.text, now.text))];
  });
}

/** @param {Page | undefined} page */
function fieldLines(page) {
  return Object.entries({ title: page?.title, ...members(page?.metadata) }).map(([name, value]) => `${name}: ${text(value)}`).join('\n');
}

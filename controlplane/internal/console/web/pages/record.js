import { download, get, getImage } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { button, field, input } from '../lib/form.js';
import { badge, bytes, count, dateTime, outLink, shortURL, text } from '../lib/format.js';
import { members } from '../lib/json.js';
import { card, facts, heading, link, muted, tabs } from '../lib/layout.js';
import { rendered } from '../lib/markdown.js';
import { empty, later, notify } from '../lib/states.js';
import { versions } from './record-versions.js';

const textAtOnce = 100_000;

/** @param {View} view */
export async function recordPage(view) {
  /** @type {Page} */
  const page = await get(`/pages/${view.id}`);
  return [
    heading(page.title || shortURL(page.url), {
      above: [link('Jobs', 'jobs'), ' / ', link(page.website_name ?? 'Its job', `jobs/${page.job_id}`)],
      below: [page.gone_at ? badge('gone') : page.change && badge(page.change), outLink(page.url)],
      actions: page.storage_uri && button('Download the raw page', () => download(`/pages/${page.id}/raw`)),
    }),
    page.gone_at && h('div', { class: 'note warn' }, `A crawl found this gone on ${dateTime(page.gone_at)}. This is how it was last seen before then.`),
    tabs(`records/${page.id}`, view, {
      record: ['Record', () => content(page, view.signal)],
      markdown: ['Markdown', () => markdown(page)],
      versions: ['Versions', () => later(() => versions(page))],
    }),
  ];
}

/** @param {Page} page @param {AbortSignal} signal */
function content(page, signal) {
  const { screenshot, documents } = page, fields = Object.entries(members(page.metadata));
  return h('div', { class: 'columns lopsided' },
    h('div', { class: 'stack' },
      fields.length > 0 && card('Fields', facts(fields.map(([name, value]) => [name, text(value) || muted('empty')]))),
      card('Main text', page.extracted_content ? prose(page.extracted_content) : muted('The page has no main text.')),
      documents.length > 0 && card('Documents', documents.map((file) => documentPart(file, documents.length === 1 && file.text !== page.extracted_content)))),
    h('div', { class: 'stack' },
      card('About the page', about(page)),
      screenshot?.id && card('Screenshot', later(() => image(`/documents/${screenshot.id}`, signal)))));
}

/** Shows a text that is too long to draw at once only as its source. @param {Page} page */
function markdown({ markdown: source }) {
  if (!source) return empty('This record has no Markdown', 'A crawl makes it of each page and document if its config has ', h('code', {}, 'markdown: true'), '.');
  const copy = () => navigator.clipboard.writeText(source).then(() => notify('Copied.'));
  const drawable = source.length <= textAtOnce, body = h('div'), plain = input('source', { type: 'checkbox', onchange: draw });
  function draw() {
    fill(body, drawable && !plain.checked ? h('div', { class: 'markdown' }, rendered(source ?? '')) : prose(source ?? '', 'pre'));
  }
  draw();
  return card(h('span', { class: 'row' }, 'Markdown', isSecureContext && button('Copy', copy), drawable && field('Source', plain)), body);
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

/** Shows a file's text, or why it has none. @param {Page['documents'][number]} file @param {boolean} open */
function documentPart({ id, url, name, size_bytes, reason, error, text: words, text_reason, text_error }, open) {
  const stored = id && !reason;
  return h('div', { class: 'document' },
    h('div', { class: 'row' },
      h('span', {}, outLink(url, name || url), size_bytes > 0 && muted(' ', bytes(size_bytes))),
      stored && button('Download', () => download(`/documents/${id}`)),
      stored && (!text_reason || text_reason === 'record_full') && button('Download the text', () => download(`/documents/${id}?text=true`))),
    words == null
      ? muted(stored ? `No text is shown: ${text_reason === 'record_full' ? 'the record holds too much of it' : text_error ?? text_reason}` : `Not stored: ${error ?? reason}`)
      : h('details', { open }, h('summary', {}, 'Text'), prose(words)));
}

/** Shows a long text a part at a time, since laying out megabytes would hold up the page. @param {string} all @param {'div' | 'pre'} [tag] */
function prose(all, tag = 'div') {
  const body = h(tag, { class: 'prose', tabindex: 0 });
  let shown = 0;
  const show = () => {
    body.append(all.slice(shown, (shown += textAtOnce)));
    more.hidden = shown >= all.length;
  };
  const more = button('Show more', show);
  show();
  return [body, more];
}

/** @param {string} path @param {AbortSignal} signal */
async function image(path, signal) {
  const src = URL.createObjectURL(await getImage(path));
  signal.addEventListener('abort', () => URL.revokeObjectURL(src));
  return h('a', { href: src, target: '_blank' }, h('img', { src, class: 'screenshot', alt: 'The page as the browser drew it' }));
}

import { get, send, withQuery } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { field, form, input, select, submit } from '../lib/form.js';
import { heading, link, tabs } from '../lib/layout.js';
import { go, href } from '../lib/router.js';
import { empty, later } from '../lib/states.js';

/** @type {[string, string][]} */
export const methods = [['http', 'HTTP'], ['browser', 'Browser'], ['auto', 'HTTP, then a browser if needed']];

/** Opens the job that a call makes. @param {Promise<Job>} call */
export const openJob = async (call) => go(href(`jobs/${(await call).id}`));

/** @param {View} view */
export function newCrawlPage(view) {
  return [heading('New crawl'), h('div', { class: 'narrow' }, tabs('new', view, {
    url: ['A URL', () => form(spider, field('Address', addressBox(), 'Trawl starts here, and follows links on the same site.'), options([
      field('Most pages', input('max_pages', { type: 'number', min: 1, placeholder: '100,000' })),
    ]), field('Stay under this folder', input('subtree', { type: 'checkbox' })), submit('Start crawl'))],
    file: ['A file of URLs', () => form(upload,
      field('File', input('file', { type: 'file', required: true }), 'Text, CSV, NDJSON, or an XLSX or ODS workbook. Trawl fetches exactly these URLs, and follows no link.'),
      options([field('Column of a CSV file or workbook', input('column', { placeholder: 'url' }))]), submit('Start crawl'))],
    website: ['A website', () => later(websiteForm)],
  }))];
}

/** Is the form of one box that greets a new user. */
export const quickCrawl = () => form(spider, h('div', { class: 'row lead' }, addressBox(), submit('Start crawl')));

const addressBox = () => input('url', { inputmode: 'url', required: true, autofocus: true, placeholder: 'https://example.com', 'aria-label': 'Address' });

/** @param {Child} own */
function options(own) {
  return [
    h('div', { class: 'fields' }, own, field('Fetch with', select('method', methods))),
    field('Archive linked documents', input('documents', { type: 'checkbox' })),
    field('Keep each page as Markdown too', input('markdown', { type: 'checkbox' })),
  ];
}

/** @param {import('../lib/form.js').Values} values */
function spider({ url = '', max_pages, method, subtree, documents, markdown }) {
  const seed = url.includes('://') ? url.trim() : `https://${url.trim()}`;
  return openJob(send('POST', '/jobs', {
    seed_urls: [seed], max_pages: max_pages ? Number(max_pages) : undefined, method, subtree: !!subtree, documents: !!documents, markdown: !!markdown,
  }));
}

/** @param {import('../lib/form.js').Values} values @param {FormData} data */
function upload({ column, method, documents, markdown }, data) {
  const body = new FormData();
  body.set('file', data.get('file') ?? '');
  return openJob(send('POST', withQuery('/crawl/upload', { column, method, documents: !!documents, markdown: !!markdown }), body));
}

async function websiteForm() {
  /** @type {Schemas['ListWebsitesResponse']} */
  const { items } = await get('/websites', { status: 'active', limit: 1000 });
  if (items.length === 0) return empty('No website is active', link('Describe a website', 'websites/new'), ' once, then run it from here or on a schedule.');
  items.sort((a, b) => a.name.localeCompare(b.name));
  return form(({ website, force }) => openJob(send('POST', `/jobs/trigger/${website}`, { force: !!force })),
    field('Website', select('website', items.map(({ id, name }) => [id, name]))),
    field('Fetch every page again, even if it is recent', input('force', { type: 'checkbox' })),
    submit('Start crawl'));
}

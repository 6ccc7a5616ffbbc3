// A new website starts from a URL, whose config is learned and then changed by pointing. It can also be written by hand.

import { send, validateConfig } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { button, field, form, input, select, submit } from '../lib/form.js';
import { members, parseJSON } from '../lib/json.js';
import { card, heading, link } from '../lib/layout.js';
import { go, guardUnsaved, href } from '../lib/router.js';
import { messageOf, notify } from '../lib/states.js';
import { picker } from './picker.js';
import { websiteForm } from './website-form.js';

/** @typedef {import('./website-form.js').Draft} Draft */
/** @typedef {import('./picker-session.js').Sheet} Sheet */

/** @param {View} view */
export function newWebsitePage(view) {
  const stage = h('div');
  if (view.query.by === 'hand') fill(stage, websiteForm(undefined, create));
  else fill(stage, urlForm(view.query.url, (sheet) => fill(stage, pointing(sheet, view.signal, stage))));
  return [heading('New website', { above: link('Websites', 'websites') }), stage];
}

/** @param {Draft} draft */
async function create(draft) {
  /** @type {Website} */
  const { id } = await send('POST', '/websites', draft);
  notify('Website created.');
  await go(href(`websites/${id}`));
}

/**
 * @param {string | undefined} given is only filled in, since another site's link must not make Trawl fetch
 * @param {(sheet: Sheet) => void} learned
 */
function urlForm(given, learned) {
  const status = h('span', { class: 'muted', role: 'status' });
  /** @param {import('../lib/form.js').Values} values */
  const learn = async ({ url = '', method }) => {
    status.textContent = 'Reading the page, its next page and a few of its items…';
    learned(await send('POST', '/point', { url: url.trim(), method }).finally(() => fill(status)));
  };
  return h('div', { class: 'narrow' },
    card('Start from a page', form(learn,
      field('URL', input('url', { value: given, required: true, autofocus: true, inputmode: 'url', placeholder: 'https://example.com/products' }),
        'A list, one item’s page, a JSON API or a feed. Trawl finds its rows, and you change them by pointing.'),
      field('Fetch with', select('method', [['auto', 'A browser, only if it is needed'], ['http', 'Plain HTTP'], ['browser', 'A browser']])),
      h('div', { class: 'row' }, submit('Find the rows'), status))),
    h('p', { class: 'muted' }, 'To crawl a whole site, to sign in, or to paste a config, ', link('write it by hand', 'websites/new', { by: 'hand' }), '.'));
}

/** @param {Sheet} first @param {AbortSignal} signal @param {HTMLElement} stage */
function pointing(first, signal, stage) {
  // Once it is typed in, an input no longer follows its default.
  const name = input('name', { required: true, value: first.name });
  const picked = picker(first, signal, (sheet) => { name.defaultValue = sheet.name || name.defaultValue; });
  let created = false;

  /** @returns {Promise<Draft>} */
  const draft = async () => {
    const config_text = await picked.text(), { config } = await validateConfig(config_text), { base_url } = members(config && parseJSON(config));
    return { name: name.value, base_url: typeof base_url === 'string' ? base_url : first.base_url, config_text };
  };
  const createAndCrawl = async () => {
    /** @type {Website} */
    const { id } = await send('POST', '/websites', await draft());
    created = true;
    /** @type {Job | void} */
    const job = await send('POST', `/jobs/trigger/${id}`, {}).catch((error) => void notify(`The website was created, but not crawled. ${messageOf(error)}`, 'bad'));
    await go(href(job ? `jobs/${job.id}` : `websites/${id}`));
  };
  const finish = form(createAndCrawl, h('div', { class: 'row' }, field('Name', name), submit('Create and crawl'),
    button('More settings', async () => fill(stage, websiteForm(undefined, create, await draft())))));
  finish.className = 'finish';
  guardUnsaved(finish, () => !created);
  queueMicrotask(() => picked.element.querySelector('button')?.focus());
  return [picked.element, finish];
}

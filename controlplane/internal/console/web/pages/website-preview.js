import { send } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { badge, outLink, plural, shortURL, text } from '../lib/format.js';
import { facts, muted } from '../lib/layout.js';
import { empty, later } from '../lib/states.js';

/** Shows each field's value on a few live pages. It fetches only when asked. @param {() => Promise<object>} config */
export function previewPane(config) {
  const element = h('div', { class: 'preview', role: 'region', 'aria-label': 'Preview', tabindex: 0 },
    empty('See the values before you save', 'Press Preview, or Ctrl+Enter in the editor. Trawl fetches a few pages, and stores nothing.'));
  const load = async () => {
    /** @type {Schemas['PreviewResponse']} */
    const { pages, failures, warnings } = await send('POST', '/preview', { config: await config() });
    return h('div', { class: 'stack' },
      failures.map(({ url, reason, detail }) => h('div', { class: 'note bad' }, `${url}: ${detail || reason}`)),
      warnings.map((warning) => h('div', { class: 'note warn' }, warning)),
      pages.map(page));
  };
  return { element, run: () => fill(element, later(load)) };
}

/** @param {Schemas['PreviewPage']} shown */
function page({ step, url, item_count, items, next_url }) {
  return h('section', {},
    h('h3', { class: 'row' }, step, outLink(url, shortURL(url)), item_count === 0 ? badge('failed', 'no item') : muted(plural(item_count, 'item'))),
    items.map(({ fields }) => facts(fields.map(({ name, matched, value, unconverted }) =>
      [name, matched ? text(value).slice(0, 300) || muted('empty') : badge('failed', unconverted ? 'no value' : 'no match')]))),
    next_url && h('small', {}, `Next page: ${next_url}`));
}

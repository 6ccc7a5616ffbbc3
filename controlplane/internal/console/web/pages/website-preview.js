import { send } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { button } from '../lib/form.js';
import { badge, outLink, plural, shortURL, text } from '../lib/format.js';
import { facts, muted } from '../lib/layout.js';
import { empty, later } from '../lib/states.js';
import { reworded } from './website-faults.js';

/**
 * Shows each field's value on a few live pages. It fetches only when asked.
 * @param {() => Promise<object>} config
 * @param {() => string} state all that the config is made from
 */
export function previewPane(config, state) {
  const stale = h('div', { role: 'status' });
  /** @type {string | undefined} */
  let previewed;
  const pane = h('div', { class: 'preview', role: 'region', 'aria-label': 'Preview', tabindex: 0 },
    empty('See the values before you save', 'Press Preview, or Ctrl+Enter in the editor. Trawl fetches a few pages, and stores nothing.'));
  const load = async () => {
    previewed = state();
    compare();
    /** @type {Schemas['PreviewResponse']} */
    const { pages, failures, warnings } = await send('POST', '/preview', { config: await config() }).catch(reworded);
    return h('div', { class: 'stack' },
      failures.map(({ url, reason, detail }) => h('div', { class: 'note bad' }, `${url}: ${detail || reason}`)),
      warnings.map((warning) => h('div', { class: 'note warn' }, warning)),
      pages.map(page));
  };
  const run = () => fill(pane, later(load));

  /** Marks the preview if it is not of the config as it now stands. */
  function compare() {
    const differs = previewed !== undefined && previewed !== state();
    if (differs === pane.classList.contains('stale')) return;
    pane.classList.toggle('stale', differs);
    fill(stale, differs && h('div', { class: 'note warn' }, 'This preview is from before your last edit.', button('Preview again', run)));
  }
  return { element: h('div', {}, stale, pane), run, compare };
}

/** @param {Schemas['PreviewPage']} shown */
function page({ step, url, item_count, items, next_url }) {
  return h('section', {},
    h('h3', { class: 'row' }, step, outLink(url, shortURL(url)), item_count === 0 ? badge('failed', 'no item') : muted(plural(item_count, 'item'))),
    items.map(({ fields }) => facts(fields.map(({ name, matched, value, unconverted }) =>
      [name, matched ? text(value).slice(0, 300) || muted('empty') : badge('failed', unconverted ? 'no value' : 'no match')]))),
    next_url && h('small', {}, `Next page: ${next_url}`));
}

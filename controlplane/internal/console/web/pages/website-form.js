// The form of a website. The editor's text is the one copy of the config: the sections' fields read and write it.

import { ApiError, validateConfig } from '../lib/api.js';
import { debounce, fill, h } from '../lib/dom.js';
import { button, field, form, input, select, submit } from '../lib/form.js';
import { dateTime } from '../lib/format.js';
import { members, parseJSON, pretty, setAt } from '../lib/json.js';
import { card, muted } from '../lib/layout.js';
import { guardUnsaved } from '../lib/router.js';
import { failure } from '../lib/states.js';
import { configEditor } from './website-editor.js';
import { previewPane } from './website-preview.js';
import { configSections } from './website-sections.js';

/** @typedef {{name: string, base_url: string, config_text: string}} Draft */

/** @type {Record<string, (url: string) => object>} */
const starters = {
  list: (url) => ({
    steps: [
      { name: 'list', type: 'crawl', method: 'http', config: { url, extraction: { item_selector: 'article', fields: { url: { selector: 'a', attribute: 'href' } } } } },
      { name: 'detail', type: 'scrape', method: 'http', input_from: 'list.detail_urls', selectors: { title: 'h1' } },
    ],
  }),
  spider: (url) => ({ spider: { seed_urls: [url], max_pages: 1000 } }),
};

/** Leaves YAML to the server. @param {string} text @returns {Promise<any>} undefined if the text cannot be read */
async function readConfig(text) {
  try {
    return parseJSON(text);
  } catch {
    const { config } = await validateConfig(text || '{}');
    return config && parseJSON(config);
  }
}

/** @param {Website | undefined} website @param {(draft: Draft) => Promise<void>} save */
export function websiteForm(website, save) {
  const name = input('name', { required: true, value: website?.name, autofocus: !website });
  const base = input('base_url', { type: 'url', required: true, value: website?.base_url, placeholder: 'https://example.com' });
  const kind = select('kind', [['list', 'A list and its detail pages'], ['spider', 'Every page of the site']]);
  const address = () => (base.value || base.placeholder).replace(/\/$/, '');
  const starter = () => pretty(starters[kind.value]?.(address()));
  const runs = h('div', { class: 'runs' }), trouble = h('div');

  const editor = configEditor(website ? website.config_text : starter(), debounce(() => check().catch((error) => fill(trouble, failure(error)))));
  // Reading YAML takes a call, so the fields' changes are made in turn.
  let changing = Promise.resolve();
  const sections = configSections(runs, (path, value) => (changing = changing.catch(() => {}).then(() => change(path, value))));

  /** Rewrites the text with one value changed. @param {string} path @param {unknown} value @returns {Promise<void>} */
  async function change(path, value) {
    const text = editor.text(), config = await readConfig(text);
    if (!(config instanceof Object)) return;
    setAt(config, path, value);
    // The server edits YAML in place, which keeps its comments.
    const changed = /^\s*(\{|$)/.test(text) ? pretty(config) : (await validateConfig(pretty(config), text)).config_text;
    if (text !== editor.text()) return change(path, value);
    editor.write(changed || text);
  }

  /** Shows what the server makes of the text, and returns the config if it has no fault. */
  async function check() {
    await changing.catch(() => {}); // its field shows the failure
    const text = editor.text();
    const { faults = [], warnings = [], next_runs = [], config: read } = await validateConfig(text.trim() ? text : '{}');
    const checked = read ? parseJSON(read) : undefined;
    if (text === editor.text()) {
      fill(trouble);
      adopt(members(checked));
      editor.mark(faults, warnings);
      sections.show(checked, faults);
      fill(runs, next_runs.length > 0
        ? [h('strong', {}, 'Next runs'), h('ol', {}, next_runs.map((run) => h('li', {}, dateTime(run))))]
        : muted(faults.length > 0 ? 'The next runs show once the config has no fault.' : 'No run is planned. It runs when you start it.'));
    }
    return faults.length === 0 ? checked : undefined;
  }

  /** Takes the name and the address of a pasted config, where the user has given none. @param {Record<string, unknown>} config */
  function adopt(config) {
    if (!name.value && name !== document.activeElement && typeof config.name === 'string') name.value = config.name;
    if (base.value || base === document.activeElement || typeof config.base_url !== 'string') return;
    base.value = config.base_url;
    followed = address();
  }

  async function validConfig() {
    const valid = await check();
    if (!valid) throw new ApiError(400, 'The config has faults. They are marked in the workflow editor.');
    return valid;
  }

  // The config's own addresses follow the base URL, or the site that is shown would not be the one that is crawled.
  let followed = address();
  base.addEventListener('change', () => {
    if (!base.validity.valid) return;
    const [head = '', ...tails] = editor.text().split(followed);
    editor.write(head + tails.map((tail) => (/^($|[/?"'\s,\]])/.test(tail) ? address() : followed) + tail).join(''));
    followed = address();
  });
  kind.addEventListener('change', () => {
    const untouched = Object.values(starters).some((start) => pretty(start(followed)) === editor.text());
    if (untouched || confirm('Replace the config that you have written?')) editor.write(starter());
  });

  const state = () => JSON.stringify([name.value, base.value, editor.text()]), saved = state();
  let saving = false;
  const preview = previewPane(async () => ({ ...await validConfig(), ...base.value && { base_url: base.value } }));
  editor.element.addEventListener('keydown', (event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && preview.run());
  editor.write(editor.text());

  const send = async () => {
    await validConfig();
    const text = editor.text(), draft = { name: name.value, base_url: base.value, config_text: text.trim() ? text : '{}' };
    saving = true;
    await save(draft).finally(() => { saving = false; });
  };
  const element = form(send,
    card('Identity', h('div', { class: 'fields' }, field('Name', name), field('Base URL', base), !website && field('Start from', kind))),
    card(h('span', { class: 'row' }, 'Workflow', button('Preview', preview.run)), h('div', { class: 'columns' }, h('div', {}, editor.element, trouble), preview.element)),
    sections.element,
    h('div', { class: 'save' }, submit(website ? 'Save changes' : 'Create website')));
  guardUnsaved(element, () => !saving && state() !== saved);
  return element;
}

// The form of a website. The editor's text is the one copy of the config: the sections' fields read and write it.

import { ApiError, may, validateConfig } from '../lib/api.js';
import { debounce, fill, h } from '../lib/dom.js';
import { followBase } from '../lib/follow.js';
import { button, field, form, input, submit } from '../lib/form.js';
import { members, parseJSON, pretty, setAt } from '../lib/json.js';
import { card, muted } from '../lib/layout.js';
import { isJSON } from '../lib/locate.js';
import { guardUnsaved } from '../lib/router.js';
import { failure } from '../lib/states.js';
import { configEditor } from './website-editor.js';
import { reworded } from './website-faults.js';
import { emptyYAML } from './website-help.js';
import { previewPane } from './website-preview.js';
import { scheduleSection } from './website-schedule.js';
import { configSections } from './website-sections.js';

/** @typedef {{name: string, base_url: string, config_text: string}} Draft */

// It guesses no selector and no pager, so it cannot give wrong rows.
const starter = `# With no steps, Trawl keeps every page of the site, from the base URL on.
# For rows with columns of your own, write steps in place of the spider.
spider:
  max_pages: 100000
`;

/** Leaves YAML to the server. @param {string} text @returns {Promise<any>} undefined if the text cannot be read */
async function readConfig(text) {
  try {
    return parseJSON(text);
  } catch {
    const { config } = await validateConfig(text || '{}');
    return config && parseJSON(config);
  }
}

/**
 * @param {Website | undefined} website
 * @param {(draft: Draft) => Promise<void>} save
 * @param {Partial<Draft>} [start] what the form opens with, in place of the website's own. It counts as unsaved.
 */
export function websiteForm(website, save, start) {
  const stored = { name: website?.name ?? '', base_url: website?.base_url ?? '', config_text: website?.config_text ?? starter };
  const first = { ...stored, ...start };
  const name = input('name', { required: true, value: first.name, autofocus: !website });
  const base = input('base_url', { type: 'url', required: true, value: first.base_url, placeholder: 'https://example.com' });
  const trouble = h('div');

  const editor = configEditor(first.config_text, () => {
    preview.compare();
    checkSoon();
  });
  const checkSoon = debounce(() => check().catch((error) => fill(trouble, failure(error))));
  // Reading YAML takes a call, so the fields' changes are made in turn.
  let changing = Promise.resolve();
  /** @param {string} path @param {unknown} value */
  const changeInTurn = (path, value) => (changing = changing.catch(() => {}).then(() => change(path, value)));
  const schedule = scheduleSection(website, changeInTurn), sections = configSections(schedule.element, changeInTurn);

  /** Rewrites the text with one value changed. @param {string} path @param {unknown} value @returns {Promise<void>} */
  async function change(path, value) {
    const text = editor.text(), config = await readConfig(text);
    if (!(config instanceof Object)) return;
    setAt(config, path, value);
    // The server edits YAML in place, which keeps its comments.
    const changed = isJSON(text) ? pretty(config) : (await validateConfig(pretty(config), text.trim() ? text : emptyYAML)).config_text;
    if (text !== editor.text()) return change(path, value);
    editor.write(changed || text);
  }

  /** Shows what the server makes of the text, and returns the config if it has no fault. */
  async function check() {
    await changing.catch(() => {}); // its field shows the failure
    const text = editor.text();
    const { faults = [], warnings = [], next_runs = [], config: read } = await validateConfig(text.trim() ? text : '{}', undefined, website?.id);
    const checked = read ? parseJSON(read) : undefined;
    if (text === editor.text()) {
      fill(trouble);
      adopt(members(checked));
      editor.mark(faults, warnings);
      sections.show(checked, faults);
      schedule.show(checked, faults, next_runs);
    }
    return faults.length === 0 ? checked : undefined;
  }

  /** Takes the name and the address of a pasted config, where the user has given none. @param {Record<string, unknown>} config */
  function adopt(config) {
    if (!name.value && name !== document.activeElement && typeof config.name === 'string') name.value = config.name;
    if (base.value || base === document.activeElement || typeof config.base_url !== 'string') return;
    base.value = config.base_url;
    followed = base.value;
  }

  async function validConfig() {
    const valid = await check();
    if (!valid) throw new ApiError(400, 'The config has faults. They are marked in the workflow editor.');
    return valid;
  }

  let followed = base.value;
  base.addEventListener('change', () => {
    if (!base.validity.valid) return;
    editor.write(followBase(editor.text(), followed, base.value));
    followed = base.value;
  });

  const state = () => JSON.stringify([name.value, base.value, editor.text()]);
  // A text box has only one kind of line end.
  const saved = JSON.stringify([stored.name, stored.base_url, stored.config_text.replace(/\r\n?/g, '\n')]);
  let saving = false;
  const preview = previewPane(async () => ({ ...await validConfig(), ...base.value && { base_url: base.value } }), () => `${base.value}\n${editor.text()}`);
  base.addEventListener('input', preview.compare);
  editor.element.addEventListener('keydown', (event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && may('write') && preview.run());
  editor.write(editor.text());

  const send = async () => {
    await validConfig();
    const text = editor.text(), draft = { name: name.value, base_url: base.value, config_text: text.trim() ? text : '{}' };
    saving = true;
    await save(draft).catch(reworded).finally(() => { saving = false; });
  };
  const element = form(send,
    card('Identity', h('div', { class: 'fields' }, field('Name', name), field('Base URL', base))),
    card(h('span', { class: 'row' }, 'Workflow', may('write') && button('Preview', preview.run)),
      h('div', { class: 'columns' }, h('div', {}, editor.element, trouble), may('write') && preview.element)),
    sections.element,
    h('div', { class: 'save' },
      may('write') ? submit(website ? 'Save changes' : 'Create website') : muted('Your key can only read, so nothing here can be saved.')));
  guardUnsaved(element, () => !saving && state() !== saved);
  return element;
}

// Fields for the settings that most websites need. Each stands for one path of the config.

import { fill, h } from '../lib/dom.js';
import { field, input, select } from '../lib/form.js';
import { text } from '../lib/format.js';
import { valueAt } from '../lib/json.js';
import { card } from '../lib/layout.js';
import { messageOf } from '../lib/states.js';
import { methods } from './crawl.js';

/**
 * @typedef {object} Setting
 * @property {string} path
 * @property {HTMLInputElement | HTMLSelectElement} control
 * @property {() => unknown} read undefined leaves the setting to its default
 * @property {(value: unknown) => void} show
 */

/** @param {string} path @param {string} [placeholder] @returns {Setting} */
function words(path, placeholder) {
  const control = input(path, { placeholder });
  return { path, control, read: () => control.value.trim() || undefined, show: (value) => { control.value = text(value); } };
}

/** What is not a number goes in as it was typed, for the server to name the fault. @param {string} path @param {string} [placeholder] @returns {Setting} */
function number(path, placeholder) {
  const setting = words(path, placeholder);
  return { ...setting, read: () => (Number.isFinite(Number(setting.read())) ? Number(setting.read()) : setting.read()) };
}

/** @param {string} path @param {boolean} usual @returns {Setting} */
function tick(path, usual) {
  const control = input(path, { type: 'checkbox' });
  return { path, control, read: () => (control.checked === usual ? undefined : !usual), show: (value) => { control.checked = Boolean(value ?? usual); } };
}

/** @param {string} path @param {[string, string][]} choices @returns {Setting} */
function choice(path, choices) {
  const control = select(path, [['', 'Default'], ...choices]);
  return { path, control, read: () => control.value || undefined, show: (value) => { control.value = text(value); } };
}

/** Takes cookies as a browser's tools copy them. @param {string} path @returns {Setting} */
function cookies(path) {
  const control = input(path, { placeholder: 'name=value; other=value' });
  const pairs = () => [...control.value.replace(/^\s*cookie:/i, '').matchAll(/([^=;\s]+)\s*(?:=([^;]*))?/g)].map(([, name, value = '']) => [name, value.trim()]);
  return {
    path, control,
    read: () => (pairs().length > 0 ? Object.fromEntries(pairs()) : undefined),
    show: (value) => { control.value = Object.entries(value ?? {}).map((pair) => pair.join('=')).join('; '); },
  };
}

/**
 * @param {Child} schedule the schedule's section
 * @param {(path: string, value: unknown) => Promise<void>} change
 */
export function configSections(schedule, change) {
  /** @type {(Setting & {fault: HTMLElement})[]} */
  const settings = [];
  /** @param {string} label @param {Setting} setting @param {string} [hint] */
  const add = (label, setting, hint) => {
    const fault = h('small', { class: 'bad' }), box = field(label, setting.control, hint);
    setting.control.addEventListener('input', () => change(setting.path, setting.read()).catch((error) => fill(fault, messageOf(error))));
    settings.push({ ...setting, fault });
    box.append(fault);
    return box;
  };
  /** @param {...Child} fields */
  const grid = (...fields) => h('div', { class: 'fields' }, fields);

  const element = h('fieldset', { class: 'columns' },
    schedule,
    card('Limits', grid(
      add('Requests a second', number('global_config.rate_limit.requests_per_second', '2')),
      add('Pages at once', number('global_config.rate_limit.concurrent_pages', '5')),
      add('Attempts at a URL', number('global_config.retry.max_attempts', '3')),
      add('Dollars a job', number('budget.per_job_usd')), add('Dollars a day', number('budget.per_day_usd')))),
    card('Tier and gate cookies', grid(
      add('Fetch with', choice('method', methods), 'A step that names a method keeps it.'),
      add('Cookies that pass its gate', cookies('gates.cookies'), 'Keep a secret one in Settings, and write ${ENV.NAME}.')),
    add('Allow the paid provider as a last resort', tick('allow_provider', false))),
    card('Robots', add('Obey robots.txt', tick('global_config.respect_robots', true), 'Turn this off only for your own sites. It needs an admin key, and each job logs it.')));

  return {
    element,
    /** Brings the fields up to date with the config, but for the one being typed in. @param {unknown} config @param {Fault[]} faults */
    show(config, faults) {
      element.disabled = !(config instanceof Object) || Array.isArray(config);
      for (const { path, control, show, fault } of settings) {
        const own = faults.filter((found) => `${found.path}.`.startsWith(`config.${path}.`));
        if (config && control !== document.activeElement) show(valueAt(config, path));
        control.ariaInvalid = String(own.length > 0);
        fill(fault, own[0]?.message);
      }
    },
  };
}

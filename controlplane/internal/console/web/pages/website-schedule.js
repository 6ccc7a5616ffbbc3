// The schedule of a website.

import { fill, h } from '../lib/dom.js';
import { field, input } from '../lib/form.js';
import { dateTime, text } from '../lib/format.js';
import { valueAt } from '../lib/json.js';
import { card, muted } from '../lib/layout.js';
import { messageOf } from '../lib/states.js';

/** @param {Website | undefined} _website @param {(path: string, value: unknown) => Promise<void>} change */
export function scheduleSection(_website, change) {
  const fault = h('small', { class: 'bad' }), runs = h('div', { class: 'runs' });
  /** @param {string} path @param {unknown} value */
  const set = (path, value) => change(path, value).catch((error) => fill(fault, messageOf(error)));
  /** @param {string} name @param {string} placeholder @returns {HTMLInputElement} */
  const box = (name, placeholder) => input(name, { placeholder, oninput: ({ target }) => set(name, target.value.trim() || undefined) });
  const every = box('schedule.every', '6h, or 1d'), cron = box('schedule.cron', '0 6 * * 1-5'), zone = box('schedule.timezone', 'UTC');
  const on = input('schedule.enabled', { type: 'checkbox', oninput: ({ target }) => set(target.name, target.checked && undefined) });
  return {
    element: card('Schedule', h('div', { class: 'fields' }, field('Every', every), field('Or a cron expression', cron), field('Time zone of the cron', zone)),
      field('The schedule is on', on), fault, runs),
    /** @param {unknown} config @param {Fault[]} faults @param {string[]} foreseen the runs, were the config saved now */
    show(config, faults, foreseen) {
      for (const control of [every, cron, zone]) if (config && control !== document.activeElement) control.value = text(valueAt(config, control.name));
      on.checked = valueAt(config, on.name) !== false;
      fill(fault, faults.find(({ path }) => path.startsWith('config.schedule'))?.message);
      fill(runs, foreseen.length > 0
        ? [h('strong', {}, 'Next runs'), h('ol', {}, foreseen.map((run) => h('li', {}, dateTime(run))))]
        : muted(faults.length > 0 ? 'The next runs show once the config has no fault.' : 'No run is planned. It runs when you start it.'));
    },
  };
}

// The fields that say when a website runs. Only those that the chosen kind needs are on the page.

import { fill, h } from '../lib/dom.js';
import { field, input, select } from '../lib/form.js';
import { isOwnZone, ownZone, readTiming, units, weekdays, writeTiming } from '../lib/timing.js';

/** @typedef {import('../lib/timing.js').Timing} Timing */

/** @type {[string, string][]} */
const repeats = [
  ['', 'Only when I start it'], ['hourly', 'Hourly'], ['daily', 'Daily'], ['weekly', 'Weekly'], ['monthly', 'Monthly'],
  ['every', 'At an interval'], ['cron', 'By a cron expression'], ['once', 'Once'],
];

/** @param {(timing: Timing) => void} changed is called once the fields hold a whole answer */
export function timingFields(changed) {
  const repeat = select('', repeats), zone = select('', [...new Set([ownZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])]);
  const controls = {
    repeat, zone,
    minute: input('', { type: 'number', min: 0, max: 59, required: true }),
    time: input('', { type: 'time', required: true }),
    day: input('', { type: 'number', min: 1, max: 31, required: true }),
    count: input('', { type: 'number', min: 1, step: 'any', required: true }),
    unit: select('', units.map(([letter, name]) => [letter, `${name}s`])),
    cron: input('', { required: true }),
    at: input('', { type: 'datetime-local' }),
  };
  const parts = /** @type {(keyof typeof controls)[]} */ (Object.keys(controls));
  const ticks = weekdays.map((value) => input('', { type: 'checkbox', value }));
  const elsewhere = h('span'), lacking = h('span'), fault = h('small', { class: 'bad' });
  const at = field('At', controls.time), inZone = field('Time zone', zone, elsewhere);
  /** @type {Record<string, Child>} */
  const needed = {
    hourly: [field('Minutes past the hour', controls.minute), inZone],
    daily: [at, inZone],
    weekly: [at, inZone, h('fieldset', { class: 'row days', 'aria-label': 'Days' }, ticks.map((tick) => field(tick.value, tick)))],
    monthly: [field('Day of the month', controls.day, lacking), at, inZone],
    every: [field('Every', controls.count), field('Unit', controls.unit)],
    cron: [field('Cron expression', controls.cron, 'Minute, hour, day, month, weekday.'), inZone],
    once: field('On', controls.at, `In ${ownZone}. Left empty, it runs when you save.`),
  };
  const rest = h('div'), element = h('div', { class: 'fields timing' }, field('Run', repeat), rest, fault);
  let shown = '';

  function read() {
    const timing = { ...readTiming(undefined), days: ticks.filter((tick) => tick.checked).map((tick) => tick.value) };
    for (const part of parts) timing[part] = controls[part].value;
    return timing;
  }

  function arrange() {
    if (shown !== repeat.value) fill(rest, needed[(shown = repeat.value)]);
    fill(elsewhere, !isOwnZone(zone.value) && `Not your time zone, which is ${ownZone}.`);
    fill(lacking, Number(controls.day.value) > 28 && 'A month without that day has no run.');
    ticks[0]?.setCustomValidity(ticks.some((tick) => tick.checked) ? '' : 'Choose at least one day.');
  }

  element.addEventListener('input', ({ target }) => {
    if (target === repeat && repeat.value === 'cron') controls.cron.value = String(writeTiming({ ...read(), repeat: shown })?.cron ?? controls.cron.value);
    arrange();
    const unfinished = [...rest.querySelectorAll('input')].find((control) => !control.validity.valid);
    fill(fault, unfinished?.validationMessage);
    if (!unfinished) changed(read());
  });

  return {
    element,
    /** @param {Timing} timing */
    show(timing) {
      if (![...zone.options].some(({ value }) => value === timing.zone)) zone.prepend(h('option', { value: timing.zone }, timing.zone));
      for (const part of parts) controls[part].value = timing[part];
      for (const tick of ticks) tick.checked = timing.days.includes(tick.value);
      fill(fault);
      arrange();
    },
  };
}

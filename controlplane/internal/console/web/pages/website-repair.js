// A website's repair: what it changes in the config and in the rows.

import { ApiError, get, may, send } from '../lib/api.js';
import { difference } from '../lib/diff.js';
import { fill, h } from '../lib/dom.js';
import { button, form, submit } from '../lib/form.js';
import { count, plural, text, when } from '../lib/format.js';
import { members } from '../lib/json.js';
import { card, link, muted } from '../lib/layout.js';
import { go, href } from '../lib/router.js';
import { empty, later, notify } from '../lib/states.js';
import { table } from '../lib/table.js';
import { reworded } from './website-faults.js';

/** @typedef {Schemas['Repair']} Repair */

/** Tells of a repair on the website's other tabs. @param {Website} website */
export function repairNotice({ id, has_repair }) {
  return has_repair && h('div', { class: 'note warn' }, 'The site has changed, and a repair is ready.', link('See the repair', `websites/${id}`, { tab: 'repair' }));
}

/** @param {Website} website */
export function repairTab(website) {
  const path = `/websites/${website.id}`, place = h('div', { class: 'stack repair', 'aria-live': 'polite' });
  const standing = () => later(async () => {
    /** @type {[Repair, Website]} the website again, as a check may have met a later version */
    const [repair, { config_text }] = await Promise.all([get(`${path}/repair`), get(path)]);
    return proposal(repair, config_text);
  });
  const check = async () => {
    /** @type {Schemas['HealWebsiteResponse']} */
    const { state, message, repair } = await send('POST', `${path}/heal`, {});
    const why = `${message.replace(/^Nothing is broken: /, '').replace(/^./, (first) => first.toUpperCase())}.`;
    fill(place, repair ? standing() : empty(state === 'healthy' ? 'Nothing is broken' : 'No repair was found', why));
  };
  fill(place, website.has_repair ? standing() : empty('No repair is waiting',
    'After a redesign, Trawl finds the rows of the last good run on the new pages, and works out the config that gives them again.'));
  return h('div', { class: 'stack' }, place,
    may('write') && h('div', { class: 'row' }, button('Check for a repair', check), muted('It reads a few pages, and changes no config.')));
}

/** @param {Repair} repair @param {string} present the website's text */
function proposal(repair, present) {
  const { id, website_id, config_text, remembered, reproduced, dropped_fields: dropped, warnings, good_job_id, broken_job_id, created_at } = repair;
  const [before = [], after = []] = [repair.rows_before, repair.rows_after].map((rows) => (Array.isArray(rows) ? rows.map(members) : []));
  const names = [...new Set([...[...after, ...before].flatMap(Object.keys), ...dropped])];
  /** @param {Record<string, unknown>[]} rows */
  const sample = (rows) => (rows.length > 0 ? table(rows, names.map((name) => [name, (row) => text(row[name]) || muted('empty')])) : muted('No rows.'));
  const apply = async () => {
    /** @type {Schemas['ApplyRepairResponse']} */
    const { job } = await send('POST', `/repairs/${id}/apply`, {}).catch(async (error) => {
      /** @type {Website} */
      const { has_repair } = await get(`/websites/${website_id}`);
      if (has_repair) return reworded(error);
      throw new ApiError(400, 'This repair no longer stands: the website has been edited, repaired or run since. Check for a repair again.');
    });
    notify('Repair applied. This run recovers the rows.');
    await go(href(`jobs/${job?.id}`));
  };
  return form(apply,
    card(h('span', { class: 'row' }, 'A repair is ready', muted(when(created_at))),
      h('div', { class: 'stack' },
        h('p', {}, `It gives ${count(reproduced)} of the ${plural(remembered, 'row')} from `,
          link('the last good run', `jobs/${good_job_id}`), ' that were found on the pages it read.',
          broken_job_id && [' Applying it also recovers ', link('the broken run', `jobs/${broken_job_id}`), '.']),
        dropped.length > 0 && h('div', { class: 'note warn' },
          `The site no longer shows ${dropped.join(', ')}. ${dropped.length > 1 ? 'These fields' : 'This field'} will be empty.`),
        warnings.map((warning) => h('div', { class: 'note warn' }, warning)),
        difference(present, config_text))),
    card('Rows before, with the present config', sample(before)),
    card('Rows after the repair', sample(after)),
    may('write') ? submit('Apply the repair') : muted('Your key can only read, so it cannot apply the repair.'));
}

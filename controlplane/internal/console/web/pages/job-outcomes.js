// What became of the URLs that gave no record.

import { get } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { field, filters, input, submit } from '../lib/form.js';
import { badge, count, outLink, plural, shortURL } from '../lib/format.js';
import { card, facts, link, muted } from '../lib/layout.js';
import { empty, later } from '../lib/states.js';
import { paged, table } from '../lib/table.js';
import { retryButton } from './job-actions.js';

/** @typedef {import('./job.js').LiveJob} LiveJob */
/** @typedef {Schemas['ReasonCount']} Reason */

const states = ['failed', 'cancelled', 'skipped', 'duplicate', 'refused'];

/** A URL is "repeated", since it is records that are duplicates. @param {string} state */
const stateBadge = (state) => badge(state, state === 'duplicate' ? 'repeated' : state);

/** Groups URLs by reason, failures first. A group stays as it is, open or shut, while it grows. @param {LiveJob} live @param {View} view */
export function failuresTab(live, { signal }) {
  const place = h('div', { class: 'stack' }), rest = h('div');
  /** @type {Map<string, ReturnType<typeof group>>} */
  let groups = new Map();
  const draw = () => {
    const { id, counts, completed_at } = live.job, before = groups;
    const reasons = (counts?.reasons ?? []).filter(({ state, count: n }) => n > 0 && states.includes(state));
    reasons.sort((a, b) => states.indexOf(a.state) - states.indexOf(b.state) || b.count - a.count);
    groups = new Map();
    let last;
    for (const line of reasons) {
      const key = line.state + line.reason, shown = before.get(key) ?? group(live, line, signal, before.size + groups.size === 0);
      if (!before.delete(key)) place.insertBefore(shown.element, last ? last.nextSibling : place.firstChild);
      groups.set(key, shown);
      shown.update(line);
      last = shown.element;
    }
    for (const { element } of before.values()) element.remove();
    patch(rest, reasons.length === 0
      && empty(completed_at ? 'Nothing failed' : 'Nothing has failed so far', 'Is a page missing? ', link('Ask why', `jobs/${id}`, { tab: 'why' })));
  };
  draw();
  live.addEventListener('change', draw);
  return [place, rest];
}

/** @param {LiveJob} live @param {Reason} line @param {AbortSignal} signal @param {boolean} open */
function group(live, line, signal, open) {
  const { state, reason } = line, summary = h('summary'), actions = h('div');
  /** @type {{key: string, reply: Schemas['ListUrlsResponse']} | undefined} */
  let known;
  /** Asks again only if the count has moved, since a large job is slow to search. @param {string} [cursor] */
  const load = async (cursor) => {
    const key = `${cursor} ${line.count}`;
    if (known?.key !== key) known = { key, reply: await get(`/jobs/${live.job.id}/urls`, { state, reason, cursor, limit: 20 }) };
    return known.reply;
  };
  const rows = () => paged(state + reason, load, ({ items }) => urlTable(items), { signal, ms: 1000, while: () => !live.job.completed_at });
  /** @type {HTMLDetailsElement} */
  const element = h('details', { open }, summary);
  element.addEventListener('toggle', () => element.append(h('div', { class: 'stack' }, rows(), actions)), { once: true });
  /** @param {Reason} latest */
  const update = (latest) => {
    line = latest;
    patch(summary, stateBadge(state), h('code', {}, reason), muted(plural(line.count, state === 'refused' ? 'link' : 'URL')));
    patch(actions, state === 'failed' && retryButton(live.job, reason));
    actions.hidden = !actions.firstChild;
  };
  return { element, update };
}

/** @param {Schemas['Outcome'][]} items */
function urlTable(items) {
  /** @type {(import('../lib/table.js').Column<Schemas['Outcome']> | false)[]} */
  const columns = [
    items.some(({ line }) => line) && ['Line', ({ line }) => count(line), 'number'],
    ['URL', ({ url }) => outLink(url, shortURL(url))],
    ['Detail', ({ detail }) => detail, 'wrap'],
    items.some(({ attempts }) => attempts) && ['Attempts', ({ attempts }) => count(attempts), 'number minor'],
    items.some(({ parent_url }) => parent_url) && ['Found on', ({ parent_url }) => parent_url && outLink(parent_url, shortURL(parent_url)), 'minor'],
  ];
  return table(items, columns.filter((column) => column !== false));
}

/** @param {View} view */
export function whyTab({ id, query: { url } }) {
  const explain = async () => {
    /** @type {Schemas['Outcome']} */
    const outcome = await get(`/jobs/${id}/why`, { url: url?.trim() });
    const { state, reason, detail, http_status, attempts, step, parent_url, page_id } = outcome;
    return card(outcome.url, facts([
      ['State', stateBadge(state)], ['Reason', reason && h('code', {}, reason)], ['Detail', detail],
      ['HTTP status', http_status || ''], ['Attempts', attempts || ''],
      ['Step', step], ['Found on', parent_url && link(parent_url, `jobs/${id}`, { tab: 'why', url: parent_url })],
      ['Record', page_id && link('Open it', `records/${page_id}`)],
    ]));
  };
  const box = field('Why was this URL not crawled?', input('url', { type: 'search', inputmode: 'url', required: true, value: url, placeholder: 'https://…' }));
  box.classList.add('grow');
  return [filters(box, submit('Explain')), url && later(explain)];
}

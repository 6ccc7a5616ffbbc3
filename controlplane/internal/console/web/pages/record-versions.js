import { get } from '../lib/api.js';
import { difference } from '../lib/diff.js';
import { fill, h } from '../lib/dom.js';
import { field, select } from '../lib/form.js';
import { dateTime, text } from '../lib/format.js';
import { members } from '../lib/json.js';
import { card, link } from '../lib/layout.js';
import { empty } from '../lib/states.js';

/** Compares any two of a page's last 100 versions, starting with what changed since the record, or else last. @param {Page} page */
export async function versions(page) {
  /** @type {Schemas['ListPageVersionsResponse']} */
  const { items, next_cursor } = await get(`/pages/${page.id}/versions`, { limit: 100 });
  if (items.length < 2) return empty('This record has one version', 'When a later crawl finds it changed, the difference shows here.');
  // An unchanged record is of the last version that was made before it, and ids rise with time.
  const own = items.findIndex(({ id }) => id <= page.id), later = own < 0 ? items.length : own;
  /** @type {[string, string][]} */
  const choices = items.map(({ crawled_at }, i) => [String(i), `${dateTime(crawled_at ?? '')}${i === own ? ' (this record)' : i === 0 ? ' (latest)' : ''}`]);
  const from = select('from', choices, String(Math.min(Math.max(later, 1), items.length - 1)));
  const to = select('to', choices, '0'), shown = h('div', { class: 'stack' });
  const compare = () => {
    const before = items[from.selectedIndex], after = items[to.selectedIndex];
    fill(shown,
      card('Fields', difference(fieldLines(before), fieldLines(after))),
      card('Main text', difference(before?.extracted_content ?? '', after?.extracted_content ?? '')),
      ...replacedFiles(before, after));
  };
  compare();
  return [
    later > 0 && h('p', {}, 'The page has changed since this record. ', link('Open its latest version', `records/${items[0]?.id}`)),
    next_cursor && h('p', { class: 'muted' }, `These are its last ${items.length} versions.`),
    h('div', { class: 'row filters', onchange: compare }, field('From', from), field('To', to)), shown,
  ];
}

/** Shows how the text of each replaced file differs, unless that is the main text. @param {Page | undefined} before @param {Page | undefined} after */
function replacedFiles(before, after) {
  const earlier = before?.documents ?? [];
  return (after?.documents ?? []).flatMap((now) => {
    if (now.text == null || now.text === after?.extracted_content || earlier.some(({ sha256 }) => sha256 === now.sha256)) return [];
    const old = earlier.find(({ url }) => url === now.url) ?? earlier.find(({ name }) => name === now.name);
    return old?.text == null ? [] : [card(now.name || now.url, difference(old.text, now.text))];
  });
}

/** @param {Page | undefined} page */
function fieldLines(page) {
  return Object.entries({ title: page?.title, ...members(page?.metadata) }).map(([name, value]) => `${name}: ${text(value)}`).join('\n');
}

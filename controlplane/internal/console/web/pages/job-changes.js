import { get } from '../lib/api.js';
import { markWords } from '../lib/diff.js';
import { fill, h } from '../lib/dom.js';
import { badge, plural, shortURL, text } from '../lib/format.js';
import { members } from '../lib/json.js';
import { link, muted } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { paged, table } from '../lib/table.js';

const excerptLength = 60, fieldsShown = 6;

/** @param {import('./job.js').LiveJob} live */
export function changesTab(live) {
  const { id, mode, parent_job_id } = live.job, place = h('div');
  if (mode === 'retry') return empty('A retry is part of a crawl', link('See the crawl\'s changes', `jobs/${parent_job_id}`, { tab: 'changes' }));
  /** @type {(cursor?: string) => Promise<Schemas['ListChangesResponse']>} */
  const load = (cursor) => get(`/jobs/${id}/changes`, { cursor, limit: 50 });
  const draw = () => {
    if (!live.job.completed_at) return fill(place, empty('The job is not over', 'Its changes show here when it ends.'));
    live.removeEventListener('change', draw);
    fill(place, paged('changes', load, (reply) => changes(live.job, reply)));
  };
  live.addEventListener('change', draw);
  draw();
  return place;
}

/** @param {Job} job @param {Schemas['ListChangesResponse']} reply */
function changes(job, reply) {
  const { items, previous_job_id } = reply, previous = link('the last run', `jobs/${previous_job_id}`), doubts = doubtsOf(job, reply);
  if (items.length === 0) {
    const missed = job.counts?.stored !== job.counts?.admitted && link('See which URLs it missed', `jobs/${job.id}`, { tab: 'failures' });
    if (reply.conclusive) return empty('Nothing changed', 'Every record is as it was in ', previous, '.');
    return previous_job_id || doubts.length > 0
      ? empty('This run cannot tell whether anything changed', doubts, missed)
      : empty('There is no earlier run to compare with', 'Crawl the same pages again, and what is new, changed or gone shows here.');
  }
  const basis = previous_job_id
    ? ['Compared with ', previous, '. ']
    : 'No earlier run had the same start, so each page is compared with its last record. ';
  return [
    h('p', { class: 'muted' }, basis, doubts),
    table(items, [
      ['Change', ({ change }) => badge(change)],
      ['Record', ({ title, key, url, page_id, previous_page_id }) =>
        [link(title || key || shortURL(url), `records/${page_id ?? previous_page_id}`), title && key && key !== title && muted(' ', key)], 'wrap'],
      ['Fields', ({ fields, metadata }) => [fields.map(fieldChange), firstFields(metadata)], 'wrap'],
    ]),
  ];
}

/** Says, in sentences, why there may be more changes than are listed. @param {Job} job @param {Schemas['ListChangesResponse']} reply */
function doubtsOf({ status, incomplete }, { previous_job_id, gone_known, unchecked }) {
  return [
    status === 'failed' && 'The run failed. ',
    status === 'cancelled' && 'The run was cancelled. ',
    unchecked > 0 && `It did not check ${plural(unchecked, 'record')} of the last run. `,
    (previous_job_id ? !gone_known : incomplete) && 'Only a complete run can tell what is gone. ',
  ].filter(Boolean);
}

/** Shows enough of a new or gone row to know it by. @param {unknown} metadata */
function firstFields(metadata) {
  return Object.entries(members(metadata)).map(([name, value]) => [name, text(value)]).filter(([, value]) => value).slice(0, fieldsShown)
    .map(([name, value = '']) => h('div', {}, h('code', {}, name), ' ', value.slice(0, excerptLength), value.length > excerptLength && '…'));
}

/** Shows a long value from just before the place where it changed. @param {Schemas['FieldChange']} change */
function fieldChange({ field, before, after }) {
  const was = text(before), is = text(after);
  let same = 0;
  while (same < was.length && was[same] === is[same]) same++;
  const from = Math.max(was.length, is.length) > excerptLength ? Math.max(0, same - 20) : 0, to = from + excerptLength;
  const [old, fresh] = markWords(was.slice(from, to), is.slice(from, to));
  /** @param {'del' | 'ins'} tag @param {string} value @param {Child} shown */
  const excerpt = (tag, value, shown) => value && [' ', h(tag, {}, from > 0 && '…', shown, value.length > to && '…')];
  return h('div', {}, h('code', {}, field), excerpt('del', was, old), excerpt('ins', is, fresh));
}

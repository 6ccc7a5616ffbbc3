// A job's figures. Each URL is in exactly one of the parts, and the steps' URLs add up to the job's.

import { h } from '../lib/dom.js';
import { count, duration, plural } from '../lib/format.js';
import { muted, stats } from '../lib/layout.js';

/** Counts the URLs that a job has not come to, or never will. @param {Job} job */
export const left = ({ counts }) => count(counts && counts.open + counts.cancelled);

/** @param {Job} job */
export const elapsed = ({ duration_seconds, started_at }) => duration(started_at ? duration_seconds : null);

/** @param {Job} job */
export function jobFigures(job) {
  const { counts } = job;
  return [
    stats([
      ['Records', count(counts?.records)], ['Duplicate records', count(counts?.duplicate_records)],
      ['URLs', count(counts?.admitted)], ['Failed', count(counts?.failed)], ['Left', left(job)], ['Duration', elapsed(job)],
    ]),
    h('div', { class: 'account' }, counts && account(counts)),
    h('div', { class: 'steps' }, job.steps.map((report) => step(report, job.steps.length > 1 ? report.name : 'Progress'))),
  ];
}

/** @param {Schemas['Counts']} counts */
function account({ admitted, stored, duplicate, skipped, failed, cancelled, open, refused }) {
  const parts = Object.entries({ stored, repeated: duplicate, skipped, failed, cancelled, waiting: open }).filter(([, n]) => n > 0);
  return admitted > 0 && muted(`${plural(admitted, 'URL')}: ${parts.map(([word, n]) => `${count(n)} ${word}`).join(', ')}.`,
    refused > 0 && ` Besides these, the job's rules kept out ${plural(refused, 'link')}.`);
}

/** @param {Schemas['StepReport']} report @param {string} label */
function step({ name, progress, fields, unconverted }, label) {
  const total = progress?.total_urls ?? 0, done = progress?.processed_urls ?? 0;
  const thin = fields.filter((field) => field.fill_rate < 1).map((field) => `${field.name} ${Math.min(99, Math.round(field.fill_rate * 100))}%`);
  return h('div', {},
    h('div', { class: 'row' }, h('strong', {}, label),
      muted(`${count(done)} of ${plural(total, 'URL')}`, total < (progress?.discovered_urls ?? 0) && ' within the page limit')),
    h('progress', { value: done, max: total || 1, 'aria-label': `Progress of ${name}` }),
    done > 0 && thin.length > 0 && h('small', {}, `Filled: ${thin.join(', ')}`),
    unconverted.map((u) => h('div', {}, h('small', {}, `${u.field}: ${plural(u.count, 'value')} not converted, such as “${u.example}”: ${u.why}`))));
}

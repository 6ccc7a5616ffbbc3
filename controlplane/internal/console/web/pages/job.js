import { get } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { count, outLink, plural, when } from '../lib/format.js';
import { heading, link, muted, stats, tabs } from '../lib/layout.js';
import { poll } from '../lib/states.js';
import { jobActions } from './job-actions.js';
import { changesTab } from './job-changes.js';
import { logTab } from './job-log.js';
import { failuresTab, whyTab } from './job-outcomes.js';
import { recordsTab } from './job-records.js';
import { jobStatus } from './job-result.js';
import { elapsed, jobKind, jobName } from './jobs.js';

/**
 * A job as it stands now. It sends a "change" event after each refresh.
 * @typedef {EventTarget & {job: Job}} LiveJob
 */

/** @param {View} view */
export async function jobPage(view) {
  const path = `jobs/${view.id}`, top = h('div', { class: 'stack' });
  /** @type {LiveJob} */
  const live = Object.assign(new EventTarget(), { job: await get(`/${path}`) });
  const draw = () => patch(top, summary(live.job));
  const refresh = async () => {
    live.job = await get(`/${path}`);
    draw();
    live.dispatchEvent(new Event('change'));
    return !live.job.completed_at;
  };
  draw();
  if (!live.job.completed_at) poll(view.signal, 1000, refresh);
  return [top, tabs(path, view, {
    records: ['Records', () => recordsTab(live, view)],
    log: ['Log', () => logTab(view)],
    failures: ['Failures', () => failuresTab(live)],
    changes: ['Changes', () => changesTab(live)],
    why: ['Why not crawled?', () => whyTab(view)],
  })];
}

/** @param {Job} job */
function summary(job) {
  const { counts } = job;
  const reused = (counts?.reasons ?? []).reduce((sum, line) => sum + (line.reason === 'reused' ? line.count : 0), 0);
  return [
    heading(jobName(job), {
      above: link('Jobs', 'jobs'),
      below: [
        h('span', {}, jobStatus(job)), muted(jobKind(job), ', created ', when(job.created_at)),
        job.website_id ? link('Its website', `websites/${job.website_id}`) : job.seed_url && outLink(job.seed_url, 'Open the site'),
        job.parent_job_id && link('The job it came from', `jobs/${job.parent_job_id}`),
      ],
      actions: jobActions(job),
    }),
    h('div', { class: 'stack' }, notes(job), reused > 0 && muted(`Not requested: ${count(reused)} of its pages, reused from an earlier run and unchecked for changes.`)),
    stats([
      ['Records', count(counts?.records)], ['Left', count(counts?.open)], ['Failed', count(counts?.failed)],
      ['Skipped', count(counts && counts.skipped + counts.refused)], ['Duplicates', count(counts?.duplicate)], ['Duration', elapsed(job)],
    ]),
    h('div', { class: 'steps' }, job.steps.length > 0 ? job.steps.map(step) : step({ name: 'URLs', progress: job.progress?.step_progress ?? null, fields: [] })),
  ];
}

/** @param {Job} job */
function notes(job) {
  /** @param {string} tone @param {Child} message */
  const note = (tone, message) => message && h('div', { class: `note ${tone}` }, h('span', {}, message));
  return [
    note('bad', job.error_message),
    note('warn', job.waiting && `The job waits for ${job.waiting}.`),
    note('warn', job.status === 'completed' && job.incomplete && `The crawl is incomplete${job.stop_reason ? ` (${job.stop_reason})` : ''}. Failures lists the URLs that it left.`),
    note('warn', job.input?.error),
    note('', job.cancellation_reason && `Cancelled: ${job.cancellation_reason}`),
    job.drift.map(({ message }) => note('warn', `Drift: ${message}`)),
  ];
}

/** @param {Pick<Schemas['StepReport'], 'name' | 'progress' | 'fields'> & { unconverted?: Schemas['Unconverted'][] }} report */
function step({ name, progress, fields, unconverted = [] }) {
  const total = progress?.total_urls ?? 0, done = progress?.processed_urls ?? 0;
  const thin = fields.filter((field) => field.fill_rate < 1).map((field) => `${field.name} ${Math.min(99, Math.round(field.fill_rate * 100))}%`);
  return h('div', {},
    h('div', { class: 'row' }, h('strong', {}, name), muted(`${count(done)} of ${plural(total, 'URL')}`)),
    h('progress', { value: done, max: total || 1, 'aria-label': `Progress of ${name}` }),
    done > 0 && thin.length > 0 && h('small', {}, `Filled: ${thin.join(', ')}`),
    unconverted.map((u) => h('div', {}, h('small', {}, `${u.field}: ${plural(u.count, 'value')} not converted, such as “${u.example}”: ${u.why}`))));
}

import { get, may } from '../lib/api.js';
import { h, patch } from '../lib/dom.js';
import { outLink, plural, when } from '../lib/format.js';
import { heading, link, muted, tabs } from '../lib/layout.js';
import { reload } from '../lib/router.js';
import { poll } from '../lib/states.js';
import { jobActions } from './job-actions.js';
import { changesTab } from './job-changes.js';
import { jobFigures } from './job-figures.js';
import { logTab } from './job-log.js';
import { failuresTab, whyTab } from './job-outcomes.js';
import { recordsTab } from './job-records.js';
import { jobStatus, retryUnderWay } from './job-result.js';
import { jobKind, jobName } from './jobs.js';

/**
 * A job as it stands now. It sends a "change" event after each refresh.
 * @typedef {EventTarget & {job: Job}} LiveJob
 */

/** @param {Job} job */
const goesOn = (job) => !job.completed_at || !!retryUnderWay(job);

/** @param {View} view */
export async function jobPage(view) {
  const path = `jobs/${view.id}`, top = h('div', { class: 'stack' });
  /** @type {LiveJob} */
  const live = Object.assign(new EventTarget(), { job: await get(`/${path}`) });
  const draw = () => patch(top, summary(live.job));
  const refresh = async () => {
    const retry = retryUnderWay(live.job);
    live.job = await get(`/${path}`);
    if (retry && !retryUnderWay(live.job) && !view.signal.aborted) return reload(); // every tab has more to show
    draw();
    live.dispatchEvent(new Event('change'));
    return goesOn(live.job);
  };
  draw();
  if (goesOn(live.job)) poll(view.signal, 1000, refresh);
  return [top, tabs(path, view, {
    records: ['Records', () => recordsTab(live, view)],
    log: ['Log', () => logTab(view)],
    failures: ['Failures', () => failuresTab(live, view)],
    changes: ['Changes', () => changesTab(live)],
    why: ['Why not crawled?', () => whyTab(view)],
  })];
}

/** @param {Job} job */
function summary(job) {
  return [
    heading(jobName(job), {
      above: link('Jobs', 'jobs'),
      below: [
        h('span', {}, jobStatus(job)), muted(jobKind(job), ', created ', when(job.created_at)),
        job.website_id && !job.website_deleted ? link('Its website', `websites/${job.website_id}`) : job.seed_url && outLink(job.seed_url, 'Open the site'),
        job.mode === 'reextract' && link('The job it came from', `jobs/${job.parent_job_id}`),
        job.retries.map(({ id }, i) => link(`Retry ${i + 1}`, `jobs/${id}`)),
      ],
      actions: jobActions(job),
    }),
    h('div', { class: 'stack' }, notes(job)),
    jobFigures(job),
  ];
}

/** @param {Job} job */
function notes(job) {
  /** @param {string} tone @param {Child} message */
  const note = (tone, message) => message && h('div', { class: `note ${tone}` }, h('span', {}, message));
  const retry = retryUnderWay(job);
  return [
    note('', retry && [link('A retry', `jobs/${retry.id}`), ` is ${retry.status}. What it recovers joins this job when it ends.`]),
    note('', job.mode === 'retry' && ['This is a retry. What it recovers joins ', link('the crawl', `jobs/${job.parent_job_id}`), ', which has all the records.']),
    note('bad', job.error_message),
    note('warn', job.waiting && `The job waits for ${job.waiting}.`),
    note(job.fault ? 'warn' : '', job.status === 'completed' && job.incomplete && gap(job)),
    note('warn', job.status !== 'completed' && job.input?.error),
    note('warn', reuse(job)),
    note('', job.cancellation_reason && `Cancelled: ${job.cancellation_reason}`),
    job.drift.filter(({ message }) => message !== job.fault).map(({ message }) => note('warn', `Drift: ${message}`)),
  ];
}

/** Says why a job that ran to its end may lack pages. @param {Job} job */
function gap({ id, fault, stop_reason, input }) {
  if (input?.error) return `Pages may be missing: the list broke off, because ${input.error}`;
  if (fault) return `Pages may be missing: ${fault}`;
  if (stop_reason === 'max_pages') return 'The job stopped at its page limit.';
  if (stop_reason === 'max_depth') return 'The job stopped at its depth limit.';
  if (stop_reason === 'step_timeout') return 'Pages may be missing: a step ran out of time.';
  return ['Pages may be missing. ', link('The log says why', `jobs/${id}`, { tab: 'log', level: 'WARNING' }), '.'];
}

/** @param {Job} job */
function reuse({ counts, website_id }) {
  const reused = counts?.reasons.find(({ reason }) => reason === 'reused')?.count;
  const again = website_id ? link('Crawl the website now', `websites/${website_id}`) : link('Upload the list', 'new', { tab: 'file' });
  return reused && [`Not fetched: ${plural(reused, 'page')}, taken from an earlier run and unchecked for changes. `, may('write') && [again, ' to fetch them again.']];
}

import { get } from '../lib/api.js';
import { field, filters, select } from '../lib/form.js';
import { count, duration, shortURL, when } from '../lib/format.js';
import { heading, link, muted } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { byNumber, paged, table } from '../lib/table.js';
import { jobStatus } from './job-result.js';

const statuses = ['pending', 'running', 'paused', 'cancelling', 'completed', 'failed', 'cancelled'];

/** @param {View} view */
export function jobsPage({ query: { status }, signal }) {
  return [
    heading('Jobs'),
    filters(field('Status', select('status', [['', 'Any'], ...statuses], status))),
    jobList({ status }, signal, status
      ? empty(`No job is ${status}`, link('Show all jobs', 'jobs'))
      : empty('No job has run yet', link('Start a crawl', 'new'), ' from a URL, a file or a website.')),
  ];
}

/** @param {import('../lib/api.js').Query} filter @param {AbortSignal} signal @param {Child} none */
export function jobList(filter, signal, none) {
  /** @type {(page?: string) => Promise<Schemas['ListJobsResponse']>} */
  const load = (page) => get('/jobs', { ...filter, page, limit: 25 });
  return paged('jobs', (page) => load(page).then(byNumber), ({ items }) => (items.length > 0 ? jobTable(items) : none), { signal, ms: 2000, while: () => true });
}

/** @param {Job} job */
export function jobName({ website_name, seed_url, job_type }) {
  return website_name ?? (seed_url ? shortURL(seed_url) : job_type === 'discovery' ? 'Pages for the catalog' : 'List of URLs');
}

/** @param {Job} job */
export function jobKind({ mode, job_type, schedule_id }) {
  return mode ?? (job_type === 'scheduled' && !schedule_id ? 'on demand' : job_type.replaceAll('_', ' '));
}

/** @param {Job} job */
export function elapsed({ duration_seconds, started_at }) {
  return duration(duration_seconds ?? (started_at ? (Date.now() - Date.parse(started_at)) / 1000 : null));
}

/** @param {Job[]} jobs */
export function jobTable(jobs) {
  return table(jobs, [
    ['Job', (job) => link(jobName(job), `jobs/${job.id}`), 'wide'],
    ['Status', jobStatus],
    ['Kind', (job) => muted(jobKind(job)), 'minor'],
    ['Records', (job) => count(job.counts?.records), 'number'],
    ['Failed', (job) => count(job.counts?.failed), 'number minor'],
    ['Left', (job) => count(job.counts?.open), 'number minor'],
    ['Duration', elapsed, 'number minor'],
    ['Created', (job) => when(job.created_at), 'minor'],
  ]);
}

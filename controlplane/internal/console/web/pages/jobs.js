import { get, may } from '../lib/api.js';
import { field, filters, select } from '../lib/form.js';
import { count, shortURL, when } from '../lib/format.js';
import { heading, link, muted } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { byNumber, paged, table } from '../lib/table.js';
import { elapsed, left } from './job-figures.js';
import { jobStatus } from './job-result.js';

const statuses = ['pending', 'running', 'paused', 'cancelling', 'completed', 'failed', 'cancelled'];

/** @param {View} view */
export function jobsPage({ query: { status }, signal }) {
  return [
    heading('Jobs'),
    filters(field('Status', select('status', [['', 'Any'], ...statuses], status))),
    jobList({ status }, signal, status
      ? empty(`No job is ${status}`, link('Show all jobs', 'jobs'))
      : empty('No job has run yet', may('write') && [link('Start a crawl', 'new'), ' from a URL, a file or a website.'])),
  ];
}

/** @param {import('../lib/api.js').Query} filter @param {AbortSignal} signal @param {Child} none */
export function jobList(filter, signal, none) {
  /** @type {(page?: string) => Promise<Schemas['ListJobsResponse']>} */
  const load = (page) => get('/jobs', { ...filter, page, limit: 25 });
  return paged('jobs', (page) => load(page).then(byNumber), ({ items }) => (items.length > 0 ? jobTable(items) : none), { signal, ms: 2000, while: () => true });
}

/** @param {Job} job */
export function jobName({ name, website_name, seed_url, source, job_type }) {
  return name ?? website_name ?? source ?? (seed_url ? shortURL(seed_url) : job_type === 'discovery' ? 'Pages for the catalog' : 'List of URLs');
}

/** @type {Record<string, string>} */
const kinds = { scheduled: 'on demand', seed_template: 'on demand', seed_adhoc: 'on demand', url_list: 'list', reextract: 're-extraction' };

/** @param {Job} job */
export function jobKind({ mode, job_type, schedule_id }) {
  const kind = mode ?? job_type;
  return schedule_id && !mode ? 'scheduled' : kinds[kind] ?? kind;
}

/** @param {Job[]} jobs */
export function jobTable(jobs) {
  return table(jobs, [
    ['Job', (job) => link(jobName(job), `jobs/${job.id}`), 'wide'],
    ['Status', jobStatus],
    ['Kind', (job) => muted(jobKind(job)), 'minor'],
    ['Records', (job) => count(job.counts?.records), 'number'],
    ['Failed', (job) => count(job.counts?.failed), 'number minor'],
    ['Left', left, 'number minor'],
    ['Duration', elapsed, 'number minor'],
    ['Created', (job) => when(job.created_at), 'minor'],
  ]);
}

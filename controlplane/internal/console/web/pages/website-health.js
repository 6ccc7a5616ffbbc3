// The columns that tell how a website is doing.

import { h } from '../lib/dom.js';
import { badge, count, when } from '../lib/format.js';
import { link, muted } from '../lib/layout.js';
import { describeSchedule } from '../lib/timing.js';
import { jobStatus } from './job-result.js';

/** @type {import('../lib/table.js').Column<Website>[]} */
export const healthColumns = [
  ['Last run', lastRun],
  ['Rows', ({ last_job }) => count(last_job?.counts?.records), 'number minor'],
  ['Changes', changes, 'minor'],
  ['Next run', nextRun],
];

/** @param {Child} main @param {Child} detail */
export const twoLines = (main, detail) => [main, detail && h('small', { class: 'detail' }, detail)];

/** @param {Website} website */
function lastRun({ last_job: job }) {
  return job ? twoLines(link(jobStatus(job), `jobs/${job.id}`), when(job.completed_at)) : muted('never');
}

/** @param {Website} website */
function changes({ last_job: job, last_changes: found }) {
  if (!job) return count(undefined);
  if (!found) return muted(job.status === 'completed' ? 'not counted' : 'cannot tell');
  if (!found.previous_job_id) return muted('nothing to compare');
  const kinds = /** @type {const} */ (['new', 'changed', 'gone']).filter((kind) => found[kind] > 0);
  if (kinds.length === 0) return muted(found.conclusive ? 'none' : 'cannot tell');
  const summary = kinds.map((kind) => `${count(found[kind])} ${kind}`).join(', ');
  return twoLines(link(summary, `jobs/${job.id}`, { tab: 'changes' }), !found.conclusive && 'in what it saw');
}

/** @param {Website} website */
function nextRun({ status, schedule, next_run_at, current_job: job }) {
  const plan = schedule && schedule.status !== 'completed' && describeSchedule(schedule);
  if (status === 'paused') return twoLines([badge('paused'), job && [' ', link(jobStatus(job), `jobs/${job.id}`)]], plan);
  if (job) return twoLines(link(jobStatus(job), `jobs/${job.id}`), plan);
  if (next_run_at) return twoLines(when(next_run_at), next_run_at === schedule?.next_run_at ? plan : 'for a seed');
  return twoLines(schedule?.status === 'paused' ? badge('paused', 'schedule paused') : muted('on demand'), plan);
}

// The one word for how a job is going, or how it went.

import { badge } from '../lib/format.js';

/** @typedef {Pick<Job, 'status' | 'waiting' | 'incomplete' | 'fault' | 'stop_reason' | 'counts'>} Standing */

/**
 * Is the job's status, unless that would mislead. A job that ran to its end is "limited" if a limit of its own
 * stopped it, "incomplete" if anything else may have cost it pages, and "empty" if it has no record.
 * @param {Standing} job
 */
export function jobResult({ status, waiting, incomplete, fault, stop_reason, counts }) {
  if (status === 'running' && waiting) return 'waiting';
  if (status !== 'completed') return status;
  if (incomplete) return !fault && (stop_reason === 'max_pages' || stop_reason === 'max_depth') ? 'limited' : 'incomplete';
  return counts?.records === 0 ? 'empty' : 'completed';
}

/** @param {Standing} job */
export const jobStatus = (job) => badge(jobResult(job));

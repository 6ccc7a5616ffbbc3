import { get, may, send } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ask, button, field, input } from '../lib/form.js';
import { money } from '../lib/format.js';
import { go, href, reload } from '../lib/router.js';
import { notify } from '../lib/states.js';
import { openJob } from './crawl.js';
import { exportButton } from './export.js';

/** Returns the buttons that apply to a job as it stands. @param {Job} job */
export function jobActions(job) {
  return [may('write') && steering(job), (job.counts?.records ?? 0) > 0 && exportButton(`/jobs/${job.id}/export`)];
}

/**
 * Offers a retry where it has something to do, and stays with the job, which takes in the results. A retry's own
 * failures are its crawl's, and are retried there.
 * @param {Job} job @param {string} [reason] the default is all
 */
export function retryButton(job, reason) {
  const hasWork = job.retryable_reasons.some((retryable) => !reason || retryable === reason);
  return may('write') && hasWork && job.mode !== 'retry'
    && button(`Retry ${reason ?? 'failures'}`, () => send('POST', `/jobs/${job.id}/retry`, { reasons: reason ? [reason] : [] }).then(() => reload()));
}

/** @param {Job} job */
function steering(job) {
  const { id, status, completed_at, counts, waiting_reason, website_id } = job;
  /** @param {string} verb @param {object} [body] */
  const act = (verb, body = {}) => send('POST', `/jobs/${id}/${verb}`, body);
  const cancel = () => ask('Cancel this job?', 'Cancel the job', ({ reason }) => act('cancel', { reason }).then(() => reload()),
    h('p', {}, 'Its records so far are kept. A cancelled job cannot be resumed.'), field('Reason (optional)', input('reason')));
  const reextract = () => ask('Extract again?', 'Re-extract', () => openJob(act('reextract')),
    h('p', {}, `A new job reads the archived pages${website_id ? ' with the website\'s current selectors' : ' again'}, and fetches nothing.`));
  return [
    waiting_reason === 'budget' && button('Raise the budget', () => raiseBudget(id), { class: 'primary' }),
    ['pending', 'running'].includes(status) && button('Pause', () => act('pause').then(() => reload())),
    status === 'paused' && button('Resume', () => act('resume').then(() => reload()), { class: 'primary' }),
    !completed_at && status !== 'cancelling' && button('Cancel', cancel),
    retryButton(job),
    completed_at && !job.website_deleted && (counts?.stored ?? 0) > 0 && button('Re-extract', reextract),
    completed_at && job.mode !== 'retry' && button('Delete', () => remove(job)),
  ];
}

/** @param {Job} job */
function remove({ id, website_id, website_deleted }) {
  /** @param {{pending?: string | null}} reply */
  const leave = ({ pending }) => {
    notify(pending ? 'Job deleted. Some of its space is not free yet.' : 'Job deleted.');
    go(href('jobs'));
  };
  ask('Delete this job?', 'Delete the job', ({ force }) => send('DELETE', `/jobs/${id}?force=${!!force}`).then(leave),
    h('p', {}, 'Its records, retries and re-extractions are deleted for good. What other jobs share is kept.'),
    !!website_id && !website_deleted && field('Force the deletion if it has the website\'s latest rows', input('force', { type: 'checkbox' }),
      'Each such row goes back to its earlier record, or leaves the website if it has none.'));
}

/** @param {string} id */
async function raiseBudget(id) {
  /** @type {Schemas['Budget']} */
  const budget = await get(`/jobs/${id}/budget`);
  /** @param {'per_job_usd' | 'per_day_usd'} name */
  const amount = (name) => input(name, { type: 'number', min: 0, step: 'any', value: budget[name] });
  /** @param {string | undefined} usd */
  const given = (usd) => (usd ? Number(usd) : undefined);
  ask('Raise the budget', 'Save',
    (values) => send('PUT', `/jobs/${id}/budget`, { per_job_usd: given(values.per_job_usd), per_day_usd: given(values.per_day_usd) }).then(() => reload()),
    field('Dollars for the job', amount('per_job_usd'), `${money(budget.spent_usd)} is spent.`),
    field('Dollars a day', amount('per_day_usd'), `${money(budget.spent_today_usd)} is spent today.`));
}

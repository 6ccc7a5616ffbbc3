import { get } from '../lib/api.js';
import { link } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { recordTable } from './records.js';

/** @param {import('./job.js').LiveJob} live @param {View} view */
export function recordsTab(live, { id, signal }) {
  /** @type {(query: URLSearchParams) => Promise<Schemas['ListPagesResponse']>} */
  const load = (query) => get(`/jobs/${id}/pages?${query}`);
  const none = () => (live.job.completed_at
    ? empty('This job stored no record', link('See what became of its URLs', `jobs/${id}`, { tab: 'failures' }))
    : empty('No record yet', 'They appear here as they are stored. ', link('Watch the log', `jobs/${id}`, { tab: 'log' })));
  return recordTable(load, none, { signal, ms: 1000, while: () => !live.job.completed_at });
}

import { download, withQuery } from '../lib/api.js';
import { ask, button, field, select } from '../lib/form.js';

/** @type {[string, string][]} */
export const rowFormats = [['csv', 'CSV'], ['jsonl', 'JSON lines']];

/** Returns a button that asks for a format, then saves an export. @param {string} path @param {[string, string][]} formats @param {import('../lib/api.js').Query} [query] */
export function exportButton(path, formats = [...rowFormats, ['parquet', 'Parquet'], ['warc.gz', 'WARC, the pages as they were served']], query = {}) {
  return button('Export', () => ask('Export', 'Download', ({ format }) => download(withQuery(path, { ...query, format })), field('Format', select('format', formats))));
}

import { download } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { ask, button, field, input, select } from '../lib/form.js';
import { parameters, selection } from './records-selection.js';

/** @type {[string, string][]} */
export const rowFormats = [['csv', 'CSV'], ['jsonl', 'JSON lines']];

/** @type {[string, string][]} */
const shapes = [
  ['rows', 'Rows: the fields, as in the table'],
  ['records', 'Full records: all that is known of each page'],
  ['warc', 'WARC: the pages as they were served'],
];

/** Returns a button that exports a job's or a website's records, as the table has selected them. @param {string} path */
export const exportButton = (path) => button('Export', () => askForExport(path));

/** @param {string} path */
function askForExport(path) {
  const chosen = selection(), narrowed = chosen.q !== '' || chosen.where.length > 0;
  const shape = select('shape', shapes);
  const formats = field('Format', select('format', [...rowFormats, ['parquet', 'Parquet']]));
  shape.addEventListener('change', () => { formats.hidden = shape.value === 'warc'; });
  /** @param {import('../lib/form.js').Values} values */
  const save = ({ format = '', matching }) => {
    const wanted = matching ? chosen : { ...chosen, q: '', where: [] };
    const query = shape.value === 'warc'
      ? parameters({ ...wanted, sort: '' }, { format: 'warc.gz' })
      : parameters(wanted, { format, rows: shape.value === 'rows' ? 'true' : '' });
    return download(`${path}?${query}`);
  };
  ask('Export', 'Download', save, field('Content', shape), formats,
    narrowed && field('Only the records that match the search and filters', input('matching', { type: 'checkbox', checked: true })),
    chosen.sort && h('small', {}, 'Rows and records are sorted as in the table.'));
}

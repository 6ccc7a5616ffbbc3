import { get } from '../lib/api.js';
import { barChart } from '../lib/chart.js';
import { h } from '../lib/dom.js';
import { filters, select } from '../lib/form.js';
import { count, money } from '../lib/format.js';
import { card, heading, stats } from '../lib/layout.js';
import { empty } from '../lib/states.js';
import { table } from '../lib/table.js';

const tones = ['first', 'second', 'third', 'fourth'];

/** @param {string | null | undefined} service */
const nameOf = (service) => service?.replaceAll('_', ' ') ?? '';

/** Returns the first days of the latest periods, in UTC, oldest first. A week starts on Monday. @param {string} unit */
function periods(unit) {
  const now = new Date(), [year, month, day] = [now.getUTCFullYear(), now.getUTCMonth(), now.getUTCDate()];
  /** @param {number} back */
  const start = (back) => (unit === 'month'
    ? Date.UTC(year, month - back)
    : Date.UTC(year, month, unit === 'week' ? day - (now.getUTCDay() + 6) % 7 - 7 * back : day - back));
  return Array.from({ length: unit === 'day' ? 30 : 12 }, (_, back) => new Date(start(back)).toISOString().slice(0, 10)).reverse();
}

/** @param {View} view */
export async function costsPage({ query: { by } }) {
  const unit = by === 'week' || by === 'month' ? by : 'day', starts = periods(unit);
  /** @type {(group_by: string) => Promise<Schemas['SumCostsResponse']>} */
  const sum = (group_by) => get('/costs', { group_by, since: `${starts[0]}T00:00:00Z` });
  const [cells, byPeriod, byService] = await Promise.all([sum(`${unit},service`), sum(unit), sum('service')]);
  const units = select('by', [['day', 'By day, last 30'], ['week', 'By week, last 12'], ['month', 'By month, last 12']], unit);
  units.ariaLabel = 'Period';
  const top = heading('Costs', { actions: filters(units) });
  if (cells.calls === 0) return [top, empty('Nothing was spent in this time',
    'Calls to a search, fetch or extraction provider are counted here. Plain crawling calls none.')];

  const services = byService.items.map(({ service }) => service ?? '');
  /** @param {string | null | undefined} period @param {string} service */
  const spent = (period, service) => cells.items.find((cell) => cell.period?.slice(0, 10) === period?.slice(0, 10) && cell.service === service)?.amount_usd ?? 0;
  const bars = starts.map((label) => ({ label, values: services.map((service) => Number(spent(label, service))) }));
  /** @typedef {import('../lib/table.js').Column<Schemas['CostGroup']>} Column */
  /** @type {Column[]} */
  const perService = services.map((service) => [nameOf(service), ({ period }) => money(spent(period, service)), 'number minor']);
  return [top, h('div', { class: 'stack' },
    stats([['Total', money(cells.total_usd)], ['Calls', count(cells.calls)],
      ...byService.items.map(({ service, amount_usd }) => /** @type {[string, Child]} */ ([nameOf(service), money(amount_usd)]))]),
    card(`Spend by ${unit} (UTC)`, barChart('Spend', bars, services.map((service, i) => ({ name: nameOf(service), tone: tones[i % tones.length] ?? '' })), money)),
    table([...byPeriod.items].sort((a, b) => String(b.period).localeCompare(String(a.period))), [
      [unit === 'day' ? 'Day' : `The ${unit} from`, ({ period }) => period?.slice(0, 10)], ...perService,
      ['Calls', ({ calls }) => count(calls), 'number'], ['Total', ({ amount_usd }) => h('strong', {}, money(amount_usd)), 'number'],
    ]))];
}

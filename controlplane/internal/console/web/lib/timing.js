// Turns a config's schedule into what a person says, such as "daily at 06:30", and back.

/** @typedef {{type?: unknown, cron?: unknown, timezone?: unknown, every?: unknown, at?: unknown}} Written a schedule as a config has it */

/**
 * Each part is text, as its field holds it. Which of them count depends on repeat.
 * @typedef {object} Timing
 * @property {string} repeat "hourly", "daily", "weekly", "monthly", "every", "cron", "once", or empty for no schedule
 * @property {string} minute
 * @property {string} time like 06:30
 * @property {string[]} days of the week
 * @property {string} day of the month
 * @property {string} count
 * @property {string} unit
 * @property {string} cron
 * @property {string} zone
 * @property {string} at in the browser's zone, like 2026-01-31T06:30
 */

export const ownZone = new Intl.DateTimeFormat().resolvedOptions().timeZone;
export const weekdays = ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'];
/** @type {[letter: string, name: string, seconds: number][]} */
export const units = [['s', 'second', 1], ['m', 'minute', 60], ['h', 'hour', 3600], ['d', 'day', 86_400], ['w', 'week', 604_800]];

/** Knows a zone by any of its names. @param {string} timeZone */
export function isOwnZone(timeZone) {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone === ownZone;
  } catch {
    return false;
  }
}

/** @param {Written | undefined} schedule @returns {Timing} */
export function readTiming(schedule) {
  const tomorrow = wallClock(Date.now() + 86_400_000).slice(0, 10);
  const usual = {
    repeat: '', minute: '0', time: '06:00', days: ['Mon'], day: '1', count: '6', unit: 'h', cron: '0 6 * * *', zone: ownZone, at: `${tomorrow}T06:00`,
  };
  if (!schedule) return usual;
  const { type, cron, timezone, every, at } = schedule;
  if (type === 'once' || (!type && !cron && !every)) return { ...usual, repeat: 'once', at: wallClock(Date.parse(String(at))) };
  if (every && !cron) return { ...usual, repeat: 'every', ...readInterval(String(every)) };
  return { ...usual, repeat: 'cron', cron: String(cron ?? ''), zone: String(timezone || 'UTC'), ...readCron(String(cron)) };
}

/** @param {number} ms @returns {string} empty if it is no time */
function wallClock(ms) {
  return Number.isNaN(ms) ? '' : new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** Gives an interval in the largest unit that divides it. @param {string} every */
function readInterval(every) {
  let seconds = Number(every) || 0;
  for (const [letter, , length] of units) {
    for (const [, count] of every.matchAll(new RegExp(`([\\d.]+) *${letter}`, 'g'))) seconds += Number(count) * length;
  }
  const [unit, , length] = units.findLast((each) => seconds % each[2] === 0) ?? ['s', '', 1];
  return seconds > 0 ? { count: String(seconds / length), unit } : { count: '' };
}

/** Gives nothing for an expression that has no plainer form. @param {string} cron @returns {Partial<Timing>} */
function readCron(cron) {
  const [, minute, hour = '', day = '', week = ''] = /^([0-5]?\d) (\*|[01]?\d|2[0-3]) (\*|[1-9]|[12]\d|3[01]) \* (\S+)$/.exec(cron) ?? [];
  if (!minute) return {};
  if (hour === '*') return day === '*' && week === '*' ? { repeat: 'hourly', minute } : {};
  const time = `${hour.padStart(2, '0')}:${minute.padStart(2, '0')}`;
  if (week === '*') return day === '*' ? { repeat: 'daily', time } : { repeat: 'monthly', time, day };
  const days = readDays(week);
  return days && day === '*' ? { repeat: 'weekly', time, days } : {};
}

/** Reads a list of days and ranges, such as 1-3,sat. @param {string} field */
function readDays(field) {
  const numbered = weekdays.reduce((text, name, i) => text.replaceAll(name.toLowerCase(), String((i + 1) % 7)), field.toLowerCase());
  const chosen = new Set();
  for (const part of numbered.split(',')) {
    const [, first, last = first] = /^([0-7])(?:-([0-7]))?$/.exec(part) ?? [];
    if (!(Number(first) <= Number(last))) return undefined;
    for (let n = Number(first); n <= Number(last); n++) chosen.add(n || 7);
  }
  return weekdays.filter((_, i) => chosen.has(i + 1));
}

/** @param {Timing} timing @returns {Written | undefined} */
export function writeTiming({ repeat, minute, time, days, day, count, unit, cron, zone, at }) {
  const clock = time.split(':').slice(0, 2).map(Number).reverse().join(' ');
  switch (repeat) {
    case 'hourly': return { cron: `${Number(minute)} * * * *`, timezone: zone };
    case 'daily': return { cron: `${clock} * * *`, timezone: zone };
    case 'weekly': return { cron: `${clock} * * ${days.join(',').toLowerCase()}`, timezone: zone };
    case 'monthly': return { cron: `${clock} ${Number(day)} * *`, timezone: zone };
    case 'cron': return { cron: cron.trim(), timezone: zone };
    case 'every': return { every: `${Number(count)}${unit}` };
    case 'once': return { type: 'once', at: at ? new Date(at).toISOString() : undefined };
    default: return undefined;
  }
}

/** Names the zone only if it is not the browser's. @param {Schemas['Schedule']} schedule */
export function describeSchedule(schedule) {
  const { repeat, minute, time, days, day, count, unit, cron, zone } = readTiming({ ...schedule, every: schedule.every_seconds });
  const where = isOwnZone(zone) ? '' : ` ${zone}`, name = units.find(([letter]) => letter === unit)?.[1];
  switch (repeat) {
    case 'hourly': return `hourly at :${minute.padStart(2, '0')}${where}`;
    case 'daily': return `daily at ${time}${where}`;
    case 'weekly': return `${days.join(', ')} at ${time}${where}`;
    case 'monthly': return `monthly on day ${day} at ${time}${where}`;
    case 'cron': return `cron ${cron}${where}`;
    case 'every': return count === '1' ? `every ${name}` : `every ${count} ${name}s`;
    default: return repeat;
  }
}

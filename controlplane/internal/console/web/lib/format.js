// Turns values into what a person reads.

import { h } from './dom.js';

const dash = '–';
const whole = new Intl.NumberFormat('en');
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD', maximumFractionDigits: 5 });
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

/** @param {number | null | undefined} n */
export const count = (n) => (n == null ? dash : whole.format(n));

/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? '' : 's'}`;

/** @param {number | string} usd */
export const money = (usd) => dollars.format(Number(usd));

/** @param {number} n */
export function bytes(n) {
  return n < 1e3 ? `${n} B` : n < 1e6 ? `${(n / 1e3).toFixed(1)} kB` : `${(n / 1e6).toFixed(1)} MB`;
}

/** @param {number | null | undefined} seconds */
export function duration(seconds) {
  if (seconds == null) return dash;
  const s = Math.round(seconds);
  if (s < 60) return s < 1 ? '<1 s' : `${s} s`;
  return s < 3600 ? `${Math.floor(s / 60)} min ${s % 60} s` : `${Math.floor(s / 3600)} h ${Math.floor(s / 60) % 60} min`;
}

/** @param {string} time */
export const dateTime = (time) => new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

/** Returns the start of a local day, some days on. @param {string | undefined} date @param {number} days */
export function midnight(date, days) {
  const time = new Date(`${date}T00:00:00`);
  return Number.isNaN(time.setDate(time.getDate() + days)) ? undefined : time.toISOString();
}

/** Says how long ago, or how soon, with the full time on hover. @param {string | null | undefined} time */
export function when(time) {
  if (!time) return dash;
  const seconds = (Date.parse(time) - Date.now()) / 1000, size = Math.abs(seconds);
  /** @type {[number, Intl.RelativeTimeFormatUnit]} */
  const [length, unit] = size < 3600 ? [60, 'minute'] : size < 86_400 ? [3600, 'hour'] : [86_400, 'day'];
  const near = seconds > 5 ? 'in a moment' : 'just now';
  return h('time', { datetime: time, title: dateTime(time) }, size < 60 ? near : relative.format(Math.trunc(seconds / length), unit));
}

/** Writes any scraped value on one line. @param {unknown} value @returns {string} */
export function text(value) {
  if (value == null) return '';
  if (Array.isArray(value)) return value.map(text).join(', ');
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** @param {string} url */
export const shortURL = (url) => url.replace(/^https?:\/\//, '');

/** Links to a crawled address, unless it is of a kind that could run. @param {string} url @param {Child} [label] */
export function outLink(url, label = url) {
  return /^https?:\/\//i.test(url) ? h('a', { href: url, target: '_blank', rel: 'noopener noreferrer' }, label) : label;
}

/** @type {Record<string, string>} */
const tones = Object.fromEntries(Object.entries({
  good: 'completed active healthy stored new enriched',
  busy: 'running open changed',
  warn: 'paused cancelling waiting drift repair gate budget quota outage host fleet source skeleton incomplete skipped refused',
  bad: 'failed failing empty schedule unhealthy gone revoked',
}).flatMap(([tone, words]) => words.split(' ').map((word) => [word, tone])));

/** @param {string} word a status, state or kind @param {string} [label] */
export const badge = (word, label = word) => h('span', { class: `badge ${tones[word] ?? ''}` }, label);

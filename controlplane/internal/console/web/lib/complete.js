// Decides what may be written at the caret of a config in YAML.

import { placesInYAML } from './locate.js';
import { shapeAt, typeOf, valuesOf } from './schema.js';

/** @typedef {import('./schema.js').Shape} Shape */
/** @typedef {import('./schema.js').Trail} Trail */
/** @typedef {{label: string, help: string, required: boolean, text: string, from: number, to: number}} Suggestion text replaces from..to */

/** @param {string} text @param {number} offset */
export const lineAt = (text, offset) => text.slice(0, offset).split('\n').length - 1;

/** Returns the column at which a row's key stands. @param {string} row */
export const columnOf = (row) => row.match(/^ *(- +)?/)?.[0].length ?? 0;

/**
 * Finds what the word after head would be: a key of the object at trail, or the value at trail.
 * @param {string[]} rows @param {number} line @param {string} head the row up to the word
 * @returns {{trail: Trail, taken?: unknown[], inline?: boolean} | undefined} taken is set for a key, and has the keys beside it
 */
function slot(rows, line, head) {
  const startsRow = columnOf(head) === head.length;
  const places = [...placesInYAML(rows.with(line, startsRow ? `${head}_:` : head).join('\n'))];
  const own = places.findLast(([, at]) => at === line)?.[0];
  if (!own || /\s#|^#/.test(head)) return undefined;
  if (!startsRow) return slotInRow(own, head.slice(columnOf(head)).replace(/^[^{[:]*: /, ''));
  const trail = own.slice(0, -1), beside = places.filter(([other]) => other.length === own.length && trail.every((part, i) => part === other[i]));
  return { trail, taken: beside.map(([other]) => other.at(-1)) };
}

/** Follows the brackets of a value that is written on one line. @param {Trail} own @param {string} value */
function slotInRow(own, value) {
  /** @type {{part?: string | number, taken: string[]}[]} */
  const open = [];
  if (!/^\s*$|^\s*[{[](.*[{[,:])?\s*$/.test(value)) return undefined;
  for (const [token, key] of value.matchAll(/"(?:[^"\\]|\\.)*"|'[^']*'|([\w$]+): |[{}[\],]/g)) {
    const last = open.at(-1);
    if (token === '{' || token === '[') open.push({ part: token === '[' ? 0 : undefined, taken: [] });
    else if (token === '}' || token === ']') open.pop();
    else if (last && token === ',' && last.part !== 0) last.part = undefined;
    else if (last && key) last.taken.push(last.part = key);
  }
  const last = open.at(-1);
  return { trail: [...own, ...open.flatMap(({ part }) => part ?? [])], taken: last?.part === undefined ? last?.taken : undefined, inline: true };
}

/** Returns what follows a key, up to where its value is typed. @param {Shape | undefined} shape @param {number} column */
function opening(shape, column) {
  const below = `:\n${' '.repeat(column + 2)}`;
  return typeOf(shape) === 'object' ? below : typeOf(shape) === 'array' ? `${below}- ` : ': ';
}

/**
 * Lists the keys or values that fit at an offset and hold the word typed so far.
 * @param {Shape} schema @param {string} text @param {number} offset
 * @returns {Suggestion[]}
 */
export function suggest(schema, text, offset) {
  const line = lineAt(text, offset), row = text.slice(0, offset).split('\n').at(-1) ?? '';
  const word = row.match(/[\w$]*$/)?.[0] ?? '', head = row.slice(0, row.length - word.length);
  const [, tail = '', colon] = text.slice(offset).match(/^([\w$]*)(:)?/) ?? [];
  const found = slot(text.split('\n'), line, head);
  if (!found) return [];
  // A key typed right under a list starts a new item of it.
  const dash = found.taken && !found.inline && typeOf(shapeAt(schema, found.trail)) === 'array' ? '- ' : '';
  const trail = dash ? [...found.trail, 0] : found.trail, shape = shapeAt(schema, trail);
  const span = { from: offset - word.length, to: offset + tail.length };

  /** @param {string} label */
  const key = (label) => {
    const inner = shapeAt(schema, [...trail, label]), after = colon ? '' : found.inline ? ': ' : opening(inner, head.length + dash.length);
    return { ...span, label, help: inner?.description ?? '', required: shape?.required?.includes(label) ?? false, text: dash + label + after };
  };
  const all = found.taken
    ? Object.keys(shape?.properties ?? {}).filter((label) => !found.taken?.includes(label) && label !== '$schema').map(key)
    : valuesOf(shape).map((label) => ({ ...span, label, help: '', required: false, text: label }));
  /** @param {Suggestion} suggestion */
  const rank = ({ label, required }) => (label === word ? 0 : label.startsWith(word) ? 2 : 4) + (required ? 0 : 1);
  return all.filter(({ label }) => label.includes(word)).sort((a, b) => rank(a) - rank(b));
}

/**
 * Says where a new key goes: on the caret's line if that has nothing, inside the block that the line opens, or else after its value.
 * @param {Shape} schema @param {string} text @param {number} offset
 * @returns {{at: number, lead: string}} lead is to be put in at that offset
 */
export function roomForKey(schema, text, offset) {
  const rows = text.split('\n'), line = lineAt(text, offset), row = rows[line] ?? '', column = columnOf(row);
  /** @param {number} last */
  const endOf = (last) => rows.slice(0, last + 1).join('\n').length;
  if (column === row.length) return { at: endOf(line), lead: '' };

  const places = [...placesInYAML(text)], own = places.findLast(([, at]) => at === line)?.[0];
  if (!own) return { at: endOf(line), lead: `\n${' '.repeat(column)}` };
  const inside = places.filter(([trail]) => trail.length > own.length && own.every((part, i) => part === trail[i]));
  if (/:\s*(#.*)?$/.test(row) && shapeAt(schema, own)?.properties) {
    const first = inside[0] && rows[inside[0][1]];
    return { at: endOf(line), lead: `\n${' '.repeat(first ? columnOf(first) : column + 2)}` };
  }
  let last = inside.at(-1)?.[1] ?? line;
  while ((rows[last + 1] ?? '').search(/\S/) > column) last++;
  return { at: endOf(last), lead: `\n${' '.repeat(column)}` };
}

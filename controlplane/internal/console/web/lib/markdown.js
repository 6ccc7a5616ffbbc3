// Draws the Markdown that Trawl writes. Markup in it stays text, and an image is only a link.

import { h } from './dom.js';
import { outLink } from './format.js';
import { table } from './table.js';

// This, and the lengths in the patterns, bound the work on a text that a site has made to be slow.
const deepest = 12;

/** @param {string} flags @param {RegExp[]} patterns */
const anyOf = (flags, patterns) => new RegExp(patterns.map(({ source }) => source).join('|'), flags);

const span = anyOf('g', [
  /\\(?<escaped>[!-/:-@[-`{-~])/, /(?<br>\\\n|<br>)/,
  /(?<!`)(?<ticks>`{1,9})(?<code>[^`].{0,999}?)(?<!`)\k<ticks>(?!`)/,
  /!?\[(?<label>(?:\\.|!\[[^\]]{0,999}\]|[^\\[\]]){0,999})\]\((?<url>(?:\\.|[^\\\s)]){0,2000})\)/,
  /(?<marks>\*{1,3}|~~)(?<inner>(?:\\.|[^\\\s*])(?:\\.|\*\*[^*]{1,200}\*\*|\*[^*]{1,200}\*|[^\\*]){0,999}?)\k<marks>(?!\*)/,
]);
const block = anyOf('gm', [
  /^(?<fence>`{3,}|~{3,}).*\n(?<code>[^]*?)(?:^\k<fence>$|(?![^]))/, /^(?<level>#{1,6}) (?<title>.*)/, /^(?<rule>---+|\*\*\*+)$/,
  /(?<rows>^\|.*\n\|[-:| ]+(?:\n\|.*)*)/, /(?<quote>^>.*(?:\n>.*)*)/,
  /^(?<marker>[-*+] |\d{1,9}[.)] )(?<item>.*(?:\n+ .*)*)/, /(?<words>^.+(?:\n(?![-*+] |1[.)] |```|>|#{1,6} ).+)*)/,
]);

/** @param {string} source @param {number} [depth] @returns {Child} */
export function rendered(source, depth = 0) {
  if (depth > deepest) return source;
  return [...source.matchAll(block)].map(({ groups: { code, level, title = '', rule, rows, quote, marker, item = '', words = '' } = {} }) => {
    if (code !== undefined) return h('pre', {}, code);
    if (level) return h(level.length < 3 ? 'h3' : 'h4', {}, inline(title));
    if (rule) return h('hr');
    if (rows) return grid(rows);
    if (quote) return h('blockquote', {}, rendered(quote.replace(/^> ?/gm, ''), depth + 1));
    if (!marker) return h('p', {}, inline(words));
    const entry = h('li', {}, rendered(item.replaceAll(`\n${' '.repeat(marker.length)}`, '\n'), depth + 1));
    return /\d/.test(marker) ? h('ol', { start: parseInt(marker, 10) }, entry) : h('ul', {}, entry);
  });
}

/** @param {string} source */
function grid(source) {
  const [head = [], , ...rows] = source.split('\n').map((line) => line.split(/(?<!\\)\|/).slice(1, -1).map((cell) => cell.trim().replaceAll('\\|', '|')));
  if (head.length * rows.length > source.length) return h('pre', {}, source);
  return table(rows, head.map((name, i) => [inline(name), (row) => inline(row[i] ?? ''), 'wrap']));
}

/** @param {string} source @param {number} [depth] @returns {Child[]} */
function inline(source, depth = 0) {
  if (depth > deepest) return [source];
  /** @type {Child[]} */
  const parts = [];
  let done = 0;
  for (const { 0: all, index, groups: { escaped, code, label, url = '', marks, inner = '', br } = {} } of source.matchAll(span)) {
    parts.push(source.slice(done, index), escaped, code && h('code', {}, code), br && h('br'),
      label !== undefined && outLink(url.replace(/\\(.)/g, '$1'), label ? inline(label, depth + 1) : 'image'),
      marks && h(marks === '~~' ? 's' : marks === '*' ? 'em' : 'strong', {}, inline(inner, depth + 1)));
    done = index + all.length;
  }
  return [...parts, source.slice(done)];
}

// Shows how two texts differ: by line, and within a changed line by word.

import { h } from './dom.js';
import { edits, newBudget } from './edits.js';
import { count, plural } from './format.js';

/** @typedef {import('./edits.js').Edit} Edit */
/** @typedef {import('./edits.js').Budget} Budget */
/** @typedef {[mark: Edit[0] | 'fold', content: () => Child]} Line */

const context = 2, linesAtOnce = 1000;
// Splitting a text into words costs about this many steps of a budget for each character, so a text of megabytes gets no marks.
const stepsToSplit = 20;

// In a script with no spaces each character is a word. A number keeps its separators.
const unspaced = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}';
const word = new RegExp(`(?:(?![${unspaced}])[\\p{L}\\p{N}]\\p{M}*|(?<=\\d)[.,](?=\\d)){1,100}|\\p{RI}{2}|[^](?:[\\p{M}\\p{EMod}]|\\u200d.){0,20}`, 'gu');

/**
 * Returns both texts with the words that differ marked. Texts with little in common get no marks.
 * @param {string} before @param {string} after @param {Budget} [budget]
 * @returns {[before: Child, after: Child]}
 */
export function markWords(before, after, budget = newBudget()) {
  const cost = (before.length + after.length) * stepsToSplit;
  if (cost > budget.steps) return [before, after];
  budget.steps -= cost;
  const all = edits(before.match(word) ?? [], after.match(word) ?? [], budget);
  const kept = all.reduce((sum, [mark, piece]) => sum + (mark === 'same' ? piece.trim().length : 0), 0);
  if (kept * 5 < Math.min(before.length, after.length) || kept === 0) return [before, after];
  return [marked(all.filter(([mark]) => mark !== 'ins')), marked(all.filter(([mark]) => mark !== 'del'))];
}

/** Makes one mark of each run of changed words, with the spaces between them. @param {Edit[]} side */
function marked(side) {
  /** @type {{changed: boolean, text: string}[]} */
  const runs = [];
  side.forEach(([mark, text], i) => {
    const last = runs.at(-1), changed = mark !== 'same' || (text === ' ' && !!last?.changed && (side[i + 1]?.[0] ?? 'same') !== 'same');
    if (last?.changed === changed) last.text += text;
    else runs.push({ changed, text });
  });
  return runs.map(({ changed, text }) => (changed ? h('mark', {}, text) : text));
}

/**
 * Returns the lines of a stretch that was replaced. Words are compared only once a line is shown.
 * @param {string[]} old @param {string[]} fresh @param {Budget} budget
 * @returns {Line[]}
 */
function replaced(old, fresh, budget) {
  /** @type {[Child, Child][]} */
  const pairs = [];
  const partners = partnersOf(old, fresh), back = new Map(partners.map((j, i) => [j, i]));
  /** @param {number} i */
  const pair = (i) => (pairs[i] ??= markWords(old[i] ?? '', fresh[partners[i] ?? -1] ?? '', budget));
  return /** @type {Line[]} */ ([
    ...old.map((_, i) => ['del', () => pair(i)[0]]),
    ...fresh.map((line, j) => ['ins', () => (back.has(j) ? pair(back.get(j) ?? 0)[1] : line)]),
  ]);
}

/** Returns the place in fresh of the line that each of old became, or -1. @param {string[]} old @param {string[]} fresh */
function partnersOf(old, fresh) {
  if (old.length === fresh.length || old.length * fresh.length > 400) return old.map((_, i) => i);
  /** @param {string} line */
  const wordsOf = (line) => new Set(line.slice(0, 500).match(word)?.filter((piece) => piece.trim()));
  const candidates = fresh.map(wordsOf);
  let from = 0;
  return old.map(wordsOf).map((words) => {
    const likeness = candidates.map((other, j) => (j < from ? 0 : [...words].filter((piece) => other.has(piece)).length / Math.max(words.size, other.size, 1)));
    const best = Math.max(0, ...likeness);
    if (best < 0.3) return -1;
    from = likeness.indexOf(best) + 1;
    return from - 1;
  });
}

/** @param {string} before @param {string} after @returns {Generator<Line>} */
function* lines(before, after) {
  const all = edits(before ? before.split('\n') : [], after ? after.split('\n') : [], newBudget()), budget = newBudget();
  for (let from = 0, to = 0; from < all.length; from = to) {
    const same = all[from]?.[0] === 'same';
    while (to < all.length && (all[to]?.[0] === 'same') === same) to++;
    const run = all.slice(from, to);
    /** @param {Edit[0]} wanted */
    const only = (wanted) => run.filter(([mark]) => mark === wanted).map(([, line]) => line);
    yield* same ? folded(only('same'), from > 0 ? context : 0, to < all.length ? context : 0) : replaced(only('del'), only('ins'), budget);
  }
}

/** Keeps some lines at each end of an unchanged stretch. @param {string[]} run @param {number} head @param {number} tail @returns {Line[]} */
function folded(run, head, tail) {
  /** @type {(line: string) => Line} */
  const same = (line) => ['same', () => line];
  const hidden = run.length - head - tail;
  return hidden <= 0 ? run.map(same) : [...run.slice(0, head).map(same), ['fold', () => plural(hidden, 'unchanged line')], ...run.slice(head + hidden).map(same)];
}

/** Shows the lines in which two texts differ, with a little of what surrounds them. @param {string} before @param {string} after */
export function difference(before, after) {
  if (before === after) return h('p', { class: 'muted' }, 'No difference.');
  const left = [...lines(before, after)], view = h('div', { class: 'diff' });
  const more = h('button', { type: 'button', onclick: () => show() });
  const show = () => {
    more.remove();
    view.append(...left.splice(0, linesAtOnce).map(([mark, content]) =>
      (mark === 'del' || mark === 'ins' ? h(mark, {}, content()) : h('div', { class: mark }, content()))));
    more.textContent = `Show more (${count(left.length)} left)`;
    if (left.length > 0) view.append(more);
  };
  show();
  return view;
}

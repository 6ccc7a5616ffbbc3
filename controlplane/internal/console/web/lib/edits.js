// Finds the fewest edits between two lists, by Myers's method, within a budget of work.

/** @typedef {[mark: 'same' | 'del' | 'ins', piece: string]} Edit */
/** @typedef {{steps: number}} Budget what is left, for all the comparisons that share it */

// The memory of a search grows with the square of this.
const mostEdits = 3000;

/** @returns {Budget} */
export const newBudget = () => ({ steps: 20_000_000 });

/** @param {Edit[0]} mark @param {string[]} pieces @returns {Edit[]} */
const all = (mark, pieces) => pieces.map((piece) => [mark, piece]);

/**
 * Returns the edits that turn a into b. Past the budget, the stretch that differs is replaced whole.
 * @param {string[]} a @param {string[]} b @param {Budget} budget
 */
export function edits(a, b, budget) {
  let head = 0, tail = 0;
  while (head < Math.min(a.length, b.length) && a[head] === b[head]) head++;
  while (head + tail < Math.min(a.length, b.length) && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const old = a.slice(head, a.length - tail), fresh = b.slice(head, b.length - tail), rounds = search(old, fresh, budget);
  const middle = rounds ? retrace(old, fresh, rounds) : all('del', old).concat(all('ins', fresh));
  return all('same', a.slice(0, head)).concat(middle, all('same', a.slice(a.length - tail)));
}

/** Returns where in a the path with n insertions starts, after the last round, and whether by one of them. @param {Int32Array | undefined} last @param {number} n */
function start(last, n) {
  const byDeleting = (last?.[n] ?? -1) + 1, byInserting = last?.[n - 1] ?? -1;
  return byInserting >= byDeleting ? { x: byInserting, inserts: true } : { x: byDeleting, inserts: false };
}

/** Round d holds, for each number of insertions among d edits, how far into a they get. @param {string[]} a @param {string[]} b @param {Budget} budget */
function search(a, b, budget) {
  /** @type {Int32Array[]} */
  const rounds = [];
  for (let d = 0; d <= mostEdits && budget.steps > 0 && a.length * b.length > 0; d++) {
    const last = rounds.at(-1), round = new Int32Array(d + 1);
    rounds.push(round);
    for (let n = 0; n <= d && budget.steps-- > 0; n++) {
      let { x } = start(last, n), y = x + 2 * n - d;
      for (; x < a.length && y < b.length && a[x] === b[y]; x++, y++) budget.steps--;
      round[n] = x;
      if (x === a.length && y === b.length) return rounds;
    }
  }
  return null;
}

/** @param {string[]} a @param {string[]} b @param {Int32Array[]} rounds */
function retrace(a, b, rounds) {
  /** @type {Edit[]} */
  const back = [];
  let x = a.length, y = b.length;
  for (let d = rounds.length - 1; d >= 0; d--) {
    const from = start(rounds[d - 1], (y - x + d) / 2);
    for (; x > from.x; y--) back.push(['same', a[--x] ?? '']);
    if (d > 0) back.push(from.inserts ? ['ins', b[--y] ?? ''] : ['del', a[--x] ?? '']);
  }
  return back.reverse();
}

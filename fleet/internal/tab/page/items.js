// @ts-check
// A list's items: which are new since the last turn, and which the page has dropped. An item is
// known by its content, since frameworks rebuild the nodes of old items and reuse them for new ones.

/**
 * @typedef {object} Sighting An item as it was last seen.
 * @property {string} key
 * @property {Element} node
 * @property {Element} copy
 * @property {Element | null} parent
 * @property {number} top Its distance from the top of what scrolls.
 */

/** All the items that scrolling has shown since the last turn, in order. @type {Sighting[]} */
let ledger = [];

/** The keys that the items' nodes had at the last turn. @type {Map<Element, string>} */
let marked = new Map();

/** Returns the items, less those inside another. */
function items() {
  /** @type {Element | undefined} */
  let outer;
  return select(scene.items).filter((item) => !outer?.contains(item) && (outer = item));
}

/** @param {string} text */
function digest(text) {
  let [a, b] = [0x811c9dc5, text.length];
  for (let i = 0; i < text.length; i++) {
    a = Math.imul(a ^ text.charCodeAt(i), 0x01000193);
    b = Math.imul(b ^ text.charCodeAt(i), 0x5bd1e995) ^ (b >>> 15);
  }
  return `${(a >>> 0).toString(36)}.${(b >>> 0).toString(36)}`;
}

/**
 * Returns what tells an item from others, or "" for an empty placeholder. Images count only where
 * there is nothing else, as lazy loading changes them.
 * @param {Element} item
 */
function keyOf(item) {
  const parts = item.shadowRoot ? [item, ...item.shadowRoot.children] : [item];
  /** @param {string} name */
  const values = (name) =>
    parts.flatMap((part) => [part, ...part.querySelectorAll(`[${name}]`)]).map((e) => e.getAttribute(name) ?? "").join(" ");
  const text = parts.map((part) => part.textContent).join(" ");
  const content = `${text} ${values("href")}`.trim() || values("data-src").trim() || values("src").trim();
  return content && digest(content.replace(/\s+/g, " "));
}

/**
 * Groups things by their keys, to be taken out one by one, so that equal items stay as many.
 * @template T
 * @param {T[]} things
 * @param {(thing: T) => string} key
 * @returns {(key: string) => T | undefined}
 */
function stock(things, key) {
  const groups = Map.groupBy(things, key);
  return (wanted) => groups.get(wanted)?.shift();
}

/**
 * Enters the present items in the ledger.
 * @param {Element} scroller
 */
function record(scroller) {
  const origin = viewportOf(scroller).top - scroller.scrollTop;
  const present = items()
    .map((node) => ({ node, key: keyOf(node), box: node.getBoundingClientRect() }))
    .filter(({ key }) => key);
  // A list that reuses its nodes moves them by style, and leaves their order in the DOM alone.
  if (present.every(({ box }) => box.height > 0)) present.sort((a, b) => Math.round(a.box.top - b.box.top));

  const take = stock(ledger, (sighting) => sighting.key);
  const known = present.map(({ key }) => take(key));
  const claimed = new Set(known);
  const unclaimed = new Map(ledger.filter((s) => !claimed.has(s)).map((s) => [s.node, s]));
  present.forEach(({ node, key, box }, i) => {
    const top = box.top - origin;
    const former = unclaimed.get(node);
    const edited = former && Math.abs(former.top - top) <= box.height / 2;
    const sighting = known[i] ?? (edited ? former : undefined);
    const seen = { key, node, top, parent: node.parentElement, copy: /** @type {Element} */ (duplicate(node)) };
    if (sighting) Object.assign(sighting, seen);
    else ledger.push(seen);
  });
}

/**
 * Returns the present items and, as `all`, those with any that the page has dropped put back.
 * @typedef {{node: Element, key: string, copy?: Element}} Item
 * @returns {{present: Item[], restored: boolean, all: Item[]}}
 */
function wholeList() {
  if (ledger.length) record(scrollerOf());
  const present = items().map((node) => ({ node, key: keyOf(node) }));
  const take = stock(present, (item) => item.key);
  const restored = ledger.some(({ key }) => !take(key));
  return { present, restored, all: restored ? ledger : present };
}

/**
 * Returns those of a list that were not there before the last turn.
 * @template {{node: Element, key: string}} T
 * @param {T[]} list
 */
function fresh(list) {
  const take = stock(scene.before, (key) => key);
  const unknown = list.filter(({ key }) => take(key) === undefined);
  // Where a list has grown around its old nodes, one that has changed was edited, not replaced.
  const kept = list.filter(({ node, key }) => marked.get(node) === key).length;
  const grown = list.length > marked.size && kept > marked.size / 2 && [...marked.keys()].every((node) => node.isConnected);
  return grown ? unknown.filter(({ node }) => !marked.get(node)) : unknown;
}

function pageKey() {
  return digest(`${document.body?.innerText} ${[...document.links].map((link) => link.href)}`);
}

/** Chooses the next button and notes what is there, or reports that it cannot be clicked. */
function beginTurn() {
  if (choose(scene.next, true)) return { possible: false };
  const { present, all } = wholeList();
  scene.before = scene.items ? all.map(({ key }) => key).filter(Boolean) : [pageKey()];
  marked = new Map(present.map(({ node, key }) => [node, key]));
  ledger = [];
  return { possible: true, before: scene.before };
}

function listing() {
  if (!scene.items) {
    const key = pageKey();
    return { fresh: key !== scene.before[0], digest: key };
  }
  const list = items().map((node) => ({ node, key: keyOf(node) }));
  return {
    fresh: fresh(list).some(({ key }) => key),
    digest: digest(`${list.map(({ key }) => key)} ${select(scene.next).some(clickable)}`),
  };
}

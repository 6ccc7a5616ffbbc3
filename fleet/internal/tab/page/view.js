// @ts-check
// The page as HTML. Changes are made to a copy, so that the page never notices.

/** A document in which copies load nothing and run nothing. @type {Document | undefined} */
let inert;

/**
 * Copies a node, with the content of each open shadow root ahead of its host's children.
 * @param {Node} node
 * @param {Map<Node, Node>} [copies] is told of each element's copy
 * @returns {Node}
 */
function duplicate(node, copies) {
  inert ??= document.implementation.createHTMLDocument("");
  // A frame's nodes are no instances of this window's classes.
  const copy = inert.importNode(node, node.nodeName === "TEMPLATE");
  if (!(copy instanceof Element)) return copy;
  copies?.set(node, copy);
  const element = /** @type {Element} */ (node);
  const shadow = [...(element.shadowRoot?.childNodes ?? [])].filter((child) => child.nodeName !== "STYLE");
  for (const child of [...shadow, ...childrenOf(element)]) Node.prototype.appendChild.call(copy, duplicate(child, copies));
  return copy;
}

/**
 * A form's fields hide its properties of the same name, even in an isolated world.
 * @param {Element} element
 * @returns {NodeListOf<ChildNode>}
 */
function childrenOf(element) {
  return Reflect.get(Node.prototype, "childNodes", element);
}

/**
 * @param {Element} root
 * @param {ReturnType<typeof pageMarks>} marks
 */
function edited(root, marks) {
  const stuck = select(scene.next).filter((button) => !clickable(button));
  const { present, restored, all } = wholeList();
  const wanted = fresh(all);
  const noted = marks.hidden.length + marks.frames.length;
  if (!noted && !stuck.length && !restored && wanted.length === present.length && roots().length === 1) return root;

  const copies = new Map();
  const copy = /** @type {Element} */ (duplicate(root, copies));
  writeMarks(marks, copies);
  for (const button of stuck) {
    copies.get(button)?.setAttribute("disabled", "");
    copies.get(button)?.setAttribute("aria-disabled", "true");
    copies.get(button)?.toggleAttribute("hidden", !visible(button));
  }
  const kept = new Set(restored ? [] : wanted.map(({ node }) => node));
  if (restored) {
    const list = /** @type {Document} */ (inert).createDocumentFragment();
    for (const item of wanted) list.append(/** @type {Element} */ (item.copy));
    const first = copies.get(present[0]?.node);
    if (first) first.before(list);
    else (copies.get(ledger.at(-1)?.parent) ?? copies.get(document.body) ?? copy).append(list);
  }
  for (const { node } of present) if (!kept.has(node)) copies.get(node)?.remove();
  return copy;
}

/**
 * @param {number} limit is the greatest length to hand over
 * @param {Record<number, string>} foreign is as for pageMarks
 */
function view(limit, foreign) {
  const root = document.documentElement;
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "<!DOCTYPE html>";
  const marks = pageMarks(foreign);
  let html = doctype + (root ? edited(root, marks).outerHTML : "");
  // A page is not lost for the size of its frames.
  if (marks.frames.length && new Blob([html]).size > limit) html = doctype + edited(root, { ...marks, frames: [] }).outerHTML;
  const closedFrames = framesOf(document).some((frame) => !frame.contentDocument);
  return html.length > limit ? { tooLarge: true } : { url: location.href, html: html.toWellFormed(), closedFrames };
}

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
  const copy = inert.importNode(node, node instanceof HTMLTemplateElement);
  if (!(node instanceof Element)) return copy;
  copies?.set(node, copy);
  const shadow = [...(node.shadowRoot?.childNodes ?? [])].filter((child) => !(child instanceof HTMLStyleElement));
  for (const child of [...shadow, ...childrenOf(node)]) Node.prototype.appendChild.call(copy, duplicate(child, copies));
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

/** @param {Element} root */
function edited(root) {
  const stuck = select(scene.next).filter((button) => !clickable(button));
  const { present, restored, all } = wholeList();
  const wanted = fresh(all);
  if (!stuck.length && !restored && wanted.length === present.length && roots().length === 1) return root;

  const copies = new Map();
  const copy = /** @type {Element} */ (duplicate(root, copies));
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

/** @param {number} limit is the greatest length to hand over */
function view(limit) {
  const root = document.documentElement;
  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "<!DOCTYPE html>";
  const html = doctype + (root ? edited(root).outerHTML : "");
  return html.length > limit ? { tooLarge: true } : { url: location.href, html: html.toWellFormed() };
}

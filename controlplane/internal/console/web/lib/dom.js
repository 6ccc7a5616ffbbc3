// Builds and updates elements. A string always becomes text: nothing here parses markup.

/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * Makes an element. A function listens to the event that its attribute names; false and null leave an attribute out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {...Child} children */
export function svg(tag, attributes, ...children) {
  return dress(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** @template {Element} E @param {E} element @param {Attributes} attributes @param {Child[]} children */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') element.addEventListener(name.replace(/^on/, ''), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? '' : String(value));
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child} child @returns {Node[]} */
function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child == null || typeof child === 'boolean' || child === '') return [];
  return [child instanceof Node ? child : document.createTextNode(String(child))];
}

/** Replaces what an element holds. @param {Element} element @param {...Child} children */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/**
 * Is fill for what refreshes under the user's hands: it changes only what differs, so that focus, selection
 * and scrolling stay. A button that looks the same keeps its old listener.
 * @param {Element} element
 * @param {...Child} children
 */
export function patch(element, ...children) {
  const fresh = nodes(children), stale = [...element.childNodes];
  fresh.forEach((node, i) => {
    const old = stale[i];
    if (!old) element.append(node);
    else if (old.isEqualNode(node)) return;
    else if (old instanceof Element && node instanceof Element && old.tagName === node.tagName && old.tagName !== 'BUTTON') {
      for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of node.attributes) old.setAttribute(name, value);
      patch(old, [...node.childNodes]);
    } else old.replaceWith(node);
  });
  for (const node of stale.slice(fresh.length)) node.remove();
}

/** Returns a function that runs work once it has not been called for a moment. @param {() => unknown} work */
export function debounce(work) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, 250);
  };
}

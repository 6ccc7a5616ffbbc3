// Draws a crawled page from the nodes that the console sends, and tells it what is pointed at. It runs in
// a sandbox with no origin, where a module cannot be loaded.
'use strict';

{
  const markNames = ['data-trawl-row', 'data-trawl-value', 'data-trawl-chosen', 'data-trawl-pager', 'aria-description'];
  const ownOrigin = new URL(location.href).origin;

  /** The page's nodes by index, the elements that the keys move between, and those that are marked. @type {Node[]} */
  let nodes = [];
  /** @type {HTMLElement[]} */
  let values = [];
  /** @type {Element[]} */
  let marked = [];
  /** The one element that Tab stops at. @type {HTMLElement | undefined} */
  let current;

  /** @param {FramePage} page */
  function draw({ nodes: given, styles, plain }) {
    const root = document.documentElement, body = document.createElement('body');
    for (const name of root.getAttributeNames()) root.removeAttribute(name);
    nodes = [];
    const shown = new Set();
    for (const { parent, tag, text, attributes } of given) {
      const node = tag === 'html' ? root : tag === 'body' ? body : tag ? document.createElement(tag) : document.createTextNode(text);
      const holder = nodes[parent] === root ? body : nodes[parent];
      if (node instanceof HTMLElement) dress(node, attributes, plain);
      if (node !== root && node !== body) holder?.appendChild(node);
      if (tag === 'img' || tag === 'a') shown.add(node);
      else if (text.trim()) shown.add(holder);
      nodes.push(node);
    }
    values = [...shown];
    root.classList.toggle('trawl-plain', plain);
    body.role = 'application'; // so that a screen reader leaves the arrow keys to it
    body.ariaLabel = 'The page. Arrow keys move between its values, and Enter picks one.';
    document.adoptedStyleSheets = (plain ? [] : styles).map((text) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(text); // which takes no @import
      return sheet;
    });
    document.body.replaceWith(body);
    current = undefined;
    scrollTo(0, 0);
  }

  /** @param {HTMLElement} element @param {Schemas['ShownAttribute'][]} attributes @param {boolean} plain */
  function dress(element, attributes, plain) {
    for (const { name, value } of attributes) {
      if (plain && !['alt', 'colspan', 'rowspan', 'dir', 'lang'].includes(name)) continue;
      if (name === 'style') element.style.cssText = value;
      else element.setAttribute(name, value);
    }
    if (element instanceof HTMLButtonElement) element.tabIndex = -1;
  }

  /** @param {FrameMark[]} marks */
  function mark(marks) {
    for (const element of marked) for (const name of markNames) element.removeAttribute(name);
    marked = [];
    for (const { kind, nodes: indexes, description } of marks) {
      for (const element of indexes.map((index) => nodes[index])) {
        if (!(element instanceof Element)) continue;
        element.setAttribute(`data-trawl-${kind}`, '');
        if (description) element.setAttribute('aria-description', description);
        marked.push(element);
      }
    }
    if (current) return;
    const first = values.find((value) => value.closest('[data-trawl-row], [data-trawl-value]') && isVisible(value)) ?? values.find(isVisible);
    if (first) stopAt(first);
    const top = first?.getBoundingClientRect().top ?? 0;
    if (top > innerHeight * 0.7) scrollTo({ top: top - innerHeight / 4, behavior: 'instant' });
  }

  /** @param {HTMLElement} element */
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true });

  /** @param {HTMLElement} element */
  function stopAt(element) {
    if (current) current.tabIndex = -1;
    current = element;
    element.tabIndex = 0;
    element.role = 'button';
  }

  /** @param {HTMLElement} element @param {boolean} again whether it corrects the chosen column */
  function pick(element, again) {
    const node = nodes.indexOf(element);
    if (node > 0) parent.postMessage({ node, again }, ownOrigin);
  }

  /** Returns where a key leads from an element. @param {string} key @param {HTMLElement} from */
  function destination(key, from) {
    /** @param {HTMLElement} value @param {number} side */
    const lies = (value, side) => (from.compareDocumentPosition(value) & side) !== 0 && isVisible(value);
    const rows = [...document.querySelectorAll('[data-trawl-row]')], row = from.closest('[data-trawl-row]');
    /** @param {number} step */
    const inRow = (step) => {
      const other = rows[row ? rows.indexOf(row) + step : 0];
      const own = values.filter((value) => row?.contains(value) && isVisible(value)), theirs = values.filter((value) => other?.contains(value) && isVisible(value));
      return theirs[own.indexOf(from)] ?? theirs[0];
    };
    switch (key) {
      case 'ArrowDown': case 'ArrowRight': return values.find((value) => lies(value, Node.DOCUMENT_POSITION_FOLLOWING));
      case 'ArrowUp': case 'ArrowLeft': return values.findLast((value) => lies(value, Node.DOCUMENT_POSITION_PRECEDING));
      case 'PageDown': return inRow(1);
      case 'PageUp': return inRow(-1);
      case 'Home': return values.find(isVisible);
      case 'End': return values.findLast(isVisible);
      case '+': return from.parentElement?.closest('body *') ?? from;
      default: return undefined;
    }
  }

  addEventListener('message', (/** @type {MessageEvent<FrameMessage>} */ { source, origin, data }) => {
    if (source !== parent || origin !== ownOrigin) return;
    if (data.page) draw(data.page);
    mark(data.marks);
    if (data.focus) current?.focus();
  });
  addEventListener('click', (event) => {
    if (!(event.target instanceof HTMLElement) || !event.target.matches('body *')) return;
    stopAt(event.target);
    event.target.focus({ preventScroll: true });
    pick(event.target, event.shiftKey);
  });
  addEventListener('mousedown', (event) => event.shiftKey && event.preventDefault()); // it would select text
  addEventListener('mouseover', ({ target }) => target instanceof Element && target.matches('body *') && target.setAttribute('data-trawl-hover', ''));
  addEventListener('mouseout', ({ target }) => target instanceof Element && target.removeAttribute('data-trawl-hover'));
  addEventListener('keydown', (event) => {
    if (!current || event.ctrlKey || event.metaKey || event.altKey) return;
    const to = destination(event.key, current);
    if (event.key === 'Enter' || event.key === ' ') pick(current, event.shiftKey);
    else if (event.key === 'Escape') parent.postMessage({ escape: true }, ownOrigin);
    else if (to instanceof HTMLElement) {
      stopAt(to);
      to.focus();
    } else return;
    event.preventDefault();
  });
}

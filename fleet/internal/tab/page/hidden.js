// @ts-check
// What a page's styles hide for good. A part that a visitor can open, or that comes into view by
// itself, is content; in doubt, a part is content.

/** Elements that are never drawn or hold a formula's source, and those that say themselves that they are hidden. */
const unmarked = "head, head *, script, style, link, meta, template, noscript, noframes, datalist, option, optgroup, rp, svg *, math, math *, html, body, [hidden]";

const foldNames = /(^| )(accordion\w*|collaps\w+|tabs?|tab(pane|panel|content|item|set)s?|panes?|panels?|faqs?|answers?|toggle\w*|expand\w*|spoiler|disclosure|fold\w*|(read|show|see) ?more|more|full ?text|truncat\w+|slides?|slider|slideshow|carousel|swiper|steps?|solution|transcript)( |$)/;
const chosenNames = /(^| )(active|current|selected|open|opened|show|shown|visible)( |$)/;
const entranceNames = /(^| )(wow|aos|anim\w*|reveal\w*|fade\w*|lazy\w*|elementor invisible)( |$)/;

/**
 * A form's fields hide its methods and properties of the same name.
 * @param {Element} element
 * @param {string} css
 */
function is(element, css) {
  return Element.prototype.matches.call(element, css);
}

/**
 * @param {Element} element
 * @param {string} css
 */
function inside(element, css) {
  return [...Element.prototype.querySelectorAll.call(element, css)];
}

/** @param {Element} element */
function isDrawn(element) {
  return element.checkVisibility({ visibilityProperty: true });
}

/** @param {Element} element */
function namesOf(element) {
  return plain(`${element.getAttribute("id") ?? ""} ${element.getAttribute("class") ?? ""} ${element.localName}`);
}

/** @param {Element} element */
function lengthOf(element) {
  const all = [element, ...inside(element, "script, style, noscript")].map((e) => (e.textContent ?? "").replace(/\s+/g, "").length);
  return all.reduce((rest, part) => rest - part);
}

/**
 * Reports whether an element's own styles keep all of it from sight.
 * @param {Element} element
 */
function isStyledAway(element) {
  const style = getComputedStyle(element);
  if (style.display === "none") return true;
  if (style.visibility === "hidden" || style.visibility === "collapse") {
    const enters = entranceNames.test(namesOf(element)) || is(element, "[data-aos], [data-sr-id], [style*=opacity]") || parseFloat(style.transitionDuration) > 0;
    return !enters && !inside(element, "*").some(isDrawn);
  }
  // A few words far off the screen are a label for those who listen.
  const [farOff, maxLabel] = [-900, 40];
  if (style.position !== "absolute" || !(Math.min(parseFloat(style.left), parseFloat(style.top)) < farOff)) return false;
  const [box, view] = [element.getBoundingClientRect(), element.ownerDocument.defaultView ?? window];
  return Math.min(box.right + view.scrollX, box.bottom + view.scrollY) < 0 && lengthOf(element) > maxLabel;
}

/**
 * Returns the ids and classes that a page's controls name.
 * @param {Element[]} elements
 */
function targetsOf(elements) {
  const targets = new Set();
  for (const element of elements) {
    for (const { name, value } of Reflect.get(Element.prototype, "attributes", element)) {
      const points = /^(aria-controls|popovertarget|commandfor|onclick|data-.*(target|tab|toggle|panel|open|show|href).*)$/.test(name);
      if (!points && !((name === "href" || name.startsWith("data-")) && /^(#|javascript:)/.test(value))) continue;
      for (const word of value.slice(0, 500).match(/[\p{L}\p{N}_-]+/gu) ?? []) targets.add(word);
    }
  }
  for (const state of ["hidden", "hide", "none", "d-none"]) targets.delete(state);
  return targets;
}

/** @param {Element | null} element */
function isSwitch(element) {
  if (!element || lengthOf(element) > 200) return false;
  const switches = "button:not([type=submit]), summary, [aria-expanded], [role=button], [role=tab], [onclick], a[href='#'], a[href^='javascript:'], label[for]";
  const pointed = !is(element, "a[href]") && getComputedStyle(element).cursor === "pointer";
  return isDrawn(element) && (pointed || is(element, switches) || inside(element, switches).some((e) => lengthOf(e) * 2 >= lengthOf(element)));
}

/**
 * Reports whether a hidden element is like a closed accordion, a tab or a slide.
 * @param {Element} element
 * @param {Set<string>} targets
 */
function canBeOpened(element, targets) {
  if (is(element, "[role=tabpanel], [role=region], [aria-expanded], details *, :is(li, tr)[style*=none]")) return true;
  if (targets.has(element.getAttribute("id") ?? "") || [...element.classList].some((name) => targets.has(name))) return true;
  const parent = parentOf(element);
  if (foldNames.test(namesOf(element))) return true;
  const [before, after] = [element.previousElementSibling, element.nextElementSibling];
  if (isSwitch(before) || isSwitch(after) || (!after && lengthOf(element) > 80 && isSwitch(parent?.nextElementSibling ?? null))) return true;
  // All that stands under a question or a heading is hidden only to be opened.
  const heads = before && isDrawn(before) && (is(before, "h2, h3, h4, h5, h6, dt") || /[?？]\s*$/.test(before.textContent ?? ""));
  if (heads && (!after || !isDrawn(after) || (after.localName === before.localName && after.getAttribute("class") === before.getAttribute("class")))) return true;
  if (!parent || is(parent, "body")) return false;
  const outer = parentOf(parent);
  if ([parent, outer].some((e) => e && !is(e, "body, html") && foldNames.test(namesOf(e))) && (!after || !isDrawn(after) || after.localName === element.localName && element.localName !== "p")) return true;
  const kind = element.classList[0];
  const maxPeers = 50;
  let peer = parent.firstElementChild;
  for (let i = 0; kind && peer && i < maxPeers; i++, peer = peer.nextElementSibling) {
    if (peer.classList.contains(kind) && isDrawn(peer) && (chosenNames.test(namesOf(peer)) || is(element, "[style*=none]") || is(peer, "[style*=display]"))) return true;
  }
  return false;
}

/**
 * Reports whether a hidden element is the page itself, held back behind a gate or until it has loaded.
 * @param {Element} element
 * @param {{length: number, landmarks: string[]}} shown landmarks are those of which none is shown
 */
function isHeldBack(element, shown) {
  if (shown.landmarks.some((css) => is(element, css) || inside(element, css).length)) return true;
  return lengthOf(element) > shown.length && (shown.length === 0 || inside(element, "h1, article, p + p").length > 0);
}

/**
 * Returns the top of each part of a document that has text and is hidden for good.
 * @param {Document} doc
 */
function hiddenParts(doc) {
  if (!doc.body || !isDrawn(doc.body)) return [];
  const elements = roots(doc).flatMap((root) => [...root.querySelectorAll("*")]);
  /** Elements that are out of sight with all that they hold. @type {Set<Element | null>} */
  const away = new Set();
  const tops = elements.filter((element) => {
    const below = away.has(parentOf(element));
    if (!below && !isStyledAway(element)) return false;
    away.add(element);
    return !below && !is(element, unmarked) && lengthOf(element) > 0 && !inside(element, "math").length;
  });
  if (!tops.length) return [];
  const targets = targetsOf(elements);
  const shown = {
    length: doc.body.innerText.replace(/\s+/g, "").length,
    landmarks: ["main, [role=main]", "h1"].filter((css) => !elements.some((e) => !away.has(e) && is(e, css))),
  };
  return tops.filter((element) => !canBeOpened(element, targets) && !isHeldBack(element, shown));
}

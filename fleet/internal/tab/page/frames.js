// @ts-check
// The bodies of a page's frames, and the marks that carry them and its hidden parts in its HTML.

/** A page has at most this many frames read, this deep. One with a shorter side is a beacon or a button. */
const [maxFrames, maxFrameDepth, minFrameSide] = [20, 3, 40];

/** @typedef {HTMLIFrameElement} Frame */

/**
 * Returns the frames of a document that a visitor can see, now or on opening what holds them.
 * @param {Document} doc
 */
function framesOf(doc) {
  const all = roots(doc).flatMap((root) => /** @type {Frame[]} */ ([...root.querySelectorAll("iframe, frame")]));
  return all.filter((frame) => !isStyledAway(frame) && (!frame.checkVisibility() || Math.min(frame.offsetWidth, frame.offsetHeight) >= minFrameSide)).slice(0, maxFrames);
}

/**
 * Returns a frame's place among its parent's, which both know even if their origins differ.
 * @param {Window | null} frame
 */
function placeOf(frame) {
  for (let i = 0; frame && i < frame.parent.length; i++) if (frame.parent[i] === frame) return i;
  return -1;
}

/**
 * Returns what the page needs noted: its hidden parts, and its frames with their bodies.
 * @param {Record<number, string>} foreign holds the bodies of frames from other origins, by place
 */
function pageMarks(foreign) {
  const frames = framesOf(document).map((frame) => ({
    frame,
    body: frame.contentDocument ? markupOf(frame.contentDocument) : (foreign[placeOf(frame.contentWindow)] ?? ""),
  }));
  return { hidden: hiddenParts(document), frames: frames.filter(({ body }) => body) };
}

/**
 * Returns a frame's body as markup that can stand in an iframe, which an end tag in a comment or an
 * attribute would otherwise end.
 * @param {Document} doc
 */
function markupOf(doc) {
  return bodyOf(doc, 1)?.innerHTML.replace(/<(?=\/iframe)/gi, "&lt;") ?? "";
}

/**
 * Returns a copy of a frame's body, with its own frames' in their places, unless it has nothing to read.
 * @param {Document} doc
 * @param {number} depth
 * @returns {Element | undefined}
 */
function bodyOf(doc, depth) {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (doc.defaultView?.performance.getEntriesByType("navigation") ?? []);
  // What a script writes into a frame with no address is as a rule an advertisement or an editor.
  const addressed = /^(https?:|about:srcdoc)/.test(load?.name ?? "") || doc.URL === "about:srcdoc";
  if (!doc.body || !addressed || load?.responseStatus >= 400 || !/html|plain/.test(doc.contentType)) return undefined;

  const copies = new Map();
  const copy = /** @type {Element} */ (duplicate(doc.body, copies));
  for (const element of hiddenParts(doc)) copies.get(element)?.setAttribute("data-trawl-hidden", "");
  // These would speak for the whole page, or make it look like a form.
  for (const element of inside(copy, "script, style, link, meta, base, title, noscript, noframes, template, input, select, textarea")) element.remove();
  for (const element of inside(copy, "[href], [src], [data-src], [srcset], [data-srcset]")) makeAbsolute(element, doc.baseURI);
  for (const frame of depth < maxFrameDepth ? framesOf(doc) : []) {
    const body = frame.contentDocument && bodyOf(frame.contentDocument, depth + 1);
    if (body) copies.get(frame)?.replaceWith(body);
  }
  for (const element of inside(copy, "iframe, frame")) element.remove();
  const holder = copy.ownerDocument.createElement("div");
  while (copy.firstChild) holder.append(copy.firstChild);
  return lengthOf(holder) || inside(holder, "a[href]").length ? holder : undefined;
}

/**
 * @param {Element} element
 * @param {string} base
 */
function makeAbsolute(element, base) {
  /** @param {string} ref */
  const resolve = (ref) => (URL.canParse(ref, base) ? new URL(ref, base).href : ref);
  for (const attribute of element.attributes) {
    if (/^(href|(data-)?src)$/.test(attribute.name)) attribute.value = resolve(attribute.value);
    else if (/^(data-)?srcset$/.test(attribute.name)) attribute.value = attribute.value.replace(/([^\s,]\S*[^\s,])(,|\s[^,]*|$)/g, (_, ref, rest) => resolve(ref) + rest);
  }
}

/**
 * Writes marks into a copy of their document. A frame's body is the text of an iframe, so that
 * selectors match nothing in it.
 * @param {ReturnType<typeof pageMarks>} marks
 * @param {Map<Node, any>} copies
 */
function writeMarks({ hidden, frames }, copies) {
  for (const element of hidden) copies.get(element)?.setAttribute("data-trawl-hidden", "");
  for (const { frame, body } of frames) {
    let holder = copies.get(frame);
    if (holder && frame.localName === "frame") holder.after((holder = holder.ownerDocument.createElement("iframe")));
    holder?.setAttribute("data-trawl-frame", "");
    holder?.replaceChildren(body);
  }
}

/**
 * Is called in a frame that its parent's scripts cannot read.
 * @param {number} limit is the greatest length to hand over
 */
function ownBody(limit) {
  const body = markupOf(document);
  return { place: placeOf(window), body: body.length > limit ? "" : body.toWellFormed() };
}

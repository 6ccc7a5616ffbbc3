// @ts-check
// Scrolling the window, or the element in which the items scroll.

/** The scroll position that was the bottom when the present descent began. */
let goal = 0;

function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/** @param {Element} element */
function scrolls(element) {
  const ofWindow = element === document.documentElement;
  return !ofWindow && element.scrollHeight > element.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(element).overflowY);
}

/** Returns what scrolls around the items; failing that the page, or else its largest pane. */
function scrollerOf() {
  /** @type {Node | null | undefined} */
  let node = items().at(-1)?.parentNode;
  for (; node; node = node instanceof ShadowRoot ? node.host : node.parentNode) {
    if (node instanceof Element && scrolls(node) && canMove(node)) return node;
  }
  const page = pageScroller();
  if (page.scrollHeight > innerHeight + 1) return page;
  const panes = select("*").filter(scrolls);
  return panes.sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth)[0] ?? page;
}

/**
 * A body's overflow belongs to the window, unless the root has one of its own.
 * @param {Element} element
 */
function canMove(element) {
  return element !== document.body || getComputedStyle(document.documentElement).overflowY !== "visible";
}

/** @param {Element} scroller */
function viewportOf(scroller) {
  if (scroller === pageScroller()) return { top: 0, height: innerHeight };
  return { top: scroller.getBoundingClientRect().top, height: scroller.clientHeight };
}

/**
 * @param {Element} scroller
 * @param {number} top
 */
function scrollOver(scroller, top) {
  const from = scroller.scrollTop;
  const ofWindow = scroller === pageScroller();
  if (!ofWindow) scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
  scroller.scrollTo({ top, behavior: "instant" });
  const moved = scroller.scrollTop !== from;
  // A loader that was busy at the last event needs another, though there is nowhere to go.
  if (!moved) (ofWindow ? document : scroller).dispatchEvent(new Event("scroll", { bubbles: ofWindow }));
  return moved;
}

/** @param {"down" | "up" | "bottom" | "top"} direction */
function move(direction) {
  const scroller = scrollerOf();
  const [at, { height }] = [scroller.scrollTop, viewportOf(scroller)];
  scrollOver(scroller, { down: at + height, up: at - height, bottom: scroller.scrollHeight, top: 0 }[direction]);
}

/**
 * Returns the edges of the lowest item, measured from the top of the scroller's viewport.
 * @param {Element} scroller
 */
function lowestItem(scroller) {
  const origin = viewportOf(scroller).top;
  const boxes = items().filter(keyOf).map((item) => item.getBoundingClientRect());
  const lowest = boxes.filter((box) => box.height > 0).sort((a, b) => b.bottom - a.bottom)[0];
  return lowest && { top: lowest.top - origin, bottom: lowest.bottom - origin };
}

/**
 * Scrolls down as far as the items are drawn, or else by most of a window, and reports whether that
 * was the last stride.
 * @param {boolean} first
 */
function stride(first) {
  const scroller = scrollerOf();
  const { height } = viewportOf(scroller);
  record(scroller);
  if (first) goal = scroller.scrollHeight - height;
  const length = Math.max(lowestItem(scroller)?.top ?? 0, height * 0.9);
  const moved = scrollOver(scroller, Math.min(scroller.scrollTop + length, goal));
  return !moved || scroller.scrollTop >= goal - 1;
}

function survey() {
  const scroller = scrollerOf();
  record(scroller);
  const lowest = lowestItem(scroller);
  return {
    items: scene.items ? ledger.length : (document.body?.textContent?.length ?? 0),
    height: scroller.scrollHeight,
    filled: !lowest || lowest.bottom >= viewportOf(scroller).height,
  };
}

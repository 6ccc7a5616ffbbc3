// @ts-check
// Finding, pointing at and filling in a page's controls.

/** The element that the mouse is to go to. @type {HTMLElement | undefined} */
let chosen;

/**
 * @param {Element} element
 * @returns {boolean}
 */
function visible(element) {
  if (getComputedStyle(element).display === "contents") return [...element.children].some(visible);
  if (!element.checkVisibility({ visibilityProperty: true })) return false;
  const { width, height } = element.getBoundingClientRect();
  // An element whose children all float has no height of its own.
  return (width > 0 && height > 0) || [...element.children].some(visible);
}

/** @param {Element} element */
function enabled(element) {
  const off = ":disabled, [disabled], [aria-disabled=true], .disabled, .is-disabled, li.disabled > *";
  return !element.matches(off) && !element.closest("button:disabled, [inert]") && getComputedStyle(element).pointerEvents !== "none";
}

/** @param {Element} element */
function clickable(element) {
  return visible(element) && enabled(element);
}

/**
 * Says what keeps a selector from being there: shown, or merely present if it is never drawn.
 * @param {string} selector
 */
function present(selector) {
  const matches = select(selector);
  const undrawn = "head, head *, script, template, option, input[type=hidden]";
  if (matches.some((element) => element.matches(undrawn) || visible(element))) return "";
  return matches.length ? "it is still hidden" : "nothing matches it";
}

/**
 * Chooses the first match that can be used, or says why there is none.
 * @param {string} selector
 * @param {boolean} mustBeEnabled
 */
function choose(selector, mustBeEnabled) {
  const matches = select(selector);
  chosen = matches.find(mustBeEnabled ? clickable : visible);
  if (chosen) return "";
  if (matches.some(visible)) return "it is still disabled";
  return matches.length ? "it is still hidden" : "nothing matches it";
}

function chosenIsGone() {
  return !chosen?.isConnected || !visible(chosen);
}

/** Brings the chosen element into the window, and says where it is. */
function aim() {
  if (!chosen?.isConnected) return { x: 0, y: 0, reachable: false };
  if (!spot(chosen).reachable) chosen.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  return spot(chosen);
}

/** @param {Element} element */
function spot(element) {
  const box = element.getClientRects()[0] ?? element.getBoundingClientRect();
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  return { x, y, reachable: element.contains(root.elementFromPoint(x, y)) };
}

/**
 * Sends the chosen element the events of a mouse.
 * @param {boolean} click
 */
function dispatch(click) {
  const types = ["pointerover", "pointerenter", "mouseover", "mouseenter", "mousemove"];
  if (click) types.push("pointerdown", "mousedown", "pointerup", "mouseup", "click");
  for (const type of types) {
    chosen?.dispatchEvent(new PointerEvent(type, { bubbles: !type.endsWith("enter"), cancelable: true, composed: true }));
  }
}

/**
 * Fills in a field, or says why it cannot. The value is in no answer.
 * @param {string} selector
 * @param {string} value
 */
function fill(selector, value) {
  const obstacle = choose(selector, true);
  const field = chosen instanceof HTMLLabelElement ? chosen.control : chosen;
  if (!field) return obstacle || "it is no field";
  if (field instanceof HTMLSelectElement) {
    const option = [...field.options].find((o) => o.value === value) ?? [...field.options].find((o) => o.text === value);
    if (!option) return "it still has no such option";
    setValue(field, option.value);
  } else if (field.matches("textarea:read-write, input:read-write")) {
    if (!setValue(/** @type {HTMLInputElement} */ (field), value) && value) return "it still rejects the value";
  } else if (field.isContentEditable) {
    field.focus();
    getSelection()?.selectAllChildren(field);
    document.execCommand("insertText", false, value);
  } else {
    return "it is still no field that takes text";
  }
  return "";
}

/**
 * Sets a value as typing would, and reports whether the field took any.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 */
function setValue(field, value) {
  field.focus();
  field.value = value;
  const taken = field.value !== "";
  field.dispatchEvent(new InputEvent("input", { bubbles: true, composed: true, inputType: "insertText", data: value }));
  field.dispatchEvent(new KeyboardEvent("keyup", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return taken;
}

// @ts-check
// Selectors as the extractor reads them: CSS, with :contains, :containsOwn, :matches, :matchesOwn,
// :haschild, :input, [a!=b] and [a#=regexp].

/** @typedef {(element: Element) => boolean} Test */

/**
 * Returns the document and all open shadow roots.
 * @param {Document | ShadowRoot} root
 * @returns {(Document | ShadowRoot)[]}
 */
function roots(root = document) {
  const found = [root];
  for (const element of root.querySelectorAll("*")) {
    if (element.shadowRoot) found.push(...roots(element.shadowRoot));
  }
  return found;
}

/** @param {string} selector */
function select(selector) {
  if (!selector) return [];
  /** @param {string} css */
  const all = (css) => roots().flatMap((root) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(css)]));
  return CSS.supports(`selector(${selector})`) ? all(selector) : all("*").filter(compileList(selector));
}

/**
 * Cuts a selector before each of the given characters that is outside quotes and brackets.
 * @param {string} text
 * @param {string} marks
 */
function cutBefore(text, marks) {
  const parts = [""];
  for (let i = 0, depth = 0, quote = ""; i < text.length; i++) {
    let c = text[i];
    if (c === "\\") c += text[++i] ?? "";
    else if (quote) quote = c === quote ? "" : quote;
    else if ((c === '"' || c === "'") && /[(=]\s*$/.test(text.slice(0, i))) quote = c;
    else {
      if (depth === 0 && marks.includes(c)) parts.push("");
      depth += Number("([".includes(c)) - Number(")]".includes(c));
    }
    parts[parts.length - 1] += c;
  }
  return parts.filter(Boolean);
}

/**
 * @param {string} list
 * @returns {Test}
 */
function compileList(list) {
  const tests = cutBefore(list, ",").map((part) => compileChain(part.replace(/^,/, "").trim()));
  return (element) => tests.some((test) => test(element));
}

/** @param {string} chain */
function compileChain(chain) {
  /** @type {Test} */
  let test = () => true;
  let combinator = "";
  for (const part of cutBefore(chain, " \t\n>+~")) {
    const compound = part.replace(/^[\s>+~]/, "");
    if (compound !== part) combinator = part[0].trim() || combinator || " ";
    if (!compound) continue;
    const [left, by, own] = [test, combinator, cutBefore(compound, ":[.#").map(compileSimple)];
    test = (element) => own.every((simple) => simple(element)) && (!by || related(element, by, left));
    combinator = "";
  }
  return test;
}

/**
 * @param {Element} element
 * @param {string} combinator
 * @param {Test} test
 */
function related(element, combinator, test) {
  const step = "+~".includes(combinator) ? "previousElementSibling" : "parentElement";
  for (let other = element[step]; other; other = other[step]) {
    if (test(other)) return true;
    if (">+".includes(combinator)) break;
  }
  return false;
}

/**
 * @param {string} simple
 * @returns {Test}
 */
function compileSimple(simple) {
  const [, attribute, operator, operand] = /^\[\s*([\w-]+)\s*([!#])=\s*(.*?)\s*\]$/s.exec(simple) ?? [];
  if (operator === "!") return (element) => element.getAttribute(attribute) !== unquote(operand);
  if (operator === "#") {
    const pattern = regexp(operand);
    return (element) => element.hasAttribute(attribute) && pattern.test(element.getAttribute(attribute) ?? "");
  }

  const [, name = "", argument = ""] = /^:(\w+)(?:\(\s*(.*?)\s*\))?$/s.exec(simple) ?? [];
  /** @param {Element} element */
  const text = (element) =>
    /own$/i.test(name)
      ? [...element.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("")
      : (element.textContent ?? "");
  switch (name.toLowerCase()) {
    case "contains":
    case "containsown":
      return (element) => text(element).toLowerCase().includes(unquote(argument).toLowerCase());
    case "matches":
    case "matchesown": {
      const pattern = regexp(argument);
      return (element) => pattern.test(text(element));
    }
    case "not": {
      const test = compileList(argument);
      return (element) => !test(element);
    }
    case "has":
    case "haschild": {
      const [test, scope] = [compileList(argument), name.length > 3 ? ":scope > *" : "*"];
      return (element) => [...element.querySelectorAll(scope)].some(test);
    }
    case "input":
      return (element) => element.matches("input, select, textarea, button");
  }
  return (element) => element.matches(simple);
}

/** @param {string} text */
function unquote(text) {
  return text
    .replace(/^(["'])(.*)\1$/s, "$2")
    .replace(/\\([\da-f]{1,6})\s?|\\(.)/gis, (_, hex, c) => c ?? String.fromCodePoint(parseInt(hex, 16)));
}

/** @param {string} source in Go's syntax, which has its flags in front */
function regexp(source) {
  const [prefix = "", flags = ""] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  return new RegExp(source.slice(prefix.length), flags + (/\\p\{/i.test(source) ? "u" : ""));
}

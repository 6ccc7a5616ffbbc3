// Finds where a fault's path, such as "steps[0].name", lies in the text of a config.

/** @typedef {Generator<[trail: (string | number)[], line: number]>} Places */

/** @param {string} text */
export const isJSON = (text) => /^\s*\{/.test(text);

/** @param {string} text */
const placesIn = (text) => (isJSON(text) ? placesInJSON(text) : placesInYAML(text));

/** Returns the trail of the first key on a line, or none. @param {string} text @param {number} line */
export function trailOn(text, line) {
  for (const [trail, at] of placesIn(text)) if (at === line && typeof trail.at(-1) === 'string') return [...trail];
  return [];
}

/** Returns the line, from 0, of the path, or of the nearest value around it. @param {string} text @param {string} path */
export function lineOf(text, path) {
  let best = { length: 0, line: 0 };
  for (const [trail, line] of placesIn(text)) {
    const here = trail.map((part) => (typeof part === 'number' ? `[${part}]` : `.${part}`)).join('').replace(/^\./, '');
    if (here.length > best.length && path.startsWith(here) && /^$|^[.[]/.test(path.slice(here.length))) best = { length: here.length, line };
  }
  return best.line;
}

/** @param {string} text @returns {Places} */
function* placesInJSON(text) {
  /** @type {(string | number)[]} */
  const trail = [];
  let line = 0;
  for (const [token, key] of text.matchAll(/("(?:[^"\\\n]|\\.)*")\s*:|"(?:[^"\\\n]|\\.)*"|[{}[\],\n]|[\w.+-]+/g)) {
    const last = trail.length - 1, place = trail[last];
    if (token === '}' || token === ']') trail.pop();
    else if (token === ',') {
      if (typeof place === 'number') trail[last] = place + 1;
    } else if (token !== '\n') {
      if (key) trail[last] = key.slice(1, -1);
      yield [trail, line];
      if (token === '{' || token === '[') trail.push(token === '[' ? 0 : '');
    }
    line += token.split('\n').length - 1;
  }
}

/** Goes by indentation, so a value in brackets is placed on the line of its key. @param {string} text @returns {Places} */
export function* placesInYAML(text) {
  /** @type {{indent: number, part: string | number}[]} */
  let open = [];
  for (const [line, row] of text.split('\n').entries()) {
    const [, lead = '', dash = '', key] = row.match(/^( *)(- +|-$)?(?:["']?([^\s#"'{[][^"':]*)["']?:(?: |$))?/) ?? [];
    if (dash) {
      const indent = lead.length + 0.5; // a dash may stand as far left as the key of its list
      const before = open.find((level) => level.indent === indent)?.part;
      open = [...open.filter((level) => level.indent < indent), { indent, part: typeof before === 'number' ? before + 1 : 0 }];
      yield [open.map(({ part }) => part), line];
    }
    if (key) {
      const indent = lead.length + dash.length;
      open = [...open.filter((level) => level.indent < indent), { indent, part: key }];
      yield [open.map(({ part }) => part), line];
    }
  }
}

// Reads JSON without rounding long integers or trimming a price's zeros, and reaches the values that paths name.

/** @param {string} text @returns {any} */
export function parseJSON(text) {
  /** @param {string} _ @param {unknown} value @param {{source?: string}} [context] */
  const keepDigits = (_, value, { source = '' } = {}) => {
    const wouldLose = /^-?\d+$/.test(source) ? !Number.isSafeInteger(value) : /^-?\d+\.\d*0$/.test(source);
    return wouldLose && JSON.rawJSON ? JSON.rawJSON(source) : value;
  };
  return JSON.parse(text, keepDigits);
}

/** @param {unknown} value */
export const pretty = (value) => JSON.stringify(value, null, 2);

/** Returns the members of scraped JSON, whose shape only its site knows. @param {unknown} value @returns {Record<string, unknown>} */
export const members = (value) => (value instanceof Object ? { ...value } : {});

/** @param {any} object @param {string} path keys joined by dots @returns {unknown} */
export function valueAt(object, path) {
  return path.split('.').reduce((value, key) => value?.[key], object);
}

/**
 * Sets the value at a path. Undefined removes it, and the objects that this leaves empty.
 * @param {Record<string, any>} object @param {string} path @param {unknown} value
 */
export function setAt(object, path, value) {
  const [key = '', ...rest] = path.split('.');
  if (rest.length > 0) {
    const inner = object[key] instanceof Object ? object[key] : {};
    setAt(inner, rest.join('.'), value);
    value = Object.keys(inner).length > 0 ? inner : undefined;
  }
  if (value === undefined) delete object[key];
  else object[key] = value;
}

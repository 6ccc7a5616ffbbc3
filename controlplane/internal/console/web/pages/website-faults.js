// Words the API's refusal of a website for a person, who sees labels and keys where the API has paths.

import { ApiError } from '../lib/api.js';

/** @type {Record<string, string>} */
const labels = { name: 'Name', base_url: 'Base URL', seed_urls: 'The address to start from', seed_url: 'The address to start from', config: 'The config' };

/** Returns the last key of a path such as "steps[0].name". @param {string} path */
export const keyOf = (path) => path.replace(/\[\d+\]/g, '').split('.').at(-1) ?? '';

/** @param {Fault} fault */
function sentence({ path, message }) {
  const key = keyOf(path), label = labels[key === 'seed_urls' ? key : path] ?? (key && `The config's "${key}"`);
  return `${label ? `${label}: ` : ''}${message}.`;
}

/** Throws the error again, reworded if it lists faults. @param {unknown} error @returns {never} */
export function reworded(error) {
  if (error instanceof ApiError && error.faults.length > 0) error.message = error.faults.map(sentence).join(' ');
  throw error;
}

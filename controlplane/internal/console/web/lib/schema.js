// Reads the config's JSON Schema: what a key is for, and what may stand under it.

import { ApiError } from './api.js';

/**
 * @typedef {object} Shape a part of the schema
 * @property {string} [$ref]
 * @property {Record<string, Shape>} [$defs]
 * @property {string} [description] in Markdown
 * @property {string | string[]} [type]
 * @property {Record<string, Shape>} [properties]
 * @property {Shape | false} [additionalProperties]
 * @property {Shape} [items]
 * @property {string[]} [required]
 * @property {(string | null)[]} [enum]
 */
/** @typedef {(string | number)[]} Trail the keys and indexes that lead to a value */

/** @returns {Promise<Shape>} */
export async function loadSchema() {
  const response = await fetch('/api/v1/schema/workflow.json');
  if (!response.ok) throw new ApiError(response.status, `The server answered ${response.status}.`);
  return response.json();
}

/** @param {Shape} schema @param {Trail} trail @returns {Shape | undefined} */
export function shapeAt(schema, trail) {
  let shape = schema;
  for (const part of trail) {
    const { items, properties = {}, additionalProperties } = shape;
    const inner = typeof part === 'number' ? items : Object.hasOwn(properties, part) ? properties[part] : additionalProperties;
    if (!inner) return undefined;
    shape = { ...schema.$defs?.[inner.$ref?.replace('#/$defs/', '') ?? ''], ...inner };
  }
  return shape;
}

/** The schema lists first the type that is meant, and then the spellings that are also taken. @param {Shape | undefined} shape */
export const typeOf = (shape) => [shape?.type].flat()[0];

/** Returns the values that a key takes, if they are few. @param {Shape | undefined} shape */
export const valuesOf = (shape) => shape?.enum?.filter((value) => value !== null) ?? (typeOf(shape) === 'boolean' ? ['true', 'false'] : []);
